"""No command writes over a file that it reads, or that its project was read from."""

from argparse import Namespace
from itertools import combinations
from pathlib import Path

from workbench.core.errors import Refusal

INPUTS = ("file", "data", "project")


def refuse_overwriting(options: Namespace) -> None:
    """Every other path that a command takes is one that it writes."""
    paths = {name: path for name, path in vars(options).items() if isinstance(path, Path)}
    outputs = {name: path for name, path in paths.items() if name not in INPUTS}
    for first, second in combinations(outputs.values(), 2):
        if first.resolve() == second.resolve():
            raise Refusal(f"Two outputs are both called “{first}”. Give each a name of its own.")
    for name, path in outputs.items():
        if path.exists():
            read = [paths[its] for its in INPUTS if its in paths and (its, name) != ("project", "save")]
            if any(file.exists() and path.samefile(file) for file in read) or _is_source(path, paths.get("project")):
                raise Refusal(f"“{path}” is a source of this work, and would be overwritten. Choose another name.")


def _is_source(path: Path, project: Path | None) -> bool:
    if project is None:
        return False
    from workbench.storage.project_file import is_among, source_paths

    return is_among(path, source_paths(project))
