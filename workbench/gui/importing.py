"""The ways to bring a table in, besides plainly opening a file."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.session import Session


def commands(window: QWidget, session: Session) -> list[tuple[str, Callable[[], object], str]]:
    """Entries of the File menu: text, what it does, and its shortcut."""
    return []
