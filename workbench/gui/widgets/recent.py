"""Work to go back to, on the welcome page."""

from PySide6.QtWidgets import QWidget

from workbench.session import Session


class Recent(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
