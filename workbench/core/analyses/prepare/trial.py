"""Feature steps tried on a sample, one after another: what each is given, and what it makes of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

from workbench.core import progress
from workbench.core.calls import build
from workbench.core.errors import Refusal
from workbench.core.frames import sample
from workbench.core.lazy import np, pd
from workbench.core.schema import MOST_LEVELS, Column, Schema, schema_of
from workbench.core.spec import key_of
from workbench.core.steps.base import Effect, FeatureStep, Purpose
from workbench.core.steps.feature import FitOnAllRows
from workbench.core.steps.feature.all_rows import fit_step, inputs_and_target
from workbench.core.steps.feature.on_columns import require_inputs_of
from workbench.core.table import Table
from workbench.core.words import quoted
from workbench.core.workspace import Workspace

WHOLE_ROWS, TRIED_ROWS, FEWEST_ROWS, TRIED_CELLS = 25_000, 8000, 500, 4_000_000


@dataclass(frozen=True)
class Trial:
    X: pd.DataFrame
    y: Any
    fitted: Any = None  # None where the step was passed over.
    broken: str = ""


@dataclass(frozen=True)
class Outline:
    """The feature steps as the window gets them."""

    schemas: tuple[Schema, ...]  # What reaches each step, and lastly what leaves them all.
    effects: tuple[Effect, ...]


def trials(workspace: Workspace, table: Table, plan: FitOnAllRows, glance: bool = False) -> Iterator[Trial]:
    """The sample itself, and then the result of each step. One that cannot apply is passed over."""
    frame, purpose, trouble = workspace.frame(table), Purpose(), ""
    try:
        purpose = plan.purpose(frame)
    except Refusal as refusal:
        trouble = str(refusal)
    rows = FEWEST_ROWS if glance else WHOLE_ROWS if len(frame) <= WHOLE_ROWS else TRIED_ROWS
    some = sample(frame, max(FEWEST_ROWS, min(rows, TRIED_CELLS // max(frame.shape[1], 1))))
    trial = Trial(*inputs_and_target(some, plan.aside, plan.target, purpose.task))
    yield trial
    for place, step in enumerate(plan.features):
        progress.report("Trying the feature steps", place, len(plan.features))
        try:
            if step.enabled:
                if trouble and step.needs_target:
                    raise Refusal(trouble)
                require_inputs_of(step, plan.features[:place], frame.columns)
                key = key_of("trial", table.key, len(some), plan.but(features=plan.features[: place + 1]), purpose.task)
                trial = workspace.remember(key, partial(_try, step, trial, purpose))
            else:
                trial = Trial(trial.X, trial.y)
        except Refusal as refusal:
            trial = Trial(trial.X, trial.y, broken=str(refusal))
        yield trial


def _try(step: FeatureStep, given: Trial, purpose: Purpose) -> Trial:
    from threadpoolctl import threadpool_limits

    if given.X.empty:
        raise Refusal("No rows or no columns reach this step.")
    fitted = build(step.call(purpose))
    with threadpool_limits(1):  # On a sample, threads only wait for each other.
        return Trial(*fit_step(fitted, given.X, given.y), fitted)


def idleness(step: FeatureStep, trial: Trial) -> str:
    """Why a step that was fitted changes nothing, where that is so."""
    if getattr(trial.fitted, "columns_", True):
        return ""
    if step.reads():
        return f"It does nothing: {quoted(step.reads())} is the target, is left out, or is gone by this step."
    return "It does nothing: no column that suits it reaches this step."


def outline(workspace: Workspace, table: Table, plan: FitOnAllRows, schema: Schema) -> Outline:
    """`schema` is the table's. Only what a step makes is described anew."""
    tried = list(trials(workspace, table, plan))
    effects = (
        Effect(
            before=given.X.shape,
            after=trial.X.shape,
            broken=trial.broken,
            remarks=tuple(filter(None, [idleness(step, trial)])),
        )
        for step, given, trial in zip(plan.features, tried, tried[1:], strict=False)
    )
    schemas = accumulate(tried, _schema_after, initial=schema)
    return Outline(tuple(schemas)[1:], tuple(effects))


def _schema_after(before: Schema, trial: Trial) -> Schema:
    X, known = trial.X, dict(before.by_name)
    plain = []
    for name in getattr(trial.fitted, "origins_", ()):
        values = X[name].to_numpy() if X[name].dtype.kind == "f" else np.empty(0)
        if (distinct := len(np.unique(values[: 2 * MOST_LEVELS]))) > MOST_LEVELS:  # A form needs no more of these.
            known[name] = Column(name, "number", int(np.isnan(values).sum()), distinct, False, (), ())
        else:
            plain.append(name)
    known |= schema_of(X[plain]).by_name
    return Schema(len(X), tuple(known[name] for name in X.columns))
