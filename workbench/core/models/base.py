"""A model is its settings. With the shape of a problem it describes a call that makes a Learner."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from workbench.core.calls import Call, call
from workbench.core.spec import Spec, option
from workbench.core.steps.base import FeatureStep, Purpose, Task
from workbench.core.steps.feature import FEATURE_STEPS

Family = Literal["none", "linear", "distance", "trees"]
LEARNER = "workbench.core.models.learner"


class Setting(Spec):
    """All that a model's recipe depends on, besides its own options."""

    kind = "setting"
    task: Task
    classes: int  # Zero for a regression.
    rows: int
    columns: int
    seed: int = 0
    features: tuple[FeatureStep, ...] = ()
    automatic: bool = True

    def pick(self, classifier: Any, regressor: Any) -> Any:
        return classifier if self.task == "classification" else regressor


class Model(Spec):
    family: ClassVar[Family] = "linear"  # Which automatic preparation suits it.
    tasks: ClassVar[tuple[Task, ...]] = ("classification", "regression")
    labels: ClassVar[Mapping[Task, str]] = {}  # Where its name depends on the task.

    name: str = option("", "Name", "Tells two entries of the same model apart.", rare=True)
    features: tuple[FeatureStep, ...] = option(
        (),
        "Its own feature steps",
        "Applied after the table's feature steps, for this model only.",
        offer={step: step.label for step in FEATURE_STEPS},
        rare=True,
    )
    automatic: bool | None = option(
        None, "Automatic preparation", offer={True: "On", False: "Off"}, blank="As on the Prepare page", rare=True
    )

    def title(self, task: Task) -> str:
        return self.name or self.labels.get(task, self.label)

    def estimator(self, setting: Setting) -> Call:
        raise NotImplementedError

    def most_rows(self, setting: Setting) -> int | None:
        """How many training rows it can take in good time."""
        return None

    def preparation(self, setting: Setting) -> Call:
        purpose = Purpose(setting.task, setting.classes, setting.seed)
        steps = [step.call(purpose) for step in (*setting.features, *self.features) if step.enabled]
        automatic = setting.automatic if self.automatic is None else self.automatic
        family = self.family if automatic or self.family == "none" else "as is"
        finish = call("workbench.core.models.automatic:Automatic", family, setting.classes, setting.seed)
        most_rows = self.most_rows(setting)
        sample = {"most_rows": most_rows, "seed": setting.seed} if most_rows and most_rows < setting.rows else {}
        return call(f"{LEARNER}:Preparation", steps if self.family != "none" else [], finish, **sample)

    def recipe(self, setting: Setting, fold: int | None = None) -> Call:
        """The unfitted whole, from the table's own columns to an answer, as it is scored on a fold or finally used."""
        return call(f"{LEARNER}:Learner", self.preparation(setting), self.estimator(setting), classes=setting.classes)
