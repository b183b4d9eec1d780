"""A few of the table's own rows, for the report."""

from __future__ import annotations

from typing import Literal, Self

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.subject import Subject
from workbench.core.browse import Browse
from workbench.core.frames import require
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count


class SomeRows(Analysis):
    """The first rows, the last, or some at random."""

    kind = "some_rows"
    label = "Some rows"
    group = "Overview"
    part: Literal["head", "tail", "sample"] = option(
        "head", "Show", offer={"head": "The first", "tail": "The last", "sample": "A random sample"}
    )
    rows: int = option(20, "How many", low=1, high=1000)
    seed: int = option(0, "Seed", "The same seed draws the same rows.", low=0, when={"part": "sample"})
    sort: str = option("", "Sort by", offer=columns(), blank="Nothing")
    descending: bool = option(False, "Largest first", when=lambda values, _: bool(values["sort"]))
    search: str = option("", "Containing", blank="Anything")
    conditions: tuple[Condition, ...] = option((), "Conditions")

    def fill(self, scope: Scope) -> Self:
        return self if self.sort in scope.schema.by_name else self.but(sort="")

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        require(frame, filter(None, [self.sort]))
        browse = Browse(self.search, self.conditions, self.sort, self.descending, self.part, self.seed, self.rows)
        rows = frame.take(browse.positions(frame))
        which = {"head": "The first", "tail": "The last", "sample": "A random"}[self.part]
        order = f", sorted by {self.sort}" if self.sort else ""
        summary = f"{which} {count(len(rows), 'row')}{order}." if len(rows) else "No row matches."
        return Finding(
            summary, f"The table has {count(len(frame), 'row')}.", tables={"Rows": rows}, raw=frozenset({"Rows"})
        )
