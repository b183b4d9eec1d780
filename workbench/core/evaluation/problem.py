"""From a table and an experiment to a plan, and from a plan to the rows, target and folds that all models share."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property

from workbench.core.errors import Refusal
from workbench.core.evaluation.experiment import HOLDOUTS, Experiment, Method, likely_task
from workbench.core.evaluation.run import Excluded, Plan
from workbench.core.evaluation.scoring.folds import SEALED, encode_target, has_target, rows_and_folds, splits
from workbench.core.evaluation.scoring.metrics import metrics_for
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.models.base import Setting
from workbench.core.notes import Note
from workbench.core.schema import level_of, schema_of
from workbench.core.steps.base import Task
from workbench.core.steps.feature import require_inputs
from workbench.core.table import Table
from workbench.core.words import count, quoted

MOST_CLASSES = 200
FEWEST_ROWS = 4
SEAL_FROM_ROWS, SEAL_FROM_CLASS_ROWS, SEALED_SHARE, MOST_SEALED = 500, 25, 0.2, 200_000


@dataclass(frozen=True)
class Problem:
    plan: Plan
    X: pd.DataFrame  # The rows that have a target, indexed by their row numbers.
    y: np.ndarray
    fold: np.ndarray

    @cached_property
    def splits(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The positions of each fold's training and validation rows."""
        return list(splits(self.fold, self.plan.forward))

    @cached_property
    def validated(self) -> np.ndarray:
        validated = np.zeros(len(self.fold), bool)
        for _, validation in self.splits:
            validated[validation] = True
        return np.flatnonzero(validated)

    @property
    def explained(self) -> int:
        """The fold whose model stands for all in explanations."""
        return len(self.splits) - 1 if self.plan.forward else 0

    @cached_property
    def unsealed(self) -> np.ndarray:
        return np.flatnonzero(self.fold > SEALED)

    @cached_property
    def sealed(self) -> np.ndarray:
        return np.flatnonzero(self.fold == SEALED)


def problem_of(frame: pd.DataFrame, plan: Plan, fold: np.ndarray | None = None) -> Problem:
    with warnings.catch_warnings(action="ignore"):  # The plan already names a class too small for the folds.
        return Problem(plan, *rows_and_folds(frame, **plan.problem_call().kwargs, fold=fold))


