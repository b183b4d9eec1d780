"""An analysis computes a finding from its subject, then draws it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from workbench.core.lazy import pd
from workbench.core.notes import Action, Note
from workbench.core.spec import Spec, option
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.analyses.subject import Subject
    from workbench.core.figures.canvas import Canvas, Lead
    from workbench.core.scope import Scope


@dataclass
class Finding:
    summary: str  # What it shows, in plain words.
    basis: str = ""  # Which rows went into it; see rows_used.
    chart: Any = None  # The numbers that `draw` needs. None where there is nothing to draw.
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # By title. The index is not shown.
    leads: dict[str, Callable[[int], Lead]] = field(default_factory=dict)  # By title: where a table's nth row leads.
    raw: frozenset[str] = frozenset()  # Titles of tables that hold the analyst's rows, which no report shows unasked.
    notes: list[Note] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)


class Analysis(Spec):
    needs_run: ClassVar[bool] = False
    in_report: ClassVar[bool] = False  # Every report shows it where it suits, so it is quick and has no button.
    title: str = option("", "Chart title", rare=True)

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        """Whether to list it: a confusion matrix is not offered for a regression."""
        return True

    def fill(self, scope: Scope) -> Self:
        """Choose what is unset or no longer exists, so that the view opens on something useful."""
        return self

    def compute(self, subject: Subject) -> Finding:
        """Runs again for every change of an option, so slow parts go through subject.remember or subject.costly."""
        raise NotImplementedError

    def draw(self, chart: Any, canvas: Canvas) -> None:
        raise NotImplementedError


def rows_used(used: int, total: int, sampled: bool = False) -> str:
    if used == total:
        return f"From all {count(total, 'row')}." if total != 1 else "From 1 row."
    return f"From {'a random sample of ' if sampled else ''}{used:,} of {count(total, 'row')}."
