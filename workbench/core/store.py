"""A private folder that the window and its workers share, and whose results go into the project file.

A file's name starts with the key of its owner: a source, a table or a run. What cannot be computed again is kept;
the rest is a cache of bounded size. Nothing here is a pickle.
"""

from __future__ import annotations

import io
import os
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.core.files import replacing
from workbench.core.frames import to_arrow, to_frame
from workbench.core.lazy import np, pa, pd
from workbench.core.spec import from_json, new_id, to_json

Bundle = dict[str, Any]  # Frames, arrays of numbers, specs and JSON values, under names chosen by the code.


@dataclass(frozen=True)
class Store:
    root: Path
    cache_bytes: int = 4 * 2**30  # Unless WORKBENCH_CACHE_BYTES says otherwise.

    def __post_init__(self) -> None:
        for folder in (self.root, self.root / "kept", self.root / "cache"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def kept(self, name: str) -> Path:
        return self.root / "kept" / Path(name).name

    def cached(self, name: str) -> Path:
        path = self.root / "cache" / Path(name).name
        with suppress(OSError):
            os.utime(path)  # Being asked for is what keeps an entry from eviction.
        return path

    def files_of(self, owners: Iterable[str]) -> list[Path]:
        starts = tuple(owners)
        folders = (self.root / "kept", self.root / "cache")
        return [path for folder in folders for path in sorted(folder.iterdir()) if path.name.startswith(starts)]

    def set_aside(self, owners: Iterable[str]) -> list[Path]:
        """Hide these owners' files, and return them with all that is half written. Deleting is what takes time.

        Only for when no worker is writing.
        """
        for path in self.files_of(owners):
            with suppress(OSError):
                path.replace(path.with_name(f".{new_id()}"))
        return [path for folder in ("kept", "cache") for path in (self.root / folder).glob(".*")]

    def trim(self) -> None:
        """Drop the entries that were used longest ago. The newest always stays."""
        with suppress(OSError):  # Another worker may be trimming too, and Windows will not remove a mapped file.
            entries = [(path.stat(), path) for path in (self.root / "cache").glob("[!.]*")]
            used, most = 0, int(os.environ.get("WORKBENCH_CACHE_BYTES") or self.cache_bytes)
            for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if used and used + stat.st_size > most:
                    with suppress(OSError):
                        path.unlink()
                else:
                    used += stat.st_size


def write_arrow(table: pa.Table, path: Path) -> None:
    with replacing(path, durable=False) as draft, draft.open("wb") as file:
        _write_arrow(table, file)


def _write_arrow(table: pa.Table, file: Any) -> None:
    with pa.ipc.new_file(file, table.schema, options=pa.ipc.IpcWriteOptions(unify_dictionaries=True)) as writer:
        writer.write_table(table)


def read_arrow(path: Path) -> pa.Table:
    """Map the file: only the pages that are looked at are read, and every process shares them."""
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def write_bundle(bundle: Bundle, path: Path) -> None:
    with replacing(path, durable=False) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, value in bundle.items():
            buffer = io.BytesIO()
            if isinstance(value, np.ndarray):
                np.save(buffer, value, allow_pickle=False)
                archive.writestr(f"{name}.npy", buffer.getbuffer())
            elif isinstance(value, pd.DataFrame):
                _write_arrow(to_arrow(value), buffer)
                archive.writestr(f"{name}.arrow", buffer.getbuffer())
            else:
                archive.writestr(f"{name}.json", to_json(value.item() if isinstance(value, np.generic) else value))


def read_bundle(path: Path) -> Bundle:
    readers = {
        "npy": lambda data: np.load(io.BytesIO(data), allow_pickle=False),
        "arrow": lambda data: to_frame(pa.ipc.open_file(data).read_all()),
        "json": from_json,
    }
    with zipfile.ZipFile(path) as archive:
        members = (member.rpartition(".") for member in archive.namelist())
        return {name: readers[form](archive.read(f"{name}.{form}")) for name, _, form in members}
