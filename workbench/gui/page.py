"""What all pages share."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.session import Session


class Page(QWidget):
    """Follows the session while it is showing, and catches up when it is shown again."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self._catch_up)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self.session.project.table:
            self.refresh()

    def refresh(self) -> None:
        """Show the project as it is now. There is a current table, though its state may not be computed yet."""
        raise NotImplementedError
