"""What reading did: every row that was skipped and every cell that was changed, and one line that sums them up."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.intake.columns import Typed
from workbench.core.intake.pixels import LONGEST_SIDE
from workbench.core.intake.source import DELIMITERS, Decisions, encoding_name
from workbench.core.store import Bundle
from workbench.core.words import count

MOST_LISTED = 200_000  # Cells, shared evenly among the columns; and rows.
TITLE, BLANK, TOTALS, NOTE = "Above the header", "Blank", "Totals", "Note"
REPEATED, LONG = "Repeats the header", "Too many cells"
SKIPPED = {
    TITLE: "title line",
    BLANK: "blank row",
    TOTALS: "totals row",
    NOTE: "foot line",
    REPEATED: "repeated header",
    LONG: "overlong row",
}
ROWS = pa.schema({"Row in file": pa.int64(), "Why": pa.string(), "Text": pa.string()})
CELLS = pa.schema(
    {"Column": pa.string(), "Row in file": pa.int64(), "In the file": pa.string(), "Read as": pa.string()}
)


@dataclass(frozen=True)
class Changes:
    blanked: int = 0
    rewritten: int = 0
    listed: pa.Table | None = None


def changes_in(name: str, cells: pa.ChunkedArray, typed: Typed, numbers: np.ndarray, most: int) -> Changes:
    masks = [None, None]
    if typed.values.null_count > cells.null_count:
        masks[0] = pc.and_(cells.is_valid(), typed.values.is_null())
    if typed.rewritten is not None:
        masks[1] = pc.and_(typed.rewritten, typed.values.is_valid())
    blanked, rewritten = (np.arange(0) if mask is None else pc.indices_nonzero(mask).to_numpy() for mask in masks)
    places = np.concatenate([blanked[:most], rewritten[:most]]).astype(int)[:most]
    if not len(places):
        return Changes()
    end = places.max() + 1  # Taking from a column joins all of its parts first.
    read = typed.values[:end].take(places).cast(pa.string()).fill_null("missing")
    if typed.reading.type == "date":
        read = pc.replace_substring_regex(read, r"( 00:00:00)?\.0+$", "")
    raw = cells[:end].take(places).cast(pa.string())
    listed = pa.table([pa.repeat(name, len(places)), numbers[places].astype("int64"), raw, read], schema=CELLS)
    return Changes(len(blanked), len(rewritten), listed)


class Receipt:
    def __init__(self) -> None:
        self.rows: list[tuple[int, str, str]] = []
        self.skipped: Counter[str] = Counter()
        self.changes: dict[str, Changes] = {}

    def skip(self, why: str, numbers: np.ndarray | range, rows: list[list[str]] | None = None) -> None:
        self.skipped[why] += len(numbers)
        for place, number in enumerate(numbers[: max(0, MOST_LISTED - len(self.rows))]):
            text = " | ".join(rows[place]).rstrip(" |") if rows else ""
            self.rows.append((int(number), why, text[:2000]))

    def is_empty(self) -> bool:
        return not self.skipped.total() and not any(changes.listed for changes in self.changes.values())

    def summary(self, decided: Decisions) -> str:
        parts = []
        if sampling := decided.sampling:
            parts.append(f"A uniform sample of {sampling.rows:,} of the file's {sampling.of:,} rows")
        parts += _format(decided)
        names = decided.first_row - decided.header_row
        if decided.baskets:
            parts.append("one basket a line")
        elif not decided.typed and (not decided.header_row or names > 1):
            parts.append(f"{names} header rows" if decided.header_row else "no header")
        if skipped := [count(self.skipped[why], noun) for why, noun in SKIPPED.items() if self.skipped[why]]:
            parts.append("skipped " + " and ".join(filter(None, [", ".join(skipped[:-1]), skipped[-1]])))
        kinds = Counter(column.type for column in decided.columns if not column.verbatim)
        numbers, dates = kinds["number"], kinds["date"]
        parts += [f"{count(numbers, 'column')} read as numbers"] if numbers else []
        parts += [f"{dates:,} as dates" if numbers else f"{count(dates, 'column')} read as dates"] if dates else []
        parts += ["decimal commas"] if any(column.decimal == "," for column in decided.columns) else []
        if blanked := sum(changes.blanked for changes in self.changes.values()):
            parts.append(f"{count(blanked, 'cell')} read as missing")
        return ", ".join(parts)

    def bundle(self) -> Bundle:
        rows = pa.Table.from_pylist([dict(zip(ROWS.names, row, strict=True)) for row in sorted(self.rows)], ROWS)
        listed = [changes.listed for changes in self.changes.values() if changes.listed]
        cells = pa.concat_tables(listed or [CELLS.empty_table()])
        counts = [[changes.blanked, changes.rewritten] for changes in self.changes.values()]
        return {"rows": _packed(rows), "cells": _packed(cells), "skipped": dict(+self.skipped), "changes": counts}


def _format(decided: Decisions) -> list[str]:
    sheet = [f"“{decided.sheet}”, one of {len(decided.sheets)}"] if len(decided.sheets) > 1 else []
    if decided.format == "parquet":
        return ["Parquet"]
    if decided.format == "picture":
        return [f"A picture with a row for each pixel, at most {LONGEST_SIDE} pixels a side"]
    if decided.format == "workbook":
        return [f"Sheet {sheet[0]}" if sheet else "Workbook"]
    parts = [*sheet, encoding_name(decided.encoding)]
    if decided.format == "json":
        return [*parts, "JSON Lines"]
    if decided.delimiter not in (",", "none"):
        name = DELIMITERS.get(decided.delimiter, f"“{decided.delimiter}”").lower()
        parts.append(f"split at {name}" + "s" * (decided.delimiter in ";\t|"))
    return parts


def _packed(table: pa.Table) -> np.ndarray:
    """A bundle's frames are those of pandas, which reading a file does without."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table.combine_chunks())
    return np.frombuffer(sink.getvalue(), np.uint8)


def unpack(packed: np.ndarray) -> pa.Table:
    return pa.ipc.open_stream(pa.py_buffer(packed)).read_all()
