"""How an exported script reads a file again: by the decisions that were made, detecting nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.calls import Call, Name, call
from workbench.core.frames import to_frame
from workbench.core.intake.columns import conversion
from workbench.core.intake.pixels import pixel_tables
from workbench.core.intake.rows import columns_of_rows, json_rows, sheet_rows, text_rows
from workbench.core.intake.source import Reading, Source
from workbench.core.intake.values import blanking, each_distinct, empty_rows, without_sentinel
from workbench.core.lazy import pd


def reading_call(source: Source) -> Call:
    decided, options = source.decisions, source.options
    positions = [column.position for column in decided.columns]
    if decided.plain and _suits_pandas(source, positions):
        return call(read_plain_table, source.path, decided.types, decided.encoding, decided.delimiter)
    given = {
        "positions": positions if positions != list(range(len(positions))) else None,
        "first_row": decided.first_row if decided.first_row > 1 else None,
        "skip_rows": list(decided.skipped),
        "keep_blank_rows_until": decided.blank_rows_until,
        "missing": list(options.missing),
        "sample": decided.sampling and decided.sampling.cut,
    }
    columns = {column.name: _converter(column, source) for column in decided.columns}
    return call(table_from_cells, _cells(source), columns, **{name: value for name, value in given.items() if value})


def _suits_pandas(source: Source, positions: list[int]) -> bool:
    options, columns = source.options, source.decisions.columns
    overridden = (
        options.types or options.keep_blank_rows or source.decisions.quote != '"' or options.long_rows != "refuse"
    )
    iso = all(column.order == "iso" for column in columns if column.type == "date")
    return iso and not overridden and len(positions) == positions[-1] + 1 > 1 and source.decisions.header_row > 0


def read_plain_table(path: str, types: dict[str, str], encoding: str, delimiter: str) -> pd.DataFrame:
    """`types` names the columns in their order. Only an empty cell is missing."""
    dtypes = {"category": "category", "text": "string[pyarrow]", "boolean": "boolean", "date": "object"}
    table = pd.read_csv(
        path,
        encoding=encoding,
        sep=delimiter,
        header=0,
        usecols=list(range(len(types))),
        index_col=False,
        dtype={place: dtypes[kind] for place, kind in enumerate(types.values()) if kind in dtypes},
        keep_default_na=False,
        na_values=[""],
        skipinitialspace=True,
        float_precision="round_trip",
        low_memory=False,
    ).set_axis(list(types), axis=1)
    for name in [name for name, kind in types.items() if kind == "date"]:
        table[name] = np.array(table[name].fillna("NaT").str.strip(), "datetime64[us]")
    return table


def _cells(source: Source) -> Call:
    decided, path = source.decisions, source.path
    if decided.typed:
        texts = [
            c.position for c in decided.columns if c.type in ("text", "category") or c.name in source.options.types
        ]
        reader = pixel_tables if decided.format == "picture" else "workbench.core.intake.parquet:parquet_tables"
        return call(reader, path, as_text=texts)
    member = {"member": decided.sheet} if decided.sheet else {}
    quote = {"quote": decided.quote} if decided.quote != '"' else {}
    rows = {
        "workbook": call(sheet_rows, path, sheet=decided.sheet),
        "json": call(json_rows, path, encoding=decided.encoding, keys=list(decided.json_keys), **member),
        "text": call(text_rows, path, encoding=decided.encoding, delimiter=decided.delimiter, **quote, **member),
    }
    return call(in_batches, rows[decided.format], width=decided.columns[-1].position + 1)


def _converter(reading: Reading, source: Source) -> Call | Name:
    described = conversion(reading)
    stored = source.decisions.typed and reading.name not in source.options.types
    if stored and reading.type != "category":
        described = (
            call(without_sentinel, sentinel=reading.sentinel) if reading.sentinel is not None else call(stored_values)
        )
    function = Name(described.path)
    return call("functools:partial", function, **described.kwargs) if described.kwargs else function


def stored_values(values: pa.Array) -> pa.Array:
    return values


def row_lots(numbers: np.ndarray) -> np.ndarray:
    """A fixed random number from 0 to 1 for each row number (SplitMix64)."""
    bits = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits / 2.0**64


def in_batches(rows: Iterator[list[str]], width: int) -> Iterator[pa.Table]:
    while some := list(islice(rows, 20_000)):
        yield pa.table(columns_of_rows(some, width)[:width], names=list(map(str, range(width))))


def table_from_cells(
    batches: Iterator[pa.Table],
    columns: dict[str, Callable[[pa.Array], Any]],
    positions: Sequence[int] = (),
    first_row: int = 1,
    skip_rows: Sequence[int] = (),
    keep_blank_rows_until: int = 0,
    missing: Sequence[str] = (),
    sample: float = 1.0,
) -> pd.DataFrame:
    """Rows count from 1. `columns` gives each column its name, and the function that turns its cells into values."""
    parts, seen = [], 0
    for batch in batches:
        numbers = np.arange(seen, seen := seen + batch.num_rows) + 1
        kept = (numbers >= first_row) & ~np.isin(numbers, skip_rows) & (row_lots(numbers) <= sample)
        if seen > keep_blank_rows_until:
            kept &= (numbers <= keep_blank_rows_until) | ~empty_rows(batch.columns, batch.num_rows)
        parts.append(batch.filter(kept))
    rows, table = pa.concat_tables(parts), {}
    for position, (name, convert) in zip(positions or range(len(columns)), columns.items(), strict=True):
        cells = rows.column(position)
        distinct, places = each_distinct(blanking(cells, missing) if missing and cells.type == pa.string() else cells)
        table[name] = convert(distinct).take(places)
    return to_frame(pa.table(table))
