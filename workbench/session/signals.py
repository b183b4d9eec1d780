"""How the session reaches the window without knowing it."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, ParamSpec

P = ParamSpec("P")
Then = Callable[[], object]


class Signal(Generic[P]):
    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners.remove(listener)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in list(self._listeners):
            try:
                listener(*args, **kwargs)
            except Exception as error:  # One page's fault must not leave the others, or the caller, half done.
                sys.excepthook(type(error), error, error.__traceback__)


@dataclass(frozen=True)
class Question:
    """Asked only where something could be lost or given away. Cancel is always an answer too, and does nothing."""

    text: str
    detail: str
    answers: dict[str, Then]
    default: str = "Cancel"
