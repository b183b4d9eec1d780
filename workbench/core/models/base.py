"""A model is its settings. With the shape of a problem it describes a call that makes a Learner."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, NamedTuple

from workbench.core.calls import Call, call
from workbench.core.spec import Spec, option
from workbench.core.steps.base import FeatureStep, Purpose, Task
from workbench.core.steps.feature import FEATURE_STEPS

Family = Literal["none", "linear", "distance", "trees"]
LEARNER = "workbench.core.models.learner"
WRAPPERS = "workbench.core.models.wrappers"
FEWEST_SAMPLED = 1000
MOST_FINAL_CELLS = 200_000_000  # Past this, even a final model's matrix would crowd the table out of memory.


class Span(NamedTuple):
    """The numbers worth trying for a setting."""

    low: float
    high: float
    log: bool = False


class Setting(Spec):
    """All that a model's recipe depends on, besides its own options."""

    kind = "setting"
    task: Task
    classes: int  # Zero for a regression.
    rows: int  # In the largest training fold.
    all_rows: int
    columns: int
    width: int  # About how many columns there are once categories are one-hot encoded.
    skewed: bool = False  # The target is never negative, and has a long upper tail.
    seed: int = 0
    features: tuple[FeatureStep, ...] = ()
    automatic: bool = True
    effort: float = 1  # Scales whatever a model leaves automatic: its rows, trees and passes.
    final_effort: float | None = 4  # None where there is time only for the model as it was compared.
    final: bool = False

    def pick(self, classifier: Any, regressor: Any) -> Any:
        return classifier if self.task == "classification" else regressor

    def for_final_fit(self) -> Setting:
        """For the model that is put to use. It is fitted once, so it can afford every row and more effort."""
        more = {} if self.final_effort is None else {"effort": self.final_effort, "final": True}
        return self.but(rows=self.all_rows, **more)


class Model(Spec):
    family: ClassVar[Family] = "linear"  # Which automatic preparation suits it.
    tasks: ClassVar[tuple[Task, ...]] = ("classification", "regression")
    labels: ClassVar[Mapping[Task, str]] = {}  # Where its name depends on the task.
    ranges: ClassVar[Mapping[str, Span | tuple[Any, ...]]] = {}  # What tuning tries, by setting.
    cells: ClassVar[float] = 8e6  # How many training cells it can take in good time.
    scales: ClassVar[bool] = True  # Whether ten times the rows cost about ten times as much.

    name: str = option("", "Name", "Tells two entries of the same model apart.", rare=True)
    features: tuple[FeatureStep, ...] = option(
        (),
        "Its own feature steps",
        "Applied after the table's feature steps, for this model only.",
        offer={step: step.label for step in FEATURE_STEPS},
        rare=True,
    )
    shared_features: bool = option(True, "Use the table's feature steps", rare=True)
    automatic: bool | None = option(
        None, "Automatic preparation", offer={True: "On", False: "Off"}, blank="As on the Prepare page", rare=True
    )
    sample: bool = option(
        True, "Sample a large table", "Compare it on as many training rows as it can take in good time.", rare=True
    )

    def title(self, task: Task) -> str:
        return self.name or self.labels.get(task, self.label)

    def ranges_for(self, task: Task) -> Mapping[str, Span | tuple[Any, ...]]:
        return self.ranges

    def estimator(self, setting: Setting) -> Call:
        raise NotImplementedError

    def row_cost(self, setting: Setting) -> float:
        """What one training row costs, in cells."""
        return max(setting.columns if self.family == "trees" else setting.width, 16)

    def most_rows(self, setting: Setting) -> int | None:
        """How many training rows it is given, where that is not all. The steps let models share a preparation."""
        rows = self.cells * setting.effort / self.row_cost(setting)
        if setting.final and self.scales:
            rows = MOST_FINAL_CELLS / Model.row_cost(self, setting)
        most = FEWEST_SAMPLED * 2 ** max(0, round(math.log2(rows / FEWEST_SAMPLED)))
        return most if self.sample and most * 1.25 < setting.rows else None

    def training_rows(self, setting: Setting) -> int:
        return self.most_rows(setting) or setting.rows

    def steps(self, setting: Setting) -> list[FeatureStep]:
        return [step for step in (*(setting.features if self.shared_features else ()), *self.features) if step.enabled]

    def prepared_as(self) -> Family:
        return self.family

    def preparation(self, setting: Setting) -> Call:
        steps = [step.call(Purpose(setting.task, setting.classes, setting.seed)) for step in self.steps(setting)]
        automatic = setting.automatic if self.automatic is None else self.automatic
        family = self.prepared_as() if automatic or self.family == "none" else "as is"
        finish = call("workbench.core.models.automatic:Automatic", family, setting.classes, setting.seed)
        sample = {"most_rows": most, "seed": setting.seed} if (most := self.most_rows(setting)) else {}
        return call(f"{LEARNER}:Preparation", steps if self.family != "none" else [], finish, **sample)

    def recipe(self, setting: Setting, fold: int | None = None) -> Call:
        """The unfitted whole, from the table's own columns to an answer, as it is scored on a fold or finally used."""
        setting = setting.for_final_fit() if fold is None else setting
        return call(f"{LEARNER}:Learner", self.preparation(setting), self.estimator(setting), classes=setting.classes)


def log_target_option() -> Any:
    return option(
        False,
        "Learn the target's logarithm",
        "For a number with a long upper tail, such as a price. Answers are still in the target's own units.",
        rare=True,
    )


def repeated(estimator: Call, times: float) -> Call:
    """The mean of several fits from different random starts, where the effort allows more than one."""
    return call(f"{WRAPPERS}:Repeated", estimator, round(times)) if round(times) > 1 else estimator
