"""About: the versions that results rest on, and where the log is."""

import PySide6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.versions import versions
from workbench.gui import faults, theme
from workbench.gui.dialogs import Dialog
from workbench.gui.widgets.plain import button, column, label, row


def show_about(parent: QWidget) -> None:
    dialog, logo = Dialog(parent, "About Workbench"), label(wrap=False)
    logo.setPixmap(theme.icon("workbench").pixmap(48))
    used = {**versions(), "PySide6": PySide6.__version__}
    text = "\n".join(f"{name} {version}" for name, version in used.items())
    head = row(logo, (label(f"Workbench {used.pop('Workbench')}", "title", wrap=False), 1), spacing=14)
    listed = row(label("\n".join(used), "faint", wrap=False), (label("\n".join(used.values())), 1), spacing=24)
    log = label(f"Unexpected errors are logged in {faults.log_file()}", "faint")
    log.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    copy = button("Copy the versions", lambda: QApplication.clipboard().setText(text))
    buttons = row(copy, None, button("Close", dialog.accept, "primary"))
    words = label("Explore a table, compare models and report on them, by pointing and clicking.")
    dialog.setLayout(column(head, words, listed, log, buttons, margin=18, spacing=14))
    dialog.setMinimumWidth(440)
    dialog.open()
