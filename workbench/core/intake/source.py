"""Where a table came from, and every decision that was made in reading it."""

import codecs
import json
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator

from workbench.core.errors import Refusal
from workbench.core.frames import ColumnType
from workbench.core.notes import Action, Note
from workbench.core.spec import Spec, Values, encode, from_json, new_id, option
from workbench.core.words import count

Format = Literal["text", "workbook", "json", "parquet", "picture"]
Wanted = ColumnType | Literal["verbatim"]

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp949": "CP949 (Korean)",
    "cp932": "Shift-JIS (Japanese)",
    "gbk": "GBK (Chinese)",
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
}
DELIMITERS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Bar",
    "::": "Double colon",
    "spaces": "Runs of spaces",
    "gaps": "Two or more spaces",
    "tabs": "Runs of tabs",
    "none": "None: one column",
}
DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
TYPES = {
    "number": "Number",
    "date": "Date",
    "category": "Category",
    "text": "Text",
    "boolean": "True or false",
    "verbatim": "Text, as written",
}
_SPELT = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": "spaces", " ": "spaces"}


def _only_in(*formats: Format) -> Callable[[Values, Any], bool]:
    """For an option that only these formats have. The import dialog gives the format in its scope."""
    return lambda _, scope: scope.outer.get("format", "text") in formats


_DELIMITED, _GRID = _only_in("text"), _only_in("text", "workbook")


def _detected(label: str, help: str, **hints: Any) -> Any:
    return option(None, label, help, blank="Detect", **hints)


class ImportOptions(Spec):
    """What the analyst overrides. Each option is also one of the command line."""

    kind = "import_options"
    sheet: str | None = _detected("Sheet", "The sheet of a workbook, or the file in a zip archive.")
    encoding: str | None = _detected(
        "Encoding", "How the file's bytes stand for letters.", offer=ENCODINGS, when=_only_in("text", "json")
    )
    delimiter: str | None = _detected("Delimiter", "What stands between cells.", offer=DELIMITERS, when=_DELIMITED)
    header_row: int | None = _detected(
        "Header row", "The row of column names, from 1; 0 if there is none.", low=0, when=_GRID
    )
    header_rows: int | None = _detected("Rows of names", "How many rows the header takes.", low=1, high=5, when=_GRID)
    footer_rows: int | None = _detected("Rows to skip at the foot", "Totals and notes. Blank rows do not count.", low=0)
    decimal: Literal[".", ","] | None = _detected("Decimal mark", "Settles numbers such as 1,250.", offer=DECIMALS)
    date_order: Literal["dmy", "mdy", "ymd"] | None = _detected(
        "Date order", "Settles dates such as 01/02/2024.", offer=ORDERS
    )
    missing: tuple[str, ...] = option(
        (), "Also missing", "More words that mean a missing value, with commas between.", blank="Nothing", rare=True
    )
    layout: Literal["table", "baskets", "pixels"] | None = _detected(
        "Layout",
        "What a line holds.",
        offer={"table": "A table", "baskets": "One basket a line", "pixels": "A picture: a row for each pixel"},
        when=_GRID,
        rare=True,
    )
    quote: Literal['"', "'", "backslash", "none"] | None = _detected(
        "Quotes",
        "What encloses a cell that holds a delimiter.",
        offer={
            '"': "Double",
            "'": "Single",
            "backslash": 'Double, with \\" inside',
            "none": "None: ordinary characters",
        },
        when=_DELIMITED,
        rare=True,
    )
    long_rows: Literal["refuse", "skip", "keep"] = option(
        "refuse",
        "Rows with too many cells",
        "What to do with a row that is wider than the header.",
        offer={"refuse": "Stop and say where", "skip": "Skip them", "keep": "Add columns for them"},
        when=_DELIMITED,
        rare=True,
    )
    keep_blank_rows: bool = option(False, "Keep blank rows", "Read a blank row as missing values.", rare=True)
    keep_repeated_header: bool = option(
        False, "Keep repeats of the header", "Read a row that repeats the names as data.", when=_GRID, rare=True
    )
    blank_unreadable: bool = option(
        False, "Blank unreadable cells", "In a file to predict, treat a cell of the wrong type as missing.", rare=True
    )
    sample: int | None = option(
        None, "Rows to sample", "Read a uniform sample of this many rows.", blank="Every row", low=1, rare=True
    )
    types: dict[str, Wanted] = {}  # By column name.
    sentinels: dict[str, float] = {}  # By column name: a number that stands for a missing value.

    @field_validator("encoding")
    @classmethod
    def _known(cls, name: str | None) -> str | None:
        if name is None:
            return None
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError(f"“{name}” is not an encoding. Use one such as {', '.join(ENCODINGS)}") from None
        return codecs.lookup(name).name.removesuffix("-sig")

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        mark = given and _SPELT.get(given.lower(), given)
        if mark is None or mark in DELIMITERS or (len(mark) == 1 and mark.isascii() and mark not in '"\r\n\0'):
            return mark
        raise ValueError("use one character, or tab, spaces, gaps, tabs or none")


