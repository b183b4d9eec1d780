"""What is remembered from one start to the next: preferences, the window's place, folders and recent files."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from workbench.core.files import replacing
from workbench.storage.home import home

T = TypeVar("T")
MOST_RECENT = 10


def recall(name: str, default: T) -> T:
    with suppress(OSError, ValueError):
        value = json.loads(_file(name).read_bytes())
        if isinstance(value, type(default)):
            return value
    return default


def remember(name: str, value: object) -> None:
    """Each setting has a file of its own, so one window cannot undo what another has set."""
    with suppress(OSError):  # A full disk must not stop the work that was only being noted.
        _file(name).parent.mkdir(exist_ok=True)
        with replacing(_file(name), durable=False) as draft:
            draft.write_text(json.dumps(value))


def recent_files() -> list[Path]:
    names: list[object] = recall("recent", [])
    return [Path(name) for name in names if isinstance(name, str)]


def note_recent(path: Path) -> None:
    newest_first = dict.fromkeys([path.absolute(), *recent_files()])
    remember("recent", [str(file) for file in newest_first][:MOST_RECENT])


def _file(name: str) -> Path:
    return home() / "settings" / f"{name}.json"
