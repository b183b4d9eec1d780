"""How the analyst has arranged the report. It names tables and runs, so that it always shows their present state."""

from __future__ import annotations

from pydantic import Field

from workbench.core.analyses.base import Analysis
from workbench.core.spec import Spec, new_id


class Added(Spec):
    """A view that the analyst added from a page."""

    kind = "report_view"
    id: str = Field(default_factory=new_id)
    table_id: str
    run_id: str | None = None
    model: str | None = None
    analysis: Analysis


class Written(Spec):
    """A note in the analyst's own words."""

    kind = "report_note"
    id: str = Field(default_factory=new_id)
    heading: str = ""
    text: str = ""


class Report(Spec):
    """A section's key is the id of an item or a note, the kind of a standard view, or a name such as "summary"."""

    kind = "report"
    title: str = ""
    items: tuple[Added, ...] = ()
    notes: tuple[Written, ...] = ()
    order: tuple[str, ...] = ()  # Empty until the analyst moves something.
    removed: tuple[str, ...] = ()  # Standard sections only.
    with_tables: tuple[str, ...] = ()  # The views whose tables are printed under their chart.

    def adding(self, item: Added, tables: bool = False) -> Report:
        return self.but(items=(*self.items, item)).showing_tables(item.id, tables)

    def noting(self, note: Written) -> Report:
        notes = {**{old.id: old for old in self.notes}, note.id: note}
        return self.but(notes=tuple(notes.values()))

    def showing_tables(self, key: str, shown: bool) -> Report:
        others = tuple(other for other in self.with_tables if other != key)
        return self.but(with_tables=(*others, key) if shown else others)

    def without(self, key: str) -> Report:
        items = tuple(item for item in self.items if item.id != key)
        notes = tuple(note for note in self.notes if note.id != key)
        if (items, notes) == (self.items, self.notes):
            return self.but(removed=(*self.removed, key))
        return self.but(items=items, notes=notes).showing_tables(key, False)

    def arrange(self, keys: list[str]) -> list[str]:
        """Keys in the analyst's order. One that was never placed goes before the one that it usually precedes."""
        placed = [key for key in self.order if key in keys]
        for key, following in reversed(list(zip(keys, [*keys[1:], ""], strict=False))):
            if key not in placed:
                placed.insert(placed.index(following) if following else len(placed), key)
        return [key for key in placed if key not in self.removed]
