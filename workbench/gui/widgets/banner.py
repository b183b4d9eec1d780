"""A failure, shown above the page until it is dismissed."""

from PySide6.QtWidgets import QApplication, QFrame

from workbench.gui.widgets.plain import button, label, row
from workbench.jobs.worker import Failure


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.failure: Failure | None = None
        self.text, self._copy = label(), button("Copy the details", self._copy_details)
        self.setProperty("role", "error")
        self.setLayout(row((self.text, 1), self._copy, button("Dismiss", self.hide), margin=8))
        self.hide()

    def display(self, failure: Failure) -> None:
        self.failure = failure
        self.text.setText(failure.message)
        self._copy.setVisible(bool(failure.details))
        self.show()

    def _copy_details(self) -> None:
        QApplication.clipboard().setText(self.failure.details if self.failure else "")
