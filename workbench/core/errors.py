"""Failures, in words for the analyst."""

import errno
from typing import Any


class Refusal(Exception):
    """Input that cannot be used. The message names the cause and the remedy."""

    def __init__(self, message: str, *actions: Any) -> None:
        super().__init__(message)
        self.actions = actions  # Of core.notes.Action: the window shows them as buttons.


def explain(error: BaseException) -> str | None:
    """Say why something failed, or return None where the fault is the program's own."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer rows or columns, or close other programs."
    if isinstance(error, OSError):
        subject = f"“{error.filename}”" if error.filename else "The file"
        if error.errno == errno.ENOSPC:
            return "The disk is full. Free some space, or choose another disk."
        if isinstance(error, FileNotFoundError):
            return f"{subject} was not found. Check its name and its folder."
        if isinstance(error, IsADirectoryError):
            return f"{subject} is a folder. Choose a file."
        return f"{subject} cannot be used: {error.strerror or error}. Check that it is not read-only or open elsewhere."
    return None
