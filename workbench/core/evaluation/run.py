"""A finished comparison. Its predictions are in the store; all the rest is here, and is saved as JSON."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from workbench.core.evaluation.experiment import Experiment, Method
from workbench.core.evaluation.metrics import METRICS, Metric
from workbench.core.models.base import Model, Setting
from workbench.core.notes import Note
from workbench.core.spec import Spec, new_id
from workbench.core.steps.base import Task
from workbench.core.table import Table


class Excluded(Spec):
    kind = "excluded"
    column: str
    reason: str


class Plan(Spec):
    """The experiment, with everything that was left automatic settled."""

    kind = "plan"
    target: str
    classes: tuple[str, ...]  # In sort order; none for a regression.
    positive: int | None  # A place in `classes`, where there are two.
    metric: str
    columns: tuple[str, ...]
    excluded: tuple[Excluded, ...]
    rows_in: int
    rows_used: int  # The rows that have a target, the sealed ones among them.
    rows_sealed: int
    split: Method
    by: str
    folds: int
    share: float
    sealed: float
    setting: Setting

    @property
    def task(self) -> Task:
        return self.setting.task

    @property
    def ranked_by(self) -> Metric:
        return METRICS[self.metric]

    @property
    def forward(self) -> bool:
        return self.split == "time"

    def fold_arguments(self) -> dict[str, Any]:
        """What assign_folds needs besides the data."""
        shares = {"share": self.share, "sealed": self.sealed}
        return {"method": self.split, "folds": self.folds, **shares, "seed": self.setting.seed}


class Standing(Spec):
    """One row of the leaderboard."""

    kind = "standing"
    name: str
    model: Model
    scores: dict[str, float | None] = {}  # The mean over the folds.
    fold_scores: dict[str, tuple[float | None, ...]] = {}
    training_score: float | None = None
    seconds: float = 0
    error: str | None = None
    remark: str = ""
    tuned: bool = False  # Its settings were chosen on the folds that score it, so the score is optimistic.


class Run(Spec):
    kind = "run"
    id: str = Field(default_factory=new_id)
    title: str = "Compare"
    table: Table
    experiment: Experiment
    plan: Plan
    board: tuple[Standing, ...] = ()  # In rank order.
    verdict: str = ""  # What the leaderboard comes to, in plain sentences.
    notes: tuple[Note, ...] = ()
    versions: dict[str, str] = {}
    # What the analyst has done with it since.
    chosen: str | None = None
    thresholds: dict[str, float] = {}  # By model: the probability from which a row is called positive.
    opened: int = 0  # How often the sealed test set was opened.
    revealed: tuple[str, ...] = ()  # The models that it was opened for.

    @property
    def scored(self) -> list[Standing]:
        return [standing for standing in self.board if standing.error is None]

    def standing(self, name: str | None = None) -> Standing:
        """A model's row; by default the chosen one's."""
        return next(standing for standing in self.board if standing.name == (name or self.chosen))

    def score(self, name: str | None = None) -> float | None:
        return self.standing(name).scores.get(self.plan.metric)


class SetThreshold(Spec):
    """An action's change: call the chosen model's rows positive from this probability."""

    kind = "set_threshold"
    threshold: float | None
