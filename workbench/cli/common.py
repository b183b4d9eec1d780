"""What the commands share: reading a table, and printing."""

import json
import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.intake.source import TYPES, ImportOptions
from workbench.core.notes import Note
from workbench.core.table import Table
from workbench.core.words import quoted
from workbench.core.workspace import Workspace

PAIRED = {"types", "sentinels"}  # Given as COLUMN=VALUE.


def declare_import_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the file (detected where not given)")
    for name, hint in ImportOptions.hints().items():
        default, words = ImportOptions.model_fields[name].default, hint.help.replace("%", "%%")
        if hint.offer and isinstance(hint.offer, Mapping):
            words += " Such as: " + "  ".join(value.replace("\t", "tab") for value in hint.offer)
        how: dict[str, Any] = {"action": "store_true", "default": None} if default is False else {}
        if default == ():
            how = {"action": "extend", "type": lambda text: text.split(",")}
        group.add_argument(f"--{name.replace('_', '-')}", help=words, **how)
    pairs: dict[str, Any] = {"action": "append", "type": _pair}
    group.add_argument("--type", metavar="COLUMN=TYPE", dest="types", help=f"One of: {', '.join(TYPES)}.", **pairs)
    group.add_argument("--sentinel", metavar="COLUMN=NUMBER", dest="sentinels", help="It means missing.", **pairs)


def _pair(text: str) -> tuple[str, str]:
    column, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"“{text}” has no = between the column and its value")
    return column, value


def import_options(options: Namespace) -> ImportOptions:
    given = {name: value for name in ImportOptions.model_fields if (value := getattr(options, name)) is not None}
    return ImportOptions.model_validate(given | {name: dict(given[name]) for name in given.keys() & PAIRED})


def read_table(workspace: Workspace, path: Path, options: Namespace) -> Table:
    table = workspace.open(path, import_options(options))
    source, columns = table.source, table.source.decisions.types
    if absent := [name for name in (*source.options.types, *source.options.sentinels) if name not in columns]:
        raise Refusal(f"“{path.name}” has no column {quoted(absent)}. Its columns are {quoted(columns, 12)}.")
    warn(source.notes)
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
