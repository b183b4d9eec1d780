"""What shows while nothing is open."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.plain import button, column, label, row
from workbench.gui.widgets.recent import Recent
from workbench.session import Session


class WelcomePage(QWidget):
    def __init__(self, session: Session, choose_file: Callable[[], None]) -> None:
        super().__init__()
        words = label("Open a table to see what is in it, compare models and report on them.", "faint")
        start = row(
            button("Open a file…", choose_file, "primary"), label("or drop one here", "faint", wrap=False), None
        )
        self.setLayout(
            row(
                None,
                (column(None, label("Workbench", "title"), words, start, Recent(session), None, spacing=14), 2),
                None,
            )
        )
