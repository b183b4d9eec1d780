"""A failure or a notice, shown above the page until it is dismissed or the analyst moves on."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QPushButton

from workbench.core.notes import Action
from workbench.gui import faults
from workbench.gui.widgets.notes import action_button
from workbench.gui.widgets.plain import button, clear, label, row
from workbench.jobs.worker import Failure
from workbench.session import Session


class Banner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._offering = session, False
        self.failure: Failure | None = None
        self.text, self._copy, self._actions = label(), button("Copy the details", self._copy_details), row()
        self._body = row((self.text, 1), self._actions)
        self.setLayout(row((self._body, 1), self._copy, button("Dismiss", self.hide), margin=8))
        self.setAccessibleName("Message")
        self.hide()
        session.failed.connect(self.display)
        session.noticed.connect(lambda note: self._show(note.message, note.actions, "info"))
        session.moved_on.connect(lambda: None if self._offering else self.hide())

    def offer(self, message: str, text: str, do: Callable[[], object]) -> None:
        """Unlike the rest, this stays when the analyst moves on."""
        self._show(message, (), "warning")
        self._add(button(text, do, "primary"))
        self._offering = True

    def display(self, failure: Failure) -> None:
        if failure != self.failure or self.isHidden():  # A fault in painting would otherwise repaint for ever.
            self._show(failure.message, failure.actions, "error", failure)
            if failure.details:
                faults.log(failure.details)

    def _show(self, message: str, actions: Sequence[Action], role: str, failure: Failure | None = None) -> None:
        self.failure, self._offering = failure, False
        self.text.setText(message)
        self.setAccessibleDescription(message)
        self._copy.setVisible(bool(failure and failure.details))
        clear(self._actions)
        beneath = len(actions) > 1
        self._body.setDirection(QBoxLayout.Direction.TopToBottom if beneath else QBoxLayout.Direction.LeftToRight)
        for action in actions:
            self._add(action_button(action, self.session.apply))
        if beneath:
            self._actions.addStretch()
        self.setProperty("role", role)
        self.style().polish(self)
        self.show()

    def _add(self, offered: QPushButton) -> None:
        offered.clicked.connect(self.hide)
        self._actions.addWidget(offered)

    def _copy_details(self) -> None:
        QApplication.clipboard().setText(self.failure.details if self.failure else "")
        self.session.told(f"Copied. The details are also in {faults.log_file()}")
