"""Changing a column's type. How text is read is chosen, never guessed, so new rows are read alike."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import ColumnType, type_of
from workbench.core.lazy import np, pa, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.cells import TRUTHS
from workbench.core.steps.table.parts import as_category, as_text, with_columns
from workbench.core.steps.table.shapes import ColumnsStep
from workbench.core.words import count, listing, quoted, shorten

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

TYPES = {"number": "Number", "category": "Category", "text": "Text", "date": "Date", "boolean": "True or false"}
ORDERS = {"ymd": "Year, month, day", "dmy": "Day, month, year", "mdy": "Month, day, year"}
DAY_FORMATS = {"ymd": ["%Y-%m-%d", "%y-%m-%d"], "dmy": ["%d-%m-%Y", "%d-%m-%y"], "mdy": ["%m-%d-%Y", "%m-%d-%y"]}
NAMED_MONTHS = ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y"]
CLOCKS = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
TWO_NUMBERS = "[0-9][ \u00a0]+(?:[0-9]{1,2}(?:[^0-9]|$)|[0-9]{4})|[0-9]{4}[ \u00a0]+[0-9]"  # "10 20", unlike "1 020".


class Retype(ColumnsStep):
    """Read columns as numbers, categories, text, dates, or true and false."""

    kind = "retype"
    label = "Change type"
    group = "Columns"
    columns: tuple[str, ...] = option((), "Columns", offer=columns())
    to: ColumnType = option("category", "New type", offer=TYPES)
    decimal: Literal[".", ","] = option(
        ".", "Decimal mark", offer={".": "Point: 1,234.5", ",": "Comma: 1.234,5"}, when={"to": "number"}
    )
    order: Literal["ymd", "dmy", "mdy"] = option("ymd", "Written as", offer=ORDERS, when={"to": "date"})
    pattern: str = option(
        "", "Date pattern", "For other ways of writing, such as %Y%m or %H.%M.%S.", when={"to": "date"}, rare=True
    )
    blank_unfit: bool = option(False, "Make unfit values gaps", when={"to": ("number", "date", "boolean")})

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        step = super().suggest(scope, column)
        if step and step.columns and scope.schema.by_name[step.columns[0]].type == "category":
            return step.but(to="text")
        return step

    def caption(self) -> str:
        return f"Read {listing(self.columns)} as {TYPES[self.to].lower()}" if self.columns else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        options: dict[str, Any] = {
            "number": {"decimal": self.decimal},
            "date": {"order": self.order, "pattern": self.pattern},
        }
        return call(retype, self.chosen(frame), self.to, self.blank_unfit, **options.get(self.to, {}))


def retype(table: pd.DataFrame, names: list[str], to: str, blank_unfit: bool, **options: Any) -> pd.DataFrame:
    made = {name: in_type(table[name], to, **options) for name in names}
    for name, column in made.items():
        unfit = column.isna() & table[name].notna()
        if not blank_unfit and unfit.any():
            examples = quoted(shorten(value) for value in as_text(table[name][unfit].head(1000)).unique()[:3])
            raise Refusal(
                f"In {count(int(unfit.sum()), 'row')}, “{name}” cannot be read as a {to}: for example {examples}. "
                "Replace those values first, or tick “Make unfit values gaps”."
            )
    return with_columns(table, made)


def in_type(column: pd.Series, to: str, **options: Any) -> pd.Series:
    """The column as another type, with gaps where a value does not fit."""
    if type_of(column) == to:
        return column
    if to in ("text", "category"):
        return as_text(column) if to == "text" else as_category(column)
    if to == "number" and column.dtype.kind == "M":
        return (column - pd.Timestamp(0).as_unit("s")).dt.total_seconds()
    if to == "number" and column.dtype.kind == "b":
        return column.astype(float if column.hasnans else "int64")
    codes, values = pd.factorize(column)
    words = as_text(pd.Series(values)).str.strip()
    if to == "boolean":
        read = words.str.lower().astype(object).map(TRUTHS).astype("boolean")
    else:
        read = numbers_in(words, **options) if to == "number" else dates_in(words, **options)
    values = read.array if to == "boolean" else read.to_numpy()
    return pd.Series(pd.api.extensions.take(values, codes, allow_fill=True), index=column.index, name=column.name)


def numbers_in(words: pd.Series, decimal: str = ".") -> pd.Series:
    """Signs of money and of percent are passed over. Thousands must stand in threes, so "1,5" is never 15."""
    group = "," if decimal == "." else r"\."
    words = words.mask(words.str.contains(TWO_NUMBERS, na=False))
    words = words.str.replace("[$€£¥₩￦원%\u00a0 ]", "", regex=True).str.replace("−", "-", regex=False)
    plain = words.str.fullmatch(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    )
    words = words.where(plain).str.replace(group, "", regex=True).str.replace(",", ".", regex=False)
    digits = pa.array(words.str.lstrip("+"))
    with suppress(pa.ArrowInvalid):
        return pd.Series(digits.cast("int64").to_numpy(zero_copy_only=False))
    return pd.Series(digits.cast("float64").to_numpy(zero_copy_only=False))


def dates_in(words: pd.Series, order: str = "ymd", pattern: str = "") -> pd.Series:
    formats = [pattern]
    if not pattern:
        words = words.str.replace(r"^(\d+) *[-./년] *(\d+) *[-./월] *(\d+)[.일]?", r"\1-\2-\3", regex=True)
        words = words.str.replace(r"^(\d{4}) *[/년] *(\d\d?)월?$", r"\1-\2", regex=True)
        words = words.str.replace(r"(:\d\d(\.\d+)?) ?(Z|[-+]\d\d:?\d\d)$", r"\1", regex=True)  # The clock stays.
        formats = ["ISO8601", *(day + clock for day in [*DAY_FORMATS[order], *NAMED_MONTHS] for clock in CLOCKS)]
    dates = np.full(len(words), np.datetime64("NaT"), "datetime64[us]")
    left = words[words.str.contains(r"\d")]
    for form in formats:
        try:
            if (
                len(left)
                and pd.to_datetime(left.iloc[:: len(left) // 500 + 1], format=form, errors="coerce", utc=True).count()
            ):
                read = pd.to_datetime(left, format=form, errors="coerce", utc=True).dt.tz_localize(None)
                dates[left.index], left = read.to_numpy("datetime64[us]"), left[read.isna()]
        except Exception as error:  # A faulty pattern fails in several ways.
            raise Refusal(f"“{form}” is not a date pattern. Write one such as %d.%m.%Y.") from error
    return pd.Series(dates)
