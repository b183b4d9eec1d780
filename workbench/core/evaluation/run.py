"""A finished comparison. Its predictions are in the store; all the rest is here, and is saved as JSON."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from workbench.core.calls import Call, call
from workbench.core.evaluation.experiment import Experiment, Method
from workbench.core.evaluation.scoring.folds import rows_and_folds
from workbench.core.evaluation.scoring.metrics import METRICS, Metric
from workbench.core.models.base import Model, Setting
from workbench.core.notes import Note
from workbench.core.spec import Spec, new_id
from workbench.core.steps.base import Task
from workbench.core.table import Table
from workbench.core.words import count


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
    rows_sealed: int = 0
    rows_validated: int = 0
    distinct_by: tuple[str, ...] = ()  # Rows that repeat an earlier one in these columns are left out.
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

    def problem_call(self) -> Call:
        """From the table to X, y and each row's fold."""
        listed = {name: list(getattr(self, name)) for name in ("classes", "columns", "distinct_by")}
        return call(rows_and_folds, target=self.target, **listed, by=self.by, **self.fold_arguments())

    def validation(self) -> str:
        """How the models were validated, in sentences."""
        by = f"“{self.by}”" if self.by else "row order"
        how = {
            "stratified": "shuffled, with the classes kept in proportion",
            "plain": "shuffled",
            "stratified_unshuffled": "unshuffled, with the classes kept in proportion",
            "unshuffled": "unshuffled",
            "group": f"with all rows of one {by} on the same side",
            "time": f"in the order of {by}, each predicted from earlier rows only",
            "holdout": "drawn at random",
            "holdout_ordered": "the last ones",
        }[self.split]
        rows = count(self.rows_validated, "row")
        where = f"the same {rows}" if self.folds == 1 else f"the same {self.folds} folds of {rows} in all"
        said = f"Every model was scored on {where}, {how}. It never trained on a row that it was scored on."
        sealed = f" Another {count(self.rows_sealed, 'row')} were sealed as a test set, and took no part in any choice."
        return said + (sealed if self.rows_sealed else "")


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


class Trial(Spec):
    kind = "trial"
    model: str
    values: dict[str, float | str]  # By their labels.
    score: float | None
    elapsed: float
    error: str | None = None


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
    trials: tuple[Trial, ...] = ()
    versions: dict[str, str] = {}
    # What the analyst has done with it since.
    chosen: str | None = None
    thresholds: dict[str, float] = {}  # By model: the probability from which a row is called positive.
    opened: int = 0  # How often the sealed test set was opened.
    revealed: tuple[str, ...] = ()  # The models that it was opened for.
    test_scores: dict[str, dict[str, float | None]] = {}  # Theirs on it, by model and metric.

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
