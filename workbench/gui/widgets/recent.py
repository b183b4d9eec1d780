"""Work to go back to, on the welcome page. It is first painted before the session exists."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.core.words import shorten
from workbench.gui.widgets.plain import button, clear, column, frame, label, row
from workbench.storage.settings import recent_files

if TYPE_CHECKING:
    from workbench.session import Session
    from workbench.storage.sitting import Abandoned

MOST_FILES, MOST_OFFERS = 5, 2  # The File menu lists the rest.


class Recent(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._offering = session, False
        self._offers, self._files = column(spacing=6), column(spacing=0)
        self.setLayout(column(self._offers, self._files))

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._files)
        if paths := recent_files()[:MOST_FILES]:
            self._files.addWidget(label("Recent", "strong"))
        for path in paths:
            folder = label(role="faint", wrap=False)
            folder.setText(self.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideMiddle, 220))
            link = button(shorten(path.name, 36), partial(self._open, path), "link", help=str(path))
            self._files.addWidget(frame(row(link, folder, None)))
        if self._offering:
            self.offer_recovery()

    def offer_recovery(self) -> None:
        from workbench.storage.sitting import abandoned

        self._offering = True
        clear(self._offers)
        for work in abandoned()[:MOST_OFFERS]:
            recover = button("Recover", partial(self.session.keeper.recover, work), "primary")
            discard = button("Discard…", partial(self._discard, work))
            self._offers.addWidget(frame(row((label(work.offer), 1), recover, discard, margin=10), "warning"))

    def _open(self, path: Path) -> None:
        self.session.open(path)

    def _discard(self, work: Abandoned) -> None:
        from workbench.session import Question

        def discard() -> None:
            work.discard()
            self.offer_recovery()

        text = f"Discard the unsaved work on “{work.name}”?"
        self.session.asked(Question(text, "It cannot be brought back.", {"Discard it": discard}))
