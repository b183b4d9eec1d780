"""Telling a file that was only read again from one that was swapped or changed.

A source's id is new for each reading. Its start is the same for all readings that give the same rows.
"""

from pathlib import Path

from workbench.core.intake.source import Source
from workbench.core.spec import key_of

ROWS_MARK = 12
ROW_DECISIONS = ("sheet", "json_keys", "baskets", "first_row", "foot_rows", "skipped", "blank_rows_until", "sampling")


def reading_id(source: Source, rows: int) -> str:
    file = Path(source.path).stat()
    decided = [getattr(source.decisions, name) for name in ROW_DECISIONS]
    return key_of(source.path, file.st_size, file.st_mtime_ns, rows, decided)[:ROWS_MARK] + source.id[ROWS_MARK:]


def same_rows(one_id: str, other_id: str) -> bool:
    return one_id[:ROWS_MARK] == other_id[:ROWS_MARK]
