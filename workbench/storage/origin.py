"""Tells whether someone else has saved a project file since this window last did."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Origin:
    """The project file that the work was opened from or saved to, as it then was."""

    path: Path
    stamp: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> Origin:
        stat = path.stat()
        return cls(path.absolute(), (stat.st_mtime_ns, stat.st_size))

    def changed(self) -> bool:
        try:
            return Origin.of(self.path) != self
        except OSError:
            return False
