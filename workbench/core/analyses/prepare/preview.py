"""What a step would do: the table's size, a column's distribution and its first rows, before and after."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.prepare.before_after import DRAWN_ROWS, PAIRS, draw_pairs, panels
from workbench.core.analyses.prepare.trial import idleness, trials
from workbench.core.analyses.subject import Subject
from workbench.core.calls import build
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import sample
from workbench.core.lazy import np, pd
from workbench.core.steps.base import FeatureStep, Step, TableStep
from workbench.core.steps.feature import FitOnAllRows
from workbench.core.steps.table import EditCell
from workbench.core.steps.table.rows import SHOWN_ROWS
from workbench.core.steps.table.shapes import require_room
from workbench.core.store import Bundle
from workbench.core.table import Table
from workbench.core.words import count

GLANCED_ROWS, SHOWN_COLUMNS, SAID_REMARKS = 20_000, 200, 6
Pair = tuple[str | None, str | None]  # A column before the step, and one after it.


def size_change(before: Sequence[int], after: Sequence[int]) -> str:
    """Such as "240 → 200 rows, 9 columns"."""
    return ", ".join(map(_change, before, after, ("row", "column")))


def _change(old: int, new: int, noun: str) -> str:
    return count(new, noun) if old == new else f"{old:,} → {count(new, noun)}"


class Preview(Analysis):
    label = "Preview"

    def draw(self, chart: Any, canvas: Canvas) -> None:
        draw_pairs(chart, canvas)


def _finding(
    size: str, remarks: Sequence[str], basis: str, chart: Any, tables: dict[str, pd.DataFrame], raw: Any
) -> Finding:
    if len(remarks) > SAID_REMARKS:
        tables = {**tables, "Counts": pd.DataFrame({"What the step does": remarks})}
        remarks = [*remarks[: SAID_REMARKS - 1], f"See “Counts” for {len(remarks) - SAID_REMARKS + 1:,} more."]
    return Finding(" ".join([size, *remarks]), basis, chart or None, tables, raw=frozenset(raw))


def _chart(pairs: Sequence[Pair], before: pd.DataFrame, after: pd.DataFrame) -> list[Any]:
    return [panels(before[old] if old else None, after[new] if new else None) for old, new in pairs[:PAIRS]]


def _rows(frame: pd.DataFrame, pairs: Sequence[Pair], start: int = 0) -> pd.DataFrame:
    """Some rows, with the columns that matter to the step first."""
    names = dict.fromkeys([*(name for pair in pairs for name in pair if name in frame.columns), *frame.columns])
    return frame.iloc[start : start + SHOWN_ROWS][list(names)[:SHOWN_COLUMNS]]


class TableStepPreview(Preview):
    kind = "table_step_preview"
    step: TableStep
    glance: bool = False  # A first look at a sample, while a large table is worked through.

    def compute(self, subject: Subject) -> Finding:
        workspace, before = subject.workspace, subject.frame
        if self.glance:
            with suppress(Refusal):  # Its reason must count all the rows.
                some = sample(before, GLANCED_ROWS)
                basis = rows_used(len(some), len(before), sampled=True)
                share = len(some) / len(before) if self.step.adds_rows else 1  # A join needs every row.

                def partner(table: Table) -> pd.DataFrame:
                    return sample(other := workspace.frame(table), math.ceil(len(other) * share))

                after = build(self.step.call(some, workspace), some, frames=partner)
                return self._describe(some, after, "Counting on all rows…", (), basis, {})
        stepped = subject.table.with_step(self.step.but(enabled=True))
        if self.step.slow:
            subject.costly(("stepped", stepped.key), lambda: {"rows": len(workspace.frame(stepped))})
        after, effect = workspace.frame(stepped), workspace.effects(stepped)[-1]
        if effect.broken:
            raise Refusal(effect.broken)
        longest = max(len(before), len(after))
        basis = "Counted on all rows." + f" The chart is scaled up from a sample of {DRAWN_ROWS:,}." * (
            longest > DRAWN_ROWS
        )
        basis += f" The tables show at most {SHOWN_ROWS}." * (longest > SHOWN_ROWS)
        size, details = f"{size_change(effect.before, effect.after)}.", self.step.details(before, after, workspace)
        return self._describe(before, after, size, effect.remarks, basis, details)

    def _describe(
        self, before: pd.DataFrame, after: pd.DataFrame, size: str, remarks: Sequence[str], basis: str, details: Any
    ) -> Finding:
        pairs, step = self._pairs(before, after), self.step
        start = max(before.index.get_loc(step.row) - 3, 0) if isinstance(step, EditCell) else 0
        first = [] if step.on_new_rows == "reshapes" else pairs
        tables = {"After": _rows(after, first, start), "Before": _rows(before, first, start), **details}
        return _finding(size, remarks, basis, _chart(pairs, before, after) if step.charted else None, tables, tables)

    def _pairs(self, before: pd.DataFrame, after: pd.DataFrame) -> list[Pair]:
        named = [name for name in self.step.reads() if name in before.columns]
        written = [name for name in self.step.writes() if name in after.columns]
        if made := written or [name for name in after.columns if name not in before.columns]:
            made = made[::-1] if self.step.on_new_rows == "reshapes" else made
            sources = {new: next((old for old in named if old in new), next(iter(named), None)) for new in made}
            return [(new if new in before.columns else old, new) for new, old in sources.items()]
        return [(name, name if name in after.columns else None) for name in named or before.columns[:PAIRS]]


class FeatureStepPreview(Preview):
    kind = "feature_step_preview"
    plan: FitOnAllRows  # The step is its last.
    glance: bool = False  # A first look at a slow step, while it is fitted on more rows.

    def compute(self, subject: Subject) -> Finding:
        if self.glance:
            return self._glance(subject)
        slow = any(step.slow and step.enabled for step in self.plan.features)
        found = (subject.costly if slow else subject.remember)(self, lambda: self._bundle(subject))
        tables = {title: found[f"table{place}"] for place, title in enumerate(found["titles"])}
        return _finding(found["size"], found["remarks"], found["basis"], found["chart"], tables, ("After", "Before"))

    def _glance(self, subject: Subject) -> Finding:
        *earlier, step = self.plan.features
        quick = step.stand_in()
        *_, given, trial = trials(subject.workspace, subject.table, self.plan.but(features=(*earlier, quick)), True)
        if trial.broken:  # Perhaps only for want of rows.
            return Finding("Working…")
        before, after = given.X, trial.X
        pairs = self._pairs(trial.fitted, before, after) if quick is step else []
        tables = {"After": _rows(after, pairs)} if quick is step else {}
        tables["Before"] = _rows(before, pairs)
        size = f"{_change(before.shape[1], after.shape[1], 'column')}. Fitting the step…"
        basis = rows_used(len(before), len(subject.frame), sampled=True)
        return _finding(size, (), basis, _chart(pairs, before, after), tables, tables)

    def _bundle(self, subject: Subject) -> Bundle:
        tried, step = list(trials(subject.workspace, subject.table, self.plan)), self.plan.features[-1]
        first, given, trial = tried[0], tried[-2], tried[-1]
        if trial.broken:
            raise Refusal(trial.broken)
        before, after, idle = given.X, trial.X, idleness(step, trial)
        if (added := after.shape[1] - before.shape[1]) > 0:
            require_room(len(subject.frame), added, "Choose fewer columns, or lower the step's settings.")
        pairs = [] if idle else self._pairs(trial.fitted, before, after)
        chart = _chart(pairs, before, after)
        if not hasattr(trial.fitted, "columns_"):  # It acts on rows, for the sake of the target.
            target = subject.frame[self.plan.target]
            chart = [panels(*(target.take(target.index.get_indexer(frame.index)) for frame in (before, after)))]
        details = {} if idle else step.details(trial.fitted)
        tables = {**details, "After": _rows(after, pairs), "Before": _rows(before, pairs)}
        basis = rows_used(len(first.X), len(subject.frame), sampled=len(first.X) < len(subject.frame))
        return {
            "size": f"{size_change(before.shape, after.shape)}.",
            "remarks": [idle] if idle else list(step.remarks(trial.fitted, before, after)),
            "basis": f"{basis} For a model, it is fitted anew on the training rows of each fold.",
            "chart": chart,
            "titles": list(tables),
            **{f"table{place}": table for place, table in enumerate(tables.values())},
        }

    def _pairs(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> list[Pair]:
        """The columns that it changed, with those that have most gaps first."""
        if not hasattr(fitted, "origins_"):
            return [(name, name) for name in getattr(fitted, "columns_", ())]
        changed = [
            (inputs[0], name)
            for name, inputs in fitted.origins_.items()
            if name not in before.columns or not _alike(before[name], after[name])
        ]
        return [*sorted(changed, key=lambda pair: -int(before[pair[0]].hasnans))]


class AppliedStep(Preview):
    """A step of either list, as a report shows it: on whatever now reaches it."""

    kind = "applied_step"
    label = "A step's effect"
    step: Step
    plan: FitOnAllRows = FitOnAllRows()  # For a feature step: the target, and the columns that are left out.

    def compute(self, subject: Subject) -> Finding:
        table, step = subject.table, self.step
        if isinstance(step, TableStep) and step in table.steps:
            return TableStepPreview(step=step).compute(replace(subject, table=table.upto(table.steps.index(step))))
        if isinstance(step, FeatureStep) and step in table.features:
            plan = self.plan.but(features=table.features[: table.features.index(step) + 1])
            return FeatureStepPreview(plan=plan).compute(subject)
        raise Refusal(f"The step “{step.caption()}” has been edited, switched off or removed since it was added here.")


def _alike(before: pd.Series, after: pd.Series) -> bool:
    if before.dtype.kind in "iuf" and after.dtype.kind in "iuf":
        return np.array_equal(before, after, equal_nan=True)
    return before.equals(after)
