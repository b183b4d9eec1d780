"""The .wbench file: a zip of the project's JSON and of its files from the store. See docs/project-format.md.

A file may come from anyone. Nothing in it is run, and no name in it chooses where anything is read or written.
"""

import errno
import filecmp
import json
import os
import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.intake.source import Source
from workbench.core.lazy import pa
from workbench.core.project import Project
from workbench.core.spec import KINDS, TAG, decode, encode, new_id
from workbench.core.store import Store, read_arrow
from workbench.core.versions import versions
from workbench.storage.drafts import remove_drafts
from workbench.storage.settings import recall, remember

SUFFIX = ".wbench"
FORMAT = 1
CONTENTS = "project.json"
MOST_JSON = 256 * 2**20
CHUNK = 2**20
OWNER = re.compile(r"[0-9A-Za-z]{8,64}")
MEMBER = re.compile(r"(kept|cache)/\w[\w.-]{0,200}")
OWN_FILES, MOST_OWN_FILES = "own_files", 1000
STALE_DRAFT = 600  # Seconds after which a half-written file is not another window's save.


def contents_of(project: Project, **more: Any) -> list[str]:
    """JSON, in pieces. Every run repeats its source, which would hold up the window if each were written anew."""
    mark, sources = new_id(), project.sources()
    stand_ins = {id(source): f"{mark}{place}" for place, source in enumerate(sources)}
    text = json.dumps({**more, "format": FORMAT, "project": encode(project, stand_ins)})
    pieces = re.split(rf'"{mark}(\d+)"', text)
    pieces[1::2] = [sources[int(place)].packed for place in pieces[1::2]]
    return pieces


def project_in(contents: dict[str, Any], own: bool = False) -> Project:
    from workbench.core import catalogues  # noqa: F401  Registers every kind that a project may name.

    if not own:
        _forget_strange_files(contents)
    project = decode(contents["project"])
    if not isinstance(project, Project) or not all(map(OWNER.fullmatch, project.owners())):
        raise ValueError("not a project")
    return project


def save_project(project: Project, store: Store, path: Path) -> None:
    """Whatever goes wrong, `path` is either as it was or the whole new project."""
    path = Path(os.path.realpath(path))  # A link stays a link.
    if path.exists() and not os.access(path, os.W_OK):  # Renaming over it would succeed.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if _absent_sources(project, store.root):
        raise Refusal("The project's working copy of its data was deleted, so nothing was saved. Open the data again.")
    contents = "".join(contents_of(project, versions=versions()))
    _note_own_files(encode(project, dict.fromkeys(map(id, project.sources()))))
    remove_drafts(path, until=time.time() - STALE_DRAFT)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        if path.exists():
            with suppress(OSError):  # Not every disk has permissions.
                shutil.copymode(path, draft)
        archive.writestr(CONTENTS, contents, zipfile.ZIP_DEFLATED, 1)
        for file in _saved_files(project, store):
            evicted = (FileNotFoundError,) if file.parent.name == "cache" else ()
            member = f"{file.parent.name}/{file.name}"
            with suppress(*evicted), file.open("rb") as stored, archive.open(member, "w", force_zip64=True) as packed:
                shutil.copyfileobj(stored, packed, CHUNK)


def load_project(path: Path, store: Store) -> Project:
    """The store is changed only once the whole file has proved sound."""
    with _opened(path) as archive, tempfile.TemporaryDirectory(prefix=".", dir=store.root) as folder:
        project = project_in(_contents(archive, path))
        staged, owners = Store(Path(folder)), tuple(project.owners())
        members = [member for member in archive.infolist() if member.filename != CONTENTS and not member.is_dir()]
        if not all(MEMBER.fullmatch(member.filename) for member in members):
            raise ValueError("a member has a name that no project gives it")
        members = [member for member in members if member.filename.partition("/")[2].startswith(owners)]
        if sum(member.file_size for member in members) > shutil.disk_usage(folder).free:
            raise Refusal(f"There is not enough free space in “{store.root.parent}” to open “{path.name}”.")
        for member in members:
            _unpack(archive, member, staged.root / member.filename)
        if _absent_sources(project, staged.root):
            raise ValueError("a table has no data")
        for file in list(staged.root.glob("*/*")):
            place = store.root / file.relative_to(staged.root)
            if not (place.exists() and filecmp.cmp(file, place, shallow=False)):  # Windows keeps a mapped file.
                file.replace(place)
        return project


def source_paths(path: Path) -> list[str]:
    """Where a saved project's tables were read from."""
    with _opened(path) as archive:
        specs = _specs_in(_contents(archive, path))
        return [str(spec["path"]) for spec in specs if spec[TAG] == Source.kind]


def is_among(path: Path, sources: list[str]) -> bool:
    """Whether writing `path` would replace one of these files. Their names are compared, and never looked up."""
    return path.exists() and os.path.realpath(path).casefold() in map(str.casefold, sources)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    damaged = Refusal(f"“{path.name}” is damaged, or is not a Workbench project. Open another copy of it.")
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield archive
        except OSError as error:
            if error.errno in (None, errno.EINVAL):  # The file's own offsets lead nowhere.
                raise damaged from error
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError, ValueError) as error:
            raise damaged from error


def _contents(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        raise ValueError("packed in a way that no project is")
    if archive.getinfo(CONTENTS).file_size > MOST_JSON:
        raise ValueError("too large")
    with archive.open(CONTENTS) as packed:
        contents = json.loads(packed.read(MOST_JSON))
    if contents["format"] > FORMAT:
        raise Refusal(f"“{path.name}” was saved by a newer Workbench. Update Workbench to open it.")
    return contents


def _specs_in(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict) and TAG in data:
        yield data
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        if isinstance(part, dict | list):
            yield from _specs_in(part)


def _file_options(contents: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each stored spec that has an option naming a file, with that option's key."""
    specs = [spec for spec in _specs_in(contents) if spec[TAG] in KINDS]
    hints = {kind: KINDS[kind].hints() for kind in {spec[TAG] for spec in specs}}
    for spec in specs:
        for key in list(spec):
            if (hint := hints[spec[TAG]].get(key.removeprefix("@"))) and hint.editor == "file":  # As `decode` reads it.
                yield spec, key


def _forget_strange_files(contents: dict[str, Any]) -> None:
    """A view reads the file that it names as soon as it is shown. Only the ones that this user chose may stay."""
    own: list[str] = recall(OWN_FILES, [])
    for spec, key in _file_options(contents):
        if spec[key] not in own:
            del spec[key]


def _note_own_files(contents: dict[str, Any]) -> None:
    if named := [spec[key] for spec, key in _file_options(contents) if spec[key]]:
        remember(OWN_FILES, list(dict.fromkeys([*named, *recall(OWN_FILES, named)]))[:MOST_OWN_FILES])


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, place: Path) -> None:
    with archive.open(member) as packed, place.open("wb") as file:
        shutil.copyfileobj(packed, file, CHUNK)
    if place.suffix == ".arrow":  # The window maps it, and trusts its offsets.
        try:
            read_arrow(place).validate(full=True)
        except pa.ArrowException as error:
            raise ValueError("not a table") from error


def _saved_files(project: Project, store: Store) -> list[Path]:
    """Of the cached tables, only those that the project shows: with them, reopening replays no step."""
    shown = {f"{table.key}.arrow" for table in project.tables}
    files = store.files_of(project.owners())
    return [file for file in files if file.parent.name == "kept" or file.suffix != ".arrow" or file.name in shown]


def _absent_sources(project: Project, root: Path) -> bool:
    return not all((root / "kept" / f"{source.id}.arrow").exists() for source in project.sources())
