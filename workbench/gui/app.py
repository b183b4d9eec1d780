"""Starting the window."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui import theme
from workbench.gui.window import Window


def run_window(files: list[str]) -> int:
    app = QApplication(["Workbench"])
    app.setApplicationName("Workbench")
    theme.apply("system")
    window = Window()
    window.show()
    QTimer.singleShot(0, window.session.pool.warm_up)
    for file in files:
        window.open(Path(file))
    return app.exec()
