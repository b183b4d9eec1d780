"""What shows while nothing is open. It is painted before the session exists, so it imports little but Qt."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QWidget

from workbench.gui import theme
from workbench.gui.widgets.plain import button, column, frame, label, row, scrolled
from workbench.gui.widgets.recent import Recent
from workbench.gui.widgets.samples import Samples

if TYPE_CHECKING:
    from workbench.gui.window import Window
    from workbench.session import Session


class WelcomePage(QWidget):
    def __init__(self, session: Session, choose_file: Callable[[], None]) -> None:
        super().__init__()
        self.session = session
        logo = QLabel()
        logo.setPixmap(theme.icon("workbench").pixmap(40, 40))
        ways = row(
            button("Open a file…", choose_file, "primary"),
            button("Paste a table", self._paste, help="Cells copied from a spreadsheet or a web page."),
            button("Import with options…", lambda: self._importing().import_file(self, session)),
            None,
        )
        formats = label("Or drop a file here: CSV and other text tables, Excel, ODS, Parquet or JSON Lines.", "faint")
        start = frame(
            column(
                row(logo, label("Workbench", "title", wrap=False), None, spacing=12),
                label("See what is in a table, prepare it, compare models and report on them, without code."),
                frame(column(ways, formats, margin=16, spacing=10), "card"),
                row(button("New here? Follow the tutorial", self._tutorial, "link"), None),
                Recent(session),
                None,
                spacing=16,
            )
        )
        start.setFixedWidth(470)
        samples = Samples(lambda name: self._importing().open_sample(session, name))
        practise = column(label("Or try a sample", "heading"), samples, None, spacing=12)
        practise.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolled(None, row(None, start, practise, None, spacing=56))))
        QShortcut(QKeySequence.StandardKey.Paste, self, self._paste)

    def _tutorial(self) -> None:
        cast("Window", self.window()).show_tutorial()

    def _paste(self) -> None:
        self._importing().paste(self.session)

    def _importing(self) -> ModuleType:
        self.session.moved_on()  # The first use of the session waits for the imports that are under way.
        return import_module("workbench.gui.importing")