class OpenFile(Spec):
    """An action's change: read a file as a new table."""

    kind = "open_file"
    path: str
    options: ImportOptions = ImportOptions()


class Unreadable(Refusal):
    """A file that other options may read. Each remedy is a button's text, and the options that it changes."""

    def __init__(self, message: str, remedies: dict[str, dict[str, Any]]) -> None:
        super().__init__(message)
        self.remedies = remedies

    def with_buttons(self, path: Path, options: ImportOptions) -> Refusal:
        opens = {text: OpenFile(path=str(path), options=options.but(**new)) for text, new in self.remedies.items()}
        return Refusal(str(self), *(Action(text=text, change=change) for text, change in opens.items()))


class Reading(Spec):
    """How the cells of one column become values."""

    kind = "column_reading"
    name: str = ""
    position: int = 0  # Among the file's columns, from 0.
    type: ColumnType
    decimal: str = ""  # Empty where no cell has a decimal or a thousands mark.
    unit: str = ""  # A currency sign, a percent sign or a unit that stands beside the numbers.
    order: str = ""  # One of ORDERS, "iso" or "serial". Empty where every date shows its own order.
    zone: int = 0  # Times that name a zone are given in this one, in minutes east of UTC.
    verbatim: bool = False  # The cells are kept as the file has them.
    shielded: bool = True  # An apostrophe before a formula is not part of the text, as in a CSV.
    sentinel: float | None = None


class Sampling(Spec):
    """Each row of the file draws a seeded random number, and is taken if that is at most `cut`."""

    kind = "sampling"
    rows: int
    of: int
    cut: float


class Decisions(Spec):
    """Enough to read the file again with nothing detected. Rows count from 1, as a spreadsheet shows them."""

    kind = "import_decisions"
    format: Format = "text"
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    encoding: str = ""
    delimiter: str = ""
    quote: str = '"'
    json_keys: tuple[str, ...] = ()
    baskets: bool = False
    header_row: int = 0  # Zero where there is none.
    first_row: int = 1
    foot_rows: int = 0
    skipped: tuple[int, ...] = ()  # Rows from `first_row` on that are left out although they are not blank.
    blank_rows_until: int = 0  # Blank rows are kept up to this row.
    columns: tuple[Reading, ...] = ()
    sampling: Sampling | None = None
    plain: bool = False  # Ordinary delimited text, of which no row was skipped and no cell changed.

    @property
    def typed(self) -> bool:
        """Whether the format has names and types of its own, and so no layout to find."""
        return self.format in ("parquet", "picture")

    @property
    def types(self) -> dict[str, ColumnType]:
        return {column.name: column.type for column in self.columns}


class Source(Spec):
    kind = "source"
    id: str = Field(default_factory=new_id)
    path: str
    options: ImportOptions
    decisions: Decisions
    summary: str  # One line on how the file was read.
    notes: tuple[Note, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """Each job and each run holds a source, with a spec for every column. They all share one, packed once."""
        return _source_in, (self.packed,)

    @property
    def packed(self) -> str:
        """As a project stores it: JSON in ASCII, which holds any path."""
        return self._packed

    @cached_property
    def _packed(self) -> str:
        """Private, which keeps it out of the spec's fields."""
        return json.dumps(encode(self))

    @property
    def name(self) -> str:
        """What to call its table. A sample says so, wherever the name is shown."""
        decided = self.decisions
        sheet = decided.sheet if len(decided.sheets) > 1 and self.options.sheet else ""
        sample = f"sample of {count(decided.sampling.rows, 'row')}" if decided.sampling else ""
        remarks = ", ".join(filter(None, [sheet, sample]))
        return f"{Path(self.path).name} ({remarks})" if remarks else Path(self.path).name

    def options_for_next(self) -> ImportOptions:
        """For a newer file of the same kind: codes stay text, and what its own cells leave open is read as here."""
        columns, options = self.decisions.columns, self.options
        marks = {column.decimal for column in columns} & DECIMALS.keys()
        orders = {column.order for column in columns} & ORDERS.keys()
        words = {c.name: c.type for c in columns if c.type in ("text", "category") and not c.verbatim}
        return options.but(
            decimal=options.decimal or (min(marks) if len(marks) == 1 else None),
            date_order=options.date_order or (min(orders) if len(orders) == 1 else None),
            layout="baskets" if self.decisions.baskets else options.layout,
            types={**words, **options.types},
        )


def encoding_name(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding.upper()).split(" (")[0]


@lru_cache(32)
def _source_in(text: str) -> Source:
    return from_json(text)
