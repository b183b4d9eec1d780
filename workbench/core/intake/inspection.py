"""What the import dialog and the receipt show. Workers make these, and they hold nothing of pandas."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.errors import Refusal
from workbench.core.frames import to_frame
from workbench.core.intake.source import (
    DELIMITERS,
    ENCODINGS,
    ORDERS,
    TYPES,
    Decisions,
    ImportOptions,
    Reading,
    Source,
    encoding_name,
)
from workbench.core.lazy import np, pa
from workbench.core.notes import Action, Note
from workbench.core.schema import Schema, literal_of, schema_of
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

SHOWN_ROWS, SHOWN_CELLS, SHOWN_LETTERS = 200, 100_000, 400


@dataclass(frozen=True)
class Preview:
    raw: str = ""
    decisions: Decisions = field(default_factory=Decisions)
    refusal: str = ""
    actions: tuple[Action, ...] = ()
    source: Source | None = None
    table: pa.Table | None = None
    schema: Schema | None = None
    whole: bool = False  # Whether all of the file was looked at.


def preview(_: Workspace, path: Path, options: ImportOptions) -> Preview:
    from workbench.core.intake.opening import Opened
    from workbench.core.intake.reader import read_opened
    from workbench.core.intake.source import Unreadable

    raw, decisions = "", Decisions()
    try:
        opened = Opened(path, options)
        lines = (line.rstrip("\r\n")[:SHOWN_LETTERS].replace("\t", " ⇥ ") for line in opened.lines[:SHOWN_ROWS])
        raw, decisions = "\n".join(f"{n:>3}  {line}" for n, line in enumerate(lines, start=1)), opened.decided
        read = read_opened(opened, preview=True)
    except Refusal as refusal:
        remedies = refusal.remedies if isinstance(refusal, Unreadable) else {}
        return Preview(raw, decisions, str(refusal), _actions(options, remedies))
    shown = min(SHOWN_ROWS, SHOWN_CELLS // read.table.num_columns, read.table.num_rows)
    table = read.table.take(np.arange(shown))
    return Preview(raw, read.source.decisions, "", (), read.source, table, schema_of(to_frame(table)), opened.done == 1)


def _actions(options: ImportOptions, changes: Mapping[str, dict[str, Any]]) -> tuple[Action, ...]:
    return tuple(Action(text=text, change=options.but(**change)) for text, change in changes.items())


@dataclass(frozen=True)
class Itemised:
    decisions: list[Note]
    columns: pa.Table
    rows: pa.Table
    cells: pa.Table
    skipped: int
    changed: int


def itemise(workspace: Workspace, source: Source) -> Itemised:
    from workbench.core.intake.receipt import unpack

    receipt, readings = workspace.receipt(source), source.decisions.columns
    blanked, rewritten = zip(*receipt["changes"], strict=True)
    columns = {
        "Column": [reading.name for reading in readings],
        "Read as": list(map(_described, readings)),
        "Cells rewritten": list(rewritten),
        "Cells read as missing": list(blanked),
    }
    decisions = [
        Note(topic="decision", message=message, actions=_actions(source.options, changes))
        for message, changes in _decisions(source.decisions, receipt["skipped"])
    ]
    rows, cells, changed = unpack(receipt["rows"]), unpack(receipt["cells"]), sum(blanked) + sum(rewritten)
    return Itemised(decisions, pa.table(columns), rows, cells, sum(receipt["skipped"].values()), changed)


def _described(reading: Reading) -> str:
    details = [
        TYPES["verbatim" if reading.verbatim and reading.type == "text" else reading.type],
        "decimal comma" if reading.decimal == "," else "",
        f"without “{reading.unit}”" if reading.unit else "",
        {**ORDERS, "serial": "from serial numbers"}.get(reading.order, "").lower(),
        f"in UTC{reading.zone / 60:+g}" if reading.zone else "",
        "" if reading.sentinel is None else f"{literal_of(reading.sentinel)} is missing",
    ]
    return ", ".join(filter(None, details))


def _decisions(decided: Decisions, skipped: dict[str, int]) -> Iterator[tuple[str, dict[str, dict[str, Any]]]]:
    """Each decision on the whole file, with the options that reverse it."""
    from workbench.core.intake import receipt as why
    from workbench.core.intake.text import OFFERED

    if decided.sampling:
        yield f"Sampled {count(decided.sampling.rows, 'row')}.", {"Read every row": {"sample": None}}
    if len(decided.sheets) > 1:
        rest = [sheet for sheet in decided.sheets if sheet != decided.sheet][:3]
        yield f"Read “{decided.sheet}”.", {f"Read “{sheet[:20]}”": {"sheet": sheet} for sheet in rest}
    if decided.encoding:
        others = {encoding_name(other): {"encoding": other} for other in OFFERED if other != decided.encoding}
        yield f"The encoding is {ENCODINGS.get(decided.encoding, decided.encoding)}.", others
    if decided.delimiter:
        marks = {
            DELIMITERS[mark]: {"delimiter": mark} for mark in (",", ";", "\t", "none") if mark != decided.delimiter
        }
        yield f"The delimiter is: {DELIMITERS.get(decided.delimiter, decided.delimiter).lower()}.", marks
    if decided.baskets:
        yield "Each line is a basket of items.", {"Read as a table": {"layout": "table"}}
    elif decided.format in ("text", "workbook"):
        yield _header(decided)
    reversals: dict[str, dict[str, dict[str, Any]]] = {
        why.TITLE: {"Start at row 1": {"header_row": 1, "long_rows": "keep"}},
        why.BLANK: {"Keep them": {"keep_blank_rows": True}},
        why.TOTALS: {"Keep the foot": {"footer_rows": 0}},
        why.NOTE: {"Keep the foot": {"footer_rows": 0}},
        why.REPEATED: {"Keep them": {"keep_repeated_header": True}},
        why.LONG: {"Add columns for them": {"long_rows": "keep"}},
    }
    for reason, rows in skipped.items():
        yield f"Skipped {count(rows, why.SKIPPED[reason])}.", reversals[reason]
    if sentinels := sum(column.sentinel is not None for column in decided.columns):
        yield f"Blanked a sentinel in {count(sentinels, 'column')}.", {"Keep the numbers": {"sentinels": {}}}


def _header(decided: Decisions) -> tuple[str, dict[str, dict[str, Any]]]:
    start, rows = decided.header_row, decided.first_row - decided.header_row
    if not start:
        return "There is no header.", {f"Take names from row {decided.first_row}": {"header_row": decided.first_row}}
    if rows == 1:
        return f"The names are in row {start}.", {"Read it as data": {"header_row": 0, "header_rows": None}}
    single = {f"Use row {row} alone": {"header_row": row, "header_rows": 1} for row in range(start, start + rows)}
    return f"The names are joined from rows {start} to {start + rows - 1}.", single
