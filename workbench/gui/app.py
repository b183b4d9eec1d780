"""Starting the window: paint it first, then load the rest while the analyst is choosing a file."""

import gc
import importlib
import pkgutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui import faults, theme
from workbench.gui.window import PAGES, Window
from workbench.jobs.warming import load
from workbench.storage.settings import recall

FIRST_PAINT = 200  # Milliseconds after which a window that is not painted, as a hidden one is not, loads anyway.


def run_window(files: list[str]) -> int:
    sys.setswitchinterval(0.0003)  # Each of a repaint's many calls into Python waits this long for a busy thread.
    app = QApplication(["Workbench"])
    app.setApplicationName("Workbench")
    preferences: dict[str, str] = recall("preferences", {})
    theme.apply(preferences.get("theme", "system"))
    window = Window(bare=True)
    faults.watch(window.report)
    window.show()
    steps, clock = _uncollected(_loading(window, files)), QTimer(window, singleShot=True)

    def advance() -> None:
        window.painted = lambda: None
        if (pause := next(steps, None)) is not None:
            clock.start(pause)

    window.painted = lambda: clock.start(0)
    clock.timeout.connect(advance)
    clock.start(FIRST_PAINT)
    return app.exec()


def _loading(window: Window, files: list[str]) -> Iterator[int]:
    """Short pieces of work, each followed by the milliseconds for which the event loop then runs."""
    # The first project that is made builds the validators of all that it can hold.
    yield from _in_background(window, "workbench.session", "workbench.core.project:Project")
    yield from _modules_of("workbench.gui.widgets")
    for module in ("desk", "files", "menus"):
        importlib.import_module(f"workbench.gui.{module}")
        yield 0
    for name in PAGES:
        theme.icon(name.lower())
    theme.add_fonts()
    yield 0
    window.furnish()
    yield 0
    if window.closed:
        return
    window.session.pool.warm_up()
    for file in files:
        window.open(Path(file))
    if files:  # The welcome page, which would offer it, is passed over.
        window.files.offer_recovery(window.banner)
    yield from _in_background(window, "numpy", "pyarrow", "pyarrow.compute", "psutil")
    yield from _modules_of("workbench.gui.editors")
    yield from _modules_of("workbench.gui.pages")
    for name in PAGES:
        window.page(name)
        yield 40  # Some build their larger half a little later.


def _uncollected(steps: Iterator[int]) -> Iterator[int]:
    """Collecting garbage while the modules load would stall the window, and find little."""
    gc.disable()
    try:
        yield from steps
    finally:
        gc.freeze()  # Or every full collection would stall the window to walk all of this again.
        gc.enable()


def _in_background(window: Window, *names: str) -> Iterator[int]:
    """For what knows no Qt."""
    thread = threading.Thread(target=lambda: list(map(load, names)))
    window.loading = thread
    thread.start()
    while thread.is_alive():
        yield 10


def _modules_of(package: str) -> Iterator[int]:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
        yield 0
