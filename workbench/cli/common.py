"""What the commands share: reading a table, and printing."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from workbench.core.intake.source import ImportOptions
from workbench.core.notes import Note
from workbench.core.table import Table
from workbench.core.workspace import Workspace


def declare_import_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the file (detected where not given)")
    for name, hint in ImportOptions.hints().items():
        group.add_argument(f"--{name.replace('_', '-')}", help=hint.help.replace("%", "%%"))


def import_options(options: Namespace) -> ImportOptions:
    return ImportOptions(**{name: value for name in ImportOptions.hints() if (value := getattr(options, name))})


def read_table(workspace: Workspace, path: Path, options: Namespace) -> Table:
    table = workspace.open(path, import_options(options))
    warn(table.source.notes)
    return table


def warn(notes: Iterable[Note]) -> None:
    for note in notes:
        print(f"warning: {note.message}", file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(_strict(value), allow_nan=False))


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
