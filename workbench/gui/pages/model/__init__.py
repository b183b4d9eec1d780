"""Choose a target, compare and tune models, and read the leaderboard."""

from functools import cached_property

from PySide6.QtCore import QTimer

from workbench.gui.page import Page
from workbench.gui.pages.model.controls import Controls
from workbench.gui.pages.model.results import Results
from workbench.gui.widgets.plain import options_panel, row
from workbench.gui.widgets.view_pane import ViewPane
from workbench.session import Session


class ModelPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.controls = Controls(session)
        self._parts = row(options_panel((self.controls, 1)), spacing=12)
        self.setLayout(self._parts)
        QTimer.singleShot(20, self, lambda: self.results)  # Built with the rest, it would make a stall.

    @cached_property
    def results(self) -> Results:
        self._parts.insertWidget(0, results := Results(self.session), 1)
        self.controls.searching.connect(results.follow_trials)
        return results

    @property
    def pane(self) -> ViewPane:
        return self.results.pane

    def refresh(self) -> None:
        self.results.refresh()
        self.controls.refresh()
