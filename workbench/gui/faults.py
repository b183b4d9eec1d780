"""Errors that are the program's own: each goes to a log, and to the window as a short message."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import strftime

from workbench import __version__
from workbench.storage.home import home

MOST_LOGGED = 2**20


def log_file() -> Path:
    return home() / "errors.log"


def log(details: str) -> None:
    with suppress(OSError):
        if log_file().exists() and log_file().stat().st_size > MOST_LOGGED:
            log_file().replace(log_file().with_suffix(".old.log"))
        with log_file().open("a", encoding="utf-8", errors="backslashreplace") as file:
            print(f"{strftime('%Y-%m-%d %H:%M:%S')} Workbench {__version__} on {sys.platform}\n{details}", file=file)


def watch(report: Callable[[BaseException], None]) -> None:
    """Hand over whatever no one catches in this process, on any thread."""
    sys.excepthook = lambda _kind, error, _trace: report(error)
    threading.excepthook = lambda caught: report(caught.exc_value or caught.exc_type())
