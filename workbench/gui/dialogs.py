"""Asking for a file, or for a decision. Tests answer the first two in place of the system's dialogs."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from workbench.gui.widgets.plain import button, column, label, row
from workbench.storage.settings import recall, remember

if TYPE_CHECKING:
    from workbench.session import Question


class Dialog(QDialog):
    """Shown with `open` or `show`, so that jobs go on behind it, and deleted when it is closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def ask_to_open(parent: QWidget, title: str, formats: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, recall("open_folder", ""), formats)
    return _chosen(name, "open_folder")


def ask_to_save(parent: QWidget, title: str, stem: str, formats: str) -> Path | None:
    """`formats` is like "CSV (*.csv);;Parquet (*.parquet)". A name typed with no ending gets the chosen format's."""
    dialog = QFileDialog(parent, title, recall("save_folder", "") or recall("open_folder", ""), formats)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def use(chosen: str) -> None:
        dialog.setDefaultSuffix(chosen.rpartition("*.")[2].rstrip(")"))

    use(formats.split(";;")[0])
    name = re.sub(r'[\\/:*?"<>|\s]+', " ", stem).strip()  # It is the analyst's text, and must not name a folder.
    dialog.selectFile(f"{name}.{dialog.defaultSuffix()}")
    dialog.filterSelected.connect(use)
    name = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _chosen(name, "save_folder")


def ask(parent: QWidget, question: Question) -> None:
    def answer(then: Callable[[], object]) -> None:
        dialog.accept()
        then()

    dialog = Dialog(parent, "Workbench")
    dialog.setObjectName("question")
    dialog.setMinimumWidth(440)
    answers = {**question.answers, "Cancel": lambda: None}
    buttons = {
        text: button(text, partial(answer, then), "primary" if text == question.default else "")
        for text, then in answers.items()
    }
    words = column(label(question.text, "heading"), label(question.detail))
    dialog.setLayout(column(words, row(None, *buttons.values()), margin=18, spacing=18))
    for each in buttons.values():
        each.setAutoDefault(True)
    buttons[question.default].setFocus()
    dialog.open()


def _chosen(name: str, setting: str) -> Path | None:
    if name:
        remember(setting, str(Path(name).parent))
    return Path(name) if name else None
