"""A window's own folder: its store, and the autosaved project that outlives a crash.

The window holds a lock on it, which the system lets go however the process ends. So a folder that can be locked
was left by a crash, and two windows never take each other's work.
"""

from __future__ import annotations

import json
import os
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Event

from filelock import FileLock, Timeout

from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.project import Project
from workbench.core.spec import new_id
from workbench.core.store import Store
from workbench.core.words import shorten
from workbench.storage.home import home
from workbench.storage.origin import Origin
from workbench.storage.project_file import FORMAT, contents_of, project_in

AUTOSAVE = "autosave.json"
AFTER_PAINTING = 0.15  # Seconds.
CATCH_UP = 0.05  # Seconds that an edit waits for the one before it to be written.


class Sitting:
    def __init__(self, failed: Callable[[BaseException], None]) -> None:
        """`failed` is called, on another thread, when an autosave could not be written."""
        self.folder = _sittings() / new_id()
        self._lock = _lock_of(self.folder)
        self._lock.acquire()
        self.store = Store(self.folder)
        self._failed, self._newest, self._closed = failed, 0, False
        self._writer, self._sweeper = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._written: list[Future[None]] = []
        self._flushed: set[Path] = set()
        self._hurry = Event()

    def autosave(self, project: Project | None, origin: Origin | None, replaces: Abandoned | None = None) -> None:
        """Write the project in the background; None says that nothing is unsaved."""
        self._newest += 1
        if not self._closed:
            self._written = [self._writer.submit(self._write, self._newest, project, origin, replaces)]

    def hold_autosave(self) -> None:
        """Let the window paint a new page or view first. On a wide table, the writing would hold it up."""
        if not self._closed:
            self._hurry.set()
            self._hurry = Event()
            self._writer.submit(self._hurry.wait, AFTER_PAINTING)

    def catch_up(self) -> None:
        """However fast edits come, a crash then loses only the last."""
        self._hurry.set()
        wait(self._written, CATCH_UP)

    def later(self, work: Callable[[], object]) -> None:
        """Do slow housekeeping where it holds up neither the window nor an autosave."""
        if not self._closed:
            self._sweeper.submit(work)

    def close(self) -> None:
        self._newest, self._closed = self._newest + 1, True
        self._hurry.set()
        self._writer.shutdown()
        self._sweeper.shutdown()
        _remove(self.folder, self._lock)

    def _write(self, number: int, project: Project | None, origin: Origin | None, replaces: Abandoned | None) -> None:
        if number != self._newest and not replaces:
            return
        try:
            if project is None:
                (self.folder / AUTOSAVE).unlink(missing_ok=True)
                return
            name = origin.path.name if origin else project.table.name if project.table else ""
            contents = contents_of(project, name=name, origin=origin and [str(origin.path), *origin.stamp])
            with replacing(self.folder / AUTOSAVE, durable=False) as draft, draft.open("w") as file:
                file.writelines(contents)
        except Exception as error:
            self._failed(error)
            return
        self._sweeper.submit(self._flush, number)
        if replaces:
            replaces.discard()

    def _flush(self, number: int) -> None:
        """What is written already outlives the process. This makes it outlive a power cut."""
        if number == self._newest:
            kept = set((self.folder / "kept").glob("[!.]*"))
            for path in (*(kept - self._flushed), self.folder / AUTOSAVE):
                with suppress(OSError), path.open("rb+") as file:
                    os.fsync(file.fileno())
            self._flushed = kept


class Abandoned:
    """Unsaved work whose window ended without closing."""

    def __init__(self, folder: Path) -> None:
        contents = json.loads((folder / AUTOSAVE).read_bytes())
        self.folder, self.name, self.format = folder, str(contents["name"]), int(contents["format"])
        self.when = datetime.fromtimestamp((folder / AUTOSAVE).stat().st_mtime)
        self._lock = _lock_of(folder)

    @property
    def offer(self) -> str:
        return f"Workbench ended with unsaved work on “{shorten(self.name, 40)}”, from {self.when:%Y-%m-%d %H:%M}."

    def claim(self) -> bool:
        """Take it, unless another window has."""
        with suppress(Timeout):
            self._lock.acquire(CATCH_UP)
            if (self.folder / AUTOSAVE).exists():
                return True
            self.release()
        return False

    def release(self) -> None:
        self._lock.release(force=True)

    def discard(self) -> None:
        if self.claim():
            (self.folder / AUTOSAVE).unlink()
            threading.Thread(target=_remove, args=(self.folder, self._lock)).start()


def abandoned() -> list[Abandoned]:
    """The newest first. Folders that a crash left with nothing unsaved in them are removed."""
    found = []
    for folder in filter(Path.is_dir, _sittings().iterdir()):
        lock = _lock_of(folder)
        with suppress(OSError):  # Timeout is one: the folder's window is open.
            lock.acquire(blocking=False)
            try:
                found.append(Abandoned(folder))
            except (FileNotFoundError, LookupError, TypeError, ValueError):
                threading.Thread(target=_remove, args=(folder, lock)).start()
            else:
                lock.release()
    return sorted((work for work in found if work.format <= FORMAT), key=lambda work: work.when, reverse=True)


def restore(folder: Path, store: Store) -> tuple[Project, Origin | None]:
    """Bring abandoned work into a store. Its own folder stays whole, in case this is cut short too."""
    contents = json.loads((folder / AUTOSAVE).read_bytes())
    try:
        project = project_in(contents, own=True)
    except ValueError as error:
        raise Refusal(f"The unsaved work on “{contents['name']}” is damaged, and cannot be recovered.") from error
    for file in Store(folder).files_of(project.owners()):
        if not (place := store.root / file.relative_to(folder)).exists():
            try:
                os.link(file, place)
            except OSError:  # Not every disk has links.
                with replacing(place, durable=False) as draft:
                    shutil.copyfile(file, draft)
    origin = contents["origin"]
    return project, origin and Origin(Path(origin[0]), tuple(origin[1:]))


def _sittings() -> Path:
    (folder := home() / "sittings").mkdir(mode=0o700, exist_ok=True)
    return folder


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), thread_local=False)


def _remove(folder: Path, lock: FileLock) -> None:
    with suppress(OSError):
        (folder / AUTOSAVE).unlink()  # First, so that half a folder is never offered back.
    shutil.rmtree(folder, ignore_errors=True)
    lock.release(force=True)
    with suppress(OSError):
        Path(lock.lock_file).unlink()
