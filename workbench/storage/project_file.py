"""The .wbench file: a zip of the project's JSON and of its files from the store."""

import json
import shutil
import zipfile
from pathlib import Path

from pydantic import ValidationError

from workbench.core import catalogues  # noqa: F401  Registers every kind that a project may name.
from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.project import Project
from workbench.core.spec import decode, encode
from workbench.core.store import Store
from workbench.core.versions import versions

SUFFIX = ".wbench"
FORMAT = 1


def save_project(project: Project, store: Store, path: Path) -> None:
    owners = tuple(project.owners())
    files = [file for file in store.root.glob("*/*") if file.name.startswith(owners)]
    contents = {"format": FORMAT, "versions": versions(), "project": encode(project)}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr("project.json", json.dumps(contents, ensure_ascii=False))
        for file in files:
            if file.parent.name == "kept" or file.suffix != ".arrow":
                archive.write(file, f"{file.parent.name}/{file.name}")


def load_project(path: Path, store: Store) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            contents = json.loads(archive.read("project.json"))
            if contents["format"] > FORMAT:
                raise Refusal(f"“{path.name}” was saved by a newer Workbench. Update Workbench to open it.")
            for member in archive.namelist():
                folder, _, name = member.partition("/")
                if name:
                    place = store.kept(name) if folder == "kept" else store.cached(name)
                    with archive.open(member) as packed, replacing(place, False) as draft, draft.open("wb") as file:
                        shutil.copyfileobj(packed, file, 2**20)
            return decode(contents["project"])
    except (zipfile.BadZipFile, KeyError, json.JSONDecodeError, ValidationError) as error:
        raise Refusal(f"“{path.name}” is damaged, or is not a Workbench project. Open another copy of it.") from error
