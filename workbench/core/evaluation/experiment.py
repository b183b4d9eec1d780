"""What to predict, how to validate, and with which models."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from workbench.core.evaluation.scoring.metrics import METRICS, metrics_for
from workbench.core.models.base import Model
from workbench.core.schema import Column
from workbench.core.scope import Scope, columns, levels
from workbench.core.spec import Spec, Values, option
from workbench.core.steps.base import Task

SPLITS = {
    "stratified": "Shuffled, classes kept in proportion",
    "plain": "Shuffled",
    "stratified_unshuffled": "Unshuffled, classes kept in proportion",
    "unshuffled": "Unshuffled",
    "group": "By group",
    "time": "By time",
    "holdout": "One random split",
    "holdout_ordered": "One split, by row order",
}
Method = Literal[
    "stratified", "plain", "stratified_unshuffled", "unshuffled", "group", "time", "holdout", "holdout_ordered"
]
HOLDOUTS = ("holdout", "holdout_ordered")
FEW_CODES = 5


def likely_task(column: Column) -> Task:
    """Numbers are classes only where they look like codes: two values, or a few whole ones that repeat."""
    if column.type not in ("number", "date"):
        return "classification"
    whole = column.levels and all(level.lstrip("-").isdigit() for level in column.levels)
    digits = sorted(column.levels) == list("0123456789")
    coded = column.distinct <= 2 or (whole and not column.unique and (column.distinct <= FEW_CODES or digits))
    return "classification" if coded and column.type == "number" else "regression"


def task_in(values: Values, scope: Scope) -> Task | None:
    column = scope.schema.by_name.get(values["target"])
    return values["task"] or (likely_task(column) if column else None)


def _metrics(values: Values, scope: Scope) -> dict[str, str]:
    task = task_in(values, scope)
    return {name: metric.label for name, metric in (metrics_for(task) if task else METRICS).items()}


def _has_two_classes(values: Values, scope: Scope) -> bool:
    column = scope.schema.by_name.get(values["target"])
    return column is not None and column.distinct == 2 and task_in(values, scope) == "classification"


class Experiment(Spec):
    kind = "experiment"
    label = "Compare"
    target: str = option("", "Target", "The column to predict.", offer=columns(), blank="Choose a column")
    task: Task | None = option(
        None, "Task", offer={"classification": "Predict a class", "regression": "Predict a number"}, blank="Automatic"
    )
    positive: str | None = option(
        None,
        "Positive class",
        "The class that precision, recall and the threshold are about.",
        offer=levels("target"),
        when=_has_two_classes,
        blank="The rarer one",
    )
    metric: str | None = option(None, "Rank by", offer=_metrics, blank="Automatic")
    ignore: tuple[str, ...] = option((), "Leave out", "Columns that no model may use.", offer=columns(), blank="None")
    keep: tuple[str, ...] = option(
        (),
        "Always use",
        "Columns to use even where the leakage audit objects.",
        offer=columns(),
        blank="None",
        rare=True,
    )
    split: Method | None = option(None, "Validation", offer=SPLITS, blank="Automatic", rare=True)
    by: str = option(
        "",
        "By column",
        "Rows of one group stay on one side. Later rows are never used to predict earlier ones.",
        offer=columns(),
        when={"split": ("group", "time")},
        blank="Row order",
        rare=True,
    )
    folds: int = option(5, "Folds", when={"split": (None, *list(SPLITS)[:6])}, low=2, high=50, rare=True)
    share: float = option(0.25, "Share for validation", when={"split": HOLDOUTS}, low=0.01, high=0.9, rare=True)
    seal: bool = option(
        True, "Seal a test set", "Where there are rows enough, keep some out of all ranking and tuning.", rare=True
    )
    seed: int = option(0, "Seed", "The same seed gives the same result.", low=0, high=2**31 - 1, rare=True)
    models: tuple[Model, ...] = ()  # None listed means the usual ones for the table's size.
    blend: bool = option(True, "Blend the best models", rare=True)
    audit: bool = option(True, "Audit for leakage", "Leave out IDs and columns that give the target away.", rare=True)
    drop_repeats: bool = option(False, "Leave out repeated rows", rare=True)
    budget: float | None = Field(default=None, gt=0, le=86_400)  # Seconds. With one, this is Auto-tune.
    difference: str = ""  # For a rerun without a suspect: how it differs from the run before.
