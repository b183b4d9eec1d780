"""Parquet files, whose columns keep their types. Exported scripts carry `parquet_tables`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from workbench.core.errors import Refusal
from workbench.core.intake.limits import check_columns


def plain_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """As whole numbers, numbers, dates with no zone, booleans or text."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return plain_column(column.cast(kind.value_type))
    if pa.types.is_integer(kind):
        extremes = [abs(end or 0) for end in pc.min_max(column).as_py().values()]
        return column.cast(pa.int64() if max(extremes) <= 2**53 else pa.string())  # Longer IDs would be rounded.
    if pa.types.is_decimal(kind):
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(kind) or pa.types.is_null(kind):
        numbers = column.cast(pa.float64())
        return pc.if_else(pc.is_nan(numbers), None, numbers)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return (pc.local_timestamp(column) if getattr(kind, "tz", None) else column).cast(pa.timestamp("us"), False)
    if pa.types.is_boolean(kind):
        return column
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return column.cast(pa.string())
    cells = [
        json.dumps(v, ensure_ascii=False, default=str) if isinstance(v, list | dict) else v for v in column.to_pylist()
    ]
    return pa.chunked_array([[None if cell is None else str(cell) for cell in cells]], pa.string())


def plain_table(table: pa.Table) -> pa.Table:
    """Without the unnamed index that pandas saves."""
    places = [place for place, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
    return pa.table([plain_column(table.column(place)) for place in places], [table.field(p).name for p in places])


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    with path.open("rb") as file:
        try:
            yield pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        except MemoryError:
            raise
        except (pa.ArrowException, OSError) as error:
            raise Refusal(f"“{path.name}” is a damaged or incomplete Parquet file. Get a new copy.") from error


def parquet_shape(path: Path) -> tuple[list[str], int]:
    with _opened(path) as file:
        check_columns(len(file.schema_arrow), path.name)
        return plain_table(file.schema_arrow.empty_table()).column_names, file.metadata.num_rows


def parquet_batches(path: Path) -> Iterator[pa.Table]:
    with _opened(path) as file:
        for batch in file.iter_batches(max(1000, 2_000_000 // len(file.schema_arrow)), use_threads=False):
            yield plain_table(pa.Table.from_batches([batch]))


def parquet_tables(path: str, as_text: Sequence[int] = ()) -> Iterator[pa.Table]:
    with Path(path).open("rb") as file:
        for batch in pq.ParquetFile(file).iter_batches():
            table = plain_table(pa.Table.from_batches([batch]))
            columns = [c.cast(pa.string()) if place in as_text else c for place, c in enumerate(table.columns)]
            yield pa.table(columns, table.column_names)
