"""Long work says how far it is, and need not know who listens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Progress:
    message: str
    done: float = 0
    total: float = 0  # Zero where the end is not known.
    partial: Any = None  # A result so far, which the window may show.


listeners: list[Callable[[Progress], None]] = []


def report(message: str, done: float = 0, total: float = 0, partial: Any = None) -> None:
    for listener in listeners:
        listener(Progress(message, done, total, partial))
