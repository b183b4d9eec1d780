"""Which columns go into an analysis that measures distances, and how they are prepared."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from workbench.core.analyses.base import rows_used
from workbench.core.analyses.discover.matrix import MATRIX_LEVELS, Prepared, is_measured, prepared_matrix
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.scope import columns
from workbench.core.spec import Spec, option
from workbench.core.words import count, listing

if TYPE_CHECKING:
    from workbench.core.analyses.subject import Subject

QUICK_CELLS = 30_000


class Inputs(Spec):
    columns: tuple[str, ...] = option(
        (),
        "Columns",
        "With none ticked, the number columns are used, without identifiers.",
        offer=columns("number", "category", "boolean", "date"),
        blank="Chosen for you",
    )
    scale: bool = option(True, "Standardise the numbers", "Or the column with the largest unit decides.", rare=True)
    fill_gaps: bool = option(True, "Fill gaps with the median", "Or rows with a gap are left out.", rare=True)
    encode: bool = option(True, "One-hot encode categories", "Or category columns are left out.", rare=True)

    def chosen(self, subject: Subject) -> list[str]:
        return self.usable(subject.frame, list(self.columns) or _default_columns(subject))

    def usable(self, frame: pd.DataFrame, names: list[str]) -> list[str]:
        require(frame, names)
        if not (names := [name for name in names if self.encode or is_measured(frame[name])]):
            raise Refusal("There is no usable column. This needs numbers or categories that vary from row to row.")
        return names

    def preparation(self, names: list[str]) -> dict[str, Any]:
        return {"columns": names, "scale": self.scale, "fill_gaps": self.fill_gaps}

    def prepared(self, subject: Subject) -> Prepared:
        settings = self.preparation(self.chosen(subject))
        if len(subject.frame) * len(settings["columns"]) > 2_000_000:  # Too large to keep several of.
            return prepared_matrix(subject.frame, **settings)
        return subject.remember(("prepared", settings), lambda: prepared_matrix(subject.frame, **settings))

    def is_small(self, subject: Subject, rows: int = 3000) -> bool:
        return len(subject.frame) <= rows and len(subject.frame) * len(self.chosen(subject)) <= QUICK_CELLS

    def basis(self, subject: Subject, prepared: Prepared, sample: int | None = None) -> str:
        """Which rows and columns were used, and what was done to them."""
        frame, used, names = subject.frame, len(prepared.positions), list(dict.fromkeys(prepared.origins))
        categories = [name for name in names if not is_measured(frame[name])]
        done = ["standardised" if self.scale else "unscaled"] if len(categories) < len(names) else []
        if categories:
            capped = any(prepared.origins.count(name) == MATRIX_LEVELS for name in categories)
            done.append("categories one-hot encoded" + (f" (the {MATRIX_LEVELS} commonest levels)" if capped else ""))
        if prepared.filled:
            done.append(f"{count(prepared.filled, 'gap')} filled")
        if used < len(frame):
            done.append(f"{count(len(frame) - used, 'row')} with {'no values' if self.fill_gaps else 'gaps'} left out")
        rows = rows_used(min(used, sample or used), len(frame), sampled=bool(sample and sample < used))
        return f"{rows} Uses {listing(names)}: {'; '.join(done)}."


def candidates(subject: Subject) -> list[str]:
    """Columns worth using unasked: they vary, are mostly filled, and are neither identifiers nor added results."""

    def find() -> list[str]:
        added = {name for step in subject.table.steps if step.enabled for name in step.learned_columns()}
        names = [name for name, column in subject.frame.items() if name not in added and _informative(column)]
        learned = subject.workspace.learned_columns(subject.table)
        return [name for name in names if name not in learned] or names  # In a prepared table, all are learned.

    return subject.remember("candidate columns", find)


def _default_columns(subject: Subject) -> list[str]:
    names = candidates(subject)
    numbers = [name for name in names if type_of(subject.frame[name]) == "number"]
    return numbers if len(numbers) > 1 else names


def _informative(column: pd.Series) -> bool:
    column_type = type_of(column)
    if column_type in ("text", "date") or looks_like_id(column.name) or column.count() * 2 < len(column):
        return False
    if column_type != "number":
        return 1 < column.nunique() <= min(MATRIX_LEVELS, max(2, len(column) // 2))
    head = column.to_numpy(float, na_value=np.nan)[:1000]
    steps = np.diff(head[np.isfinite(head)])
    counts_rows = len(steps) >= 10 and steps.min() >= 1 and np.median(steps) == 1
    return not counts_rows and bool(steps.any() or column.min() < column.max())
