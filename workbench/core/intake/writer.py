"""Writing a table, batch by batch."""

import codecs
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.frames import ROW
from workbench.core.intake.values import FORMULA_START, each_distinct
from workbench.core.intake.worksheet import write_xlsx


def write(batches: Iterable[pa.Table], path: Path) -> None:
    """Write batches that share their columns, in the format that the file's ending names."""
    check_ending(path)
    tables = (table.drop_columns(ROW) if ROW in table.column_names else table for table in batches)
    with replacing(path) as draft:
        first = next(tables, None)
        if first is None or not first.num_columns:
            raise Refusal("There is nothing to write: the table has no columns.")
        WRITERS[path.suffix.lower()](first, tables, draft)


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise Refusal(f"“{path.name}” has an ending that cannot be written. Use .csv, .xlsx or .parquet.")


def _write_csv(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # Without it, Excel takes Korean for a legacy encoding.
        for table in chain([first], rest):
            names = [f"'{name}" if re.match(FORMULA_START, name) else name for name in table.column_names]
            options = pyarrow.csv.WriteOptions(include_header=table is first, batch_size=8192)
            pyarrow.csv.write_csv(pa.table(list(map(_for_csv, table.columns)), names), file, options)


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _for_csv(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if _is_text(column.type):
        distinct, places = each_distinct(column)
        formulas = pc.match_substring_regex(distinct, f"^{FORMULA_START}")
        if pc.any(formulas).as_py():
            return pc.if_else(formulas, pc.utf8_replace_slice(distinct, 0, 0, "'"), distinct).take(places)
    elif pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    elif pa.types.is_timestamp(column.type):
        for coarser in (pa.date32(), pa.timestamp("s")):
            if (shorter := column.cast(coarser, safe=False)).cast(column.type).equals(column):
                return shorter
    return column


def _write_parquet(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
    """A later batch may need a wider type, as when whole numbers meet a fraction. What is written is then recast."""
    import pyarrow.parquet as pq

    def start(schema: pa.Schema) -> Any:
        labels = [field.name for field in schema if pa.types.is_dictionary(field.type)]
        # The least and greatest of a part let a reader skip it, which seldom works for measurements or free text.
        ranged = [field.name for field in schema if pa.types.is_integer(field.type) or pa.types.is_temporal(field.type)]
        return pq.ParquetWriter(
            str(path), schema, use_dictionary=labels, write_statistics=ranged, write_batch_size=16_384
        )

    schema = _roomy(first.schema)
    writer = start(schema)
    try:
        for table in chain([first], rest):
            wider = pa.unify_schemas([schema, _roomy(table.schema)], promote_options="permissive")
            if wider != schema:
                writer.close()
                with (
                    tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder,
                    path.replace(Path(folder, "so far")).open("rb") as earlier,
                ):
                    writer = start(schema := wider)
                    for batch in pq.ParquetFile(earlier).iter_batches():
                        writer.write_batch(batch.cast(schema, safe=False))
            writer.write_table(table.cast(schema, safe=False))
    finally:
        writer.close()


def _roomy(schema: pa.Schema) -> pa.Schema:
    """Each batch has its own categories, and a later one may have more."""
    levels = pa.dictionary(pa.int32(), pa.string())
    return pa.schema((f.name, levels if pa.types.is_dictionary(f.type) else f.type) for f in schema)


WRITERS = {".csv": _write_csv, ".xlsx": write_xlsx, ".parquet": _write_parquet}
