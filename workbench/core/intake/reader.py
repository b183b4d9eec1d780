"""Reading a delimited file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import to_arrow, type_of
from workbench.core.intake.source import Decisions, ImportOptions, Source
from workbench.core.lazy import pa, pd
from workbench.core.store import Bundle


@dataclass(frozen=True)
class Intake:
    source: Source
    table: pa.Table
    receipt: Bundle


def read(path: Path, options: ImportOptions) -> Intake:
    with path.open("rb") as file:
        head = file.read(4096)
    if not head.strip():
        raise Refusal(f"“{path.name}” is empty. Choose a file that holds a table.")
    if b"\0" in head:
        raise Refusal(f"“{path.name}” is a binary file, not a table. Save it as CSV and open that.")
    encoding, delimiter = options.encoding or "utf-8", options.delimiter or ","
    try:
        frame = pd.read_csv(path, encoding=encoding, sep=delimiter, low_memory=False)
    except (UnicodeError, pd.errors.ParserError) as error:
        raise Refusal(f"“{path.name}” cannot be read as a table: {error}") from error
    types = {name: type_of(column) for name, column in frame.items()}
    types |= {n: "category" for n, t in types.items() if t == "text" and frame[n].nunique() <= max(20, len(frame) // 2)}
    decisions = Decisions(encoding=encoding, delimiter=delimiter, types=types)
    source = Source(path=str(path.resolve()), options=options, decisions=decisions, summary=encoding.upper())
    return Intake(source, to_arrow(typed(frame, dict(types)), rows=False), {})


def read_like(path: Path, source: Source, options: ImportOptions) -> Iterator[pd.DataFrame]:
    """Read another file in batches, giving its columns the types that they have in `source`."""
    for batch in pd.read_csv(path, encoding=options.encoding, sep=options.delimiter or ",", chunksize=100_000):
        yield typed(batch, dict(source.decisions.types))


def reading_call(source: Source) -> Call:
    """How an exported script reads the file into the same frame."""
    decided = source.decisions
    return call(read_table, source.path, encoding=decided.encoding, delimiter=decided.delimiter, types=decided.types)


def read_table(path: str, encoding: str, delimiter: str, types: dict[str, str]) -> pd.DataFrame:
    return typed(pd.read_csv(path, encoding=encoding, sep=delimiter, low_memory=False), types)


def typed(table: pd.DataFrame, types: dict[str, str]) -> pd.DataFrame:
    dtypes = {"category": "category", "text": "string", "boolean": "boolean"}
    return table.astype({name: dtypes[types[name]] for name in table.columns if types.get(name) in dtypes})
