"""Writing a table."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.lazy import pa


def write(batches: Iterable[pa.Table], path: Path) -> None:
    """Write batches that share their columns, in the format that the file's ending names."""
    writers = {
        ".csv": lambda frame, draft: frame.to_csv(draft, index=False, encoding="utf-8-sig"),
        ".xlsx": lambda frame, draft: frame.to_excel(draft, index=False),
        ".parquet": lambda frame, draft: frame.to_parquet(draft, index=False),
    }
    if path.suffix.lower() not in writers:
        raise Refusal(f"“{path.name}” has an ending that cannot be written. Use .csv, .xlsx or .parquet.")
    with replacing(path) as draft:
        writers[path.suffix.lower()](pa.concat_tables(batches, promote_options="permissive").to_pandas(), draft)
