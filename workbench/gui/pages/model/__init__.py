"""Choose a target, compare and tune models, and read the leaderboard."""

from workbench.gui.page import Page
from workbench.gui.pages.model.controls import Controls
from workbench.gui.pages.model.results import Results
from workbench.gui.widgets.plain import options_panel, row
from workbench.session import Session


class ModelPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.results, self.controls = Results(session), Controls(session)
        self.pane = self.results.pane
        self.controls.searching.connect(self.results.follow_trials)
        self.setLayout(row((self.results, 1), options_panel((self.controls, 1)), spacing=12))

    def refresh(self) -> None:
        self.results.refresh()
        self.controls.refresh()
