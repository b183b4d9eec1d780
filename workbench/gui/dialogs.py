"""Asking for a file. Tests answer these two in place of the system's dialogs."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def ask_to_open(parent: QWidget, title: str, formats: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", formats)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, stem: str, formats: str) -> Path | None:
    """`formats` is like "CSV (*.csv);;Parquet (*.parquet)". A name typed with no ending gets the chosen format's."""
    dialog = QFileDialog(parent, title, stem, formats)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def use(chosen: str) -> None:
        dialog.setDefaultSuffix(chosen.rpartition("*.")[2].rstrip(")"))

    use(formats.split(";;")[0])
    dialog.filterSelected.connect(use)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
