"""The list of the report's sections, where the analyst moves and removes them, and writes notes."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from workbench.core.report import Report, Written
from workbench.core.words import count, shorten
from workbench.export.report.outline import Entry
from workbench.gui import theme
from workbench.gui.widgets.plain import button, column, frame, label, row, say, tip

KEY = Qt.ItemDataRole.UserRole
PAUSE = 600  # Milliseconds without typing, after which the text is an edit.


class ReportOutline(QWidget):
    edited = Signal(str, object)  # A label for undo, and the Report.
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.report, self.entries, self.left_out = Report(), dict[str, Entry](), dict[str, str]()
        self._editing: Written | None = None
        self._typed = False  # The fields hold text that is not yet an edit.
        self._pause = QTimer(self, singleShot=True, interval=PAUSE)
        self.title, self.list, self.heading, self.text = QLineEdit(), QListWidget(), QLineEdit(), QPlainTextEdit()
        names = {self.title: "Title", self.list: "Sections", self.heading: "Heading", self.text: "Note"}
        for widget, name in names.items():
            widget.setAccessibleName(name)
        self.heading.setPlaceholderText("Heading, if you want one")
        self.text.setPlaceholderText("Your note")
        self.text.setTabChangesFocus(True)
        self.text.setMaximumHeight(130)
        self.list.setProperty("role", "menu")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._up, self._down = button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))
        self._remove, self._restore = button("Remove", self._remove_chosen), button("", self._restore_all, "link")
        self._tables, self._why = QCheckBox("Print all its tables"), label(role="faint")
        self._note = frame(column(self.heading, self.text, spacing=4))
        add = button("Add a note", self._add_note, help="A note of your own, after the chosen section.")
        titles = column(label("Title", "faint"), self.title, spacing=2)
        sections = column(label("Sections", "faint"), (frame(column(self.list, margin=4), "card"), 1), spacing=2)
        moves = row(self._up, self._down, self._remove, spacing=4)
        self.setLayout(column(titles, (sections, 1), self._why, self._tables, self._note, moves, add, self._restore))
        self.list.currentRowChanged.connect(self._choose)
        self.list.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._dropped))
        self._tables.clicked.connect(self._show_tables)
        self._pause.timeout.connect(self.commit)
        for line in (self.title, self.heading):
            line.textEdited.connect(self._type)
            line.editingFinished.connect(self.commit)
        self.text.textChanged.connect(self._type)
        self.text.installEventFilter(self)

    @property
    def key(self) -> str:
        return item.data(KEY) if (item := self.list.currentItem()) else ""

    def display(self, report: Report, entries: list[Entry], title: str, left_out: dict[str, str]) -> None:
        self.report, self.entries, self.left_out = report, {entry.key: entry for entry in entries}, left_out
        self.title.setPlaceholderText(title)
        if not self._typed and self.title.text() != report.title:
            self.title.setText(report.title)
        with QSignalBlocker(self.list):
            place = list(self.entries).index(self.key) if self.key in self.entries else self.list.currentRow()
            while self.list.count() > len(entries):
                self.list.takeItem(0)
            for number, entry in enumerate(entries):
                item = self.list.item(number) or QListWidgetItem(self.list)
                name = f"Note: {entry.heading or entry.note.text}".strip(": ") if entry.note else entry.heading
                item.setText(shorten(name, 60) + (" (left out)" if entry.key in left_out else ""))
                item.setToolTip(tip(left_out.get(entry.key, "")))
                item.setData(Qt.ItemDataRole.ForegroundRole, theme.colour("faint") if entry.key in left_out else None)
                item.setData(KEY, entry.key)
            self.list.setCurrentRow(min(max(place, 0), len(entries) - 1))
        self._restore.setText(f"Restore {count(len(report.removed), 'removed section')}")
        self._restore.setVisible(bool(report.removed))
        self._show_chosen()

    def commit(self) -> None:
        """Make what was typed an edit."""
        if self._typed:
            self._typed = False
            report = self.report.but(title=self.title.text())
            if self._editing and any(note.id == self._editing.id for note in report.notes):
                report = report.noting(self._editing.but(heading=self.heading.text(), text=self.text.toPlainText()))
            self.edited.emit("Write in the report", report)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:  # Saving takes the focus away, to catch the last words.
            self.commit()
        return False

    def _type(self) -> None:
        self._typed = True
        self._pause.start()

    def _choose(self) -> None:
        self.commit()
        self._show_chosen()
        self.chosen.emit(self.key)

    def _show_chosen(self) -> None:
        entry, place = self.entries.get(self.key), self.list.currentRow()
        self._up.setEnabled(place > 0)
        self._down.setEnabled(place < self.list.count() - 1)
        self._remove.setEnabled(entry is not None)
        self._tables.setVisible(bool(entry and entry.view) and self.key not in self.left_out)
        self._tables.setChecked(self.key in self.report.with_tables)
        say(self._why, self.left_out.get(self.key, ""))
        self._note.setVisible(bool(entry and entry.note))
        if not self._typed:
            self._editing = note = entry.note if entry else None
            if note and (note.heading, note.text) != (self.heading.text(), self.text.toPlainText()):
                with QSignalBlocker(self.text):
                    self.heading.setText(note.heading)
                    self.text.setPlainText(note.text)

    def _edit(self, label: str, change: Callable[[Report], Report]) -> None:
        self.commit()
        self.edited.emit(label, change(self.report))

    def _keys(self) -> list[str]:
        return [self.list.item(number).data(KEY) for number in range(self.list.count())]

    def _dropped(self) -> None:
        self._reorder(self._keys())

    def _move(self, by: int) -> None:
        keys, place = self._keys(), self.list.currentRow()
        keys.insert(place + by, keys.pop(place))
        self._reorder(keys)

    def _reorder(self, keys: list[str]) -> None:
        self._edit("Move a section of the report", lambda report: report.but(order=tuple(keys)))
        self.chosen.emit(self.key)

    def _remove_chosen(self) -> None:
        self._edit("Remove a section of the report", lambda report: report.without(self.key))

    def _restore_all(self) -> None:
        self._edit("Restore the report's sections", lambda report: report.but(removed=()))

    def _show_tables(self, shown: bool) -> None:
        self._edit("Change the report's tables", lambda report: report.showing_tables(self.key, shown))

    def _add_note(self) -> None:
        note, keys, place = Written(), self._keys(), self.list.currentRow() + 1
        keys.insert(place, note.id)
        self._edit("Add a note to the report", lambda report: report.noting(note).but(order=tuple(keys)))
        self.list.setCurrentRow(place)
        self.text.setFocus()
