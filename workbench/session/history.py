"""Undo is a list of projects."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from workbench.core.project import Project

UNDO_STEPS = 200


@dataclass(frozen=True)
class Entry:
    label: str
    project: Project
    owners: set[str]
    mark: object = field(default_factory=object)  # Stays the same when the entry is amended.


class History:
    def __init__(self, project: Project) -> None:
        self._entries, self._place = [Entry("", project, project.owners())], 0

    @property
    def now(self) -> Entry:
        return self._entries[self._place]

    @property
    def undo_label(self) -> str:
        return self.now.label if self._place else ""

    @property
    def redo_label(self) -> str:
        return self._entries[self._place + 1].label if self._place + 1 < len(self._entries) else ""

    def add(self, label: str, project: Project) -> None:
        self._entries = [*self._entries[: self._place + 1], Entry(label, project, project.owners())][-UNDO_STEPS - 1 :]
        self._place = len(self._entries) - 1

    def amend(self, change: Callable[[Project], Project]) -> None:
        self._entries = [replace(entry, project=change(entry.project)) for entry in self._entries]

    def move(self, by: int) -> None:
        self._place = min(max(self._place + by, 0), len(self._entries) - 1)

    def owners(self) -> set[str]:
        """Whose files in the store undo or redo could need."""
        return self.now.project.owners().union(*(entry.owners for entry in self._entries))
