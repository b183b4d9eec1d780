"""Warnings, each with the buttons that mend it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.core.notes import Action, Note
from workbench.core.spec import Spec
from workbench.core.words import count
from workbench.gui.widgets.plain import button, clear, column, frame, label, row, scrolled

FOLDED = 2


def action_button(action: Action, apply: Callable[[Spec], None]) -> QPushButton:
    return button(action.text, lambda: apply(action.change))


class Notes(QWidget):
    def __init__(self, apply: Callable[[Spec], None]) -> None:
        super().__init__()
        self.notes: Sequence[Note] = ()
        self._apply, self._list = apply, column(spacing=4)
        self._more = button("", self._fill, "link")
        self._more.setCheckable(True)
        self.setLayout(column(self._list, self._more, spacing=0))
        self.hide()

    def display(self, notes: Sequence[Note]) -> None:
        if list(notes) != list(self.notes):
            self.notes = notes
            self._fill()

    def _fill(self) -> None:
        clear(self._list)
        unfolded = self._more.isChecked() and len(self.notes) > FOLDED
        cards = [self._card(note) for note in self.notes[: 40 if unfolded else FOLDED]]
        if unfolded:
            area = scrolled(column(*cards, spacing=4))
            area.setFixedHeight(min(230, 48 * len(cards)))
            self._list.addWidget(area)
        else:
            for card in cards:
                self._list.addWidget(card)
        self._more.setText("Show fewer" if unfolded else f"Show {count(len(self.notes) - FOLDED, 'more warning')}")
        self._more.setVisible(len(self.notes) > FOLDED)
        self.setVisible(bool(self.notes))

    def _card(self, note: Note) -> QWidget:
        buttons = [action_button(action, self._apply) for action in note.actions]
        if len(buttons) > 1:
            return frame(column(label(note.message), row(*buttons, None), margin=6, spacing=4), "warning")
        return frame(row((label(note.message), 1), *buttons, margin=6), "warning")