def shaped(plan: Plan, problem: Problem) -> Plan:
    """The plan with the sizes that models choose their defaults by. Sealed rows take no part."""
    if not problem.splits or not all(len(training) for training, _ in problem.splits):
        raise Refusal("The rows cannot be split this way: a fold would be empty. Choose another validation.")
    X, y = problem.X, problem.y[problem.unsealed]
    some = X.iloc[:: len(X) // 2000 + 1]
    widths = {"number": 1, "boolean": 1, "date": 4}
    width = sum(widths.get(type_of(column)) or min(column.nunique(), 25) for _, column in some.items())
    skewed = not plan.classes and y.min() >= 0 and ((y - y.mean()) ** 3).mean() > y.std() ** 3
    rows = max(len(training) for training, _ in problem.splits)
    setting = plan.setting.but(rows=rows, all_rows=len(X), columns=X.shape[1], width=width, skewed=bool(skewed))
    return plan.but(setting=setting, folds=len(problem.splits), rows_validated=len(problem.validated))


def fewer_folds(plan: Plan, experiment: Experiment) -> list[Note]:
    """For a shaped plan: rows of one time stay together, so only then is the number of folds known."""
    if plan.split in HOLDOUTS or plan.folds >= experiment.folds:
        return []
    scarce = f"rows or values of “{plan.by}”" if plan.by else "rows"
    used = "1 was" if plan.folds == 1 else f"{plan.folds} were"
    return [Note(topic="few_rows", message=f"There are too few {scarce} for {experiment.folds} folds, so {used} used.")]


def plan_for(frame: pd.DataFrame, table: Table, experiment: Experiment) -> tuple[Plan, list[Note]]:
    if not experiment.target:
        raise Refusal("Choose the target: the column to predict.")
    by = experiment.by if experiment.split in ("group", "time") else ""
    require(frame, [experiment.target, *experiment.ignore, *filter(None, [by])])
    require_inputs(table.active_features, frame.columns)
    target = frame[experiment.target]
    task = experiment.task or likely_task(schema_of(target.to_frame()).columns[0])
    classes = _classes(target, task)
    y = encode_target(target, classes)
    known, notes = has_target(y), []
    left_out = {experiment.target, *experiment.ignore, *([by] if experiment.split == "group" else [])}
    columns = tuple(name for name in frame.columns if name not in left_out)
    if not columns:
        raise Refusal("No column is left to predict from. Leave fewer of them out.")
    y = y[known]
    if len(y) < FEWEST_ROWS:
        raise Refusal(f"“{target.name}” has a value in only {count(len(y), 'row')}. At least {FEWEST_ROWS} are needed.")
    if y.min() == y.max():
        only = level_of(target[known].iloc[0])
        raise Refusal(f"“{target.name}” has only one value, “{only}”, so there is nothing to predict. Choose another.")
    if unknown := len(frame) - len(y):
        message = f"Left out {count(unknown, 'row')} with no value for “{target.name}”."
        notes.append(Note(topic="no_target", message=message, columns=(experiment.target,)))
    sizes = np.bincount(y) if classes else np.array([len(y)])
    split: Method = experiment.split or ("stratified" if classes else "plain")
    groups = frame[by][known].nunique(dropna=split == "time") if by else len(y)
    if by and split == "time" and (undated := int(frame[by][known].isna().sum())):
        message = f"{count(undated, 'row')} with no “{by}” cannot be placed in time, and took no part in any score."
        notes.append(Note(topic="undated", message=message, columns=(by,)))
    if split == "group" and not by:
        raise Refusal("Choose the column that names the groups.")
    if groups < 2:
        raise Refusal(f"“{by}” has only one value, so the rows cannot be split by it.")
    enough = len(y) >= SEAL_FROM_ROWS and np.sort(sizes)[-2:].min() >= SEAL_FROM_CLASS_ROWS and groups >= 25
    sealed = min(SEALED_SHARE, MOST_SEALED / len(y)) if experiment.seal and enough else 0.0
    folds = 1 if split in HOLDOUTS else _folds(experiment.folds, sizes, classes, groups, notes)
    setting = Setting(
        task=task,
        classes=len(classes),
        rows=len(y),
        all_rows=len(y),
        columns=len(columns),
        width=len(columns),
        seed=experiment.seed,
        features=table.active_features,
        automatic=table.automatic,
    )
    plan = Plan(
        target=experiment.target,
        classes=tuple(classes),
        positive=_positive(experiment.positive, classes, sizes),
        metric=_metric(experiment.metric, task, len(classes)),
        columns=columns,
        excluded=tuple(Excluded(column=name, reason="You left it out.") for name in experiment.ignore),
        rows_in=len(frame),
        rows_used=len(y),
        split=split,
        by=by,
        folds=folds,
        share=experiment.share,
        sealed=sealed,
        setting=setting,
    )
    return plan, notes


def _classes(target: pd.Series, task: Task) -> list[str]:
    if type_of(target) == "date":
        raise Refusal(f"“{target.name}” holds dates. Predict a number made from it, such as the days since a date.")
    if task == "regression":
        if type_of(target) not in ("number", "boolean"):
            raise Refusal(f"“{target.name}” holds words, so it cannot be predicted as a number. Predict a class.")
        return []
    values = sorted(target.dropna().unique().tolist())
    if len(values) > MOST_CLASSES or (len(values) > 2 and len(values) == target.count()):
        remedy = "Predict it as a number." if type_of(target) == "number" else "Merge them, or choose another target."
        raise Refusal(f"“{target.name}” has {len(values):,} different values, too many to be classes. {remedy}")
    return [level_of(value) for value in values]


def _folds(wanted: int, sizes: np.ndarray, classes: list[str], groups: int, notes: list[Note]) -> int:
    """As many as were asked for, or as the rows allow. One tiny class does not cost the others their folds."""
    folds = max(2, int(min(wanted, groups, sizes.sum() // 2, np.sort(sizes)[-2:].min())))
    if rare := [name for name, size in zip(classes, sizes, strict=False) if size < folds]:
        message = (
            f"{quoted(rare)}: fewer rows than there are folds. They were kept and are scored, "
            "but the models have little or nothing to learn them from."
        )
        notes.append(Note(topic="rare_class", message=message))
    return folds


def _positive(named: str | None, classes: list[str], sizes: np.ndarray) -> int | None:
    if len(classes) != 2:
        return None
    if named is not None and named not in classes:
        raise Refusal(f"The target has no class “{named}”. Its classes are {quoted(classes)}.")
    return classes.index(named) if named is not None else int(sizes[1] <= sizes[0])


def _metric(named: str | None, task: Task, classes: int) -> str:
    if named is None:
        return "r2" if task == "regression" else "roc_auc" if classes == 2 else "accuracy"
    known = metrics_for(task)
    for name in (named, f"neg_{named}", named.removesuffix("_macro").removesuffix("_ovr")):
        if name in known:
            return name
    raise Refusal(f"“{named}” is not a metric for {task}. Use one of: {', '.join(known)}.")
