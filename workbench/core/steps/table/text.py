"""Tidying and splitting text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.lazy import pa, pc, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.parts import TEXT, reworded, with_columns
from workbench.core.steps.table.shapes import ColumnsStep, OneColumnStep, suited
from workbench.core.words import count, listing, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

CASES = {"keep": "As it is", "lower": "lower case", "upper": "UPPER CASE", "title": "Title Case"}


class CleanText(ColumnsStep):
    """Remove stray spaces and even out the case, so that spellings of one value become the same."""

    kind = "clean_text"
    label = "Trim or change case"
    group = "Values"
    types = ("category", "text")
    columns: tuple[str, ...] = option((), "Columns", offer=columns(*types))
    trim: bool = option(True, "Trim spaces", "At both ends. Several spaces between words become one.")
    case: Literal["keep", "lower", "upper", "title"] = option("keep", "Case", offer=CASES)
    remove: str = option("", "Replace this text", "Wherever it occurs inside a value.", rare=True)
    insert: str = option("", "With this", blank="Nothing", rare=True)

    def caption(self) -> str:
        done = [
            f"“{self.remove}” → “{self.insert}”" if self.remove else "",
            "trim" if self.trim else "",
            CASES[self.case].lower() if self.case != "keep" else "",
        ]
        return f"Tidy {listing(self.columns, 3) or 'text'}: {', '.join(filter(None, done))}".removesuffix(": ")

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        swap = {"remove": self.remove, "insert": self.insert} if self.remove else {}
        return call(clean_text, self.chosen(frame), trim=self.trim, case=self.case, **swap)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        for name in self.columns:
            if isinstance(before[name].dtype, pd.CategoricalDtype):
                was, now = before[name].nunique(), after[name].nunique()
                if now < was:
                    yield f"“{name}” went from {was:,} to {count(now, 'category', 'categories')}."
        yield from super().remarks(before, after, workspace)


def clean_text(
    table: pd.DataFrame, names: list[str], trim: bool, case: str, remove: str = "", insert: str = ""
) -> pd.DataFrame:
    def clean(words: pd.Series) -> pd.Series:
        if remove:
            words = words.str.replace(remove, insert, regex=False)
        if trim:
            words = words.str.strip()
            for space in ("\u00a0", "\u3000", "\t", "  "):
                while words.str.contains(space, regex=False).any():
                    words = words.str.replace(space, " ", regex=False)
        return without_empties(words if case == "keep" else getattr(words.str, case)())

    return with_columns(table, {name: reworded(table[name], clean) for name in names})


def without_empties(words: pd.Series) -> pd.Series:
    empty = words.eq("").to_numpy(bool, na_value=False)
    return words.mask(empty) if empty.any() else words


class SplitText(OneColumnStep):
    """Cut text at a separator into new columns. The last one takes whatever is left."""

    kind = "split_text"
    label = "Split text"
    charted = False
    group = "New columns"
    types = ("category", "text")
    column: str = option("", "Column", offer=columns(*types))
    separator: str = option("", "Separator", blank="A space")
    parts: int = option(2, "Parts", low=2, high=50)

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if not (name := suited(scope, column, cls.types)):
            return None if name is None else cls()
        levels = scope.schema.by_name[name].levels
        common = (mark for mark in ",;|/-_" if sum(mark in level for level in levels) * 2 > len(levels))
        return cls(column=name, separator=next(common, ""))

    def caption(self) -> str:
        return f"Split {self.column} at {f'“{self.separator}”' if self.separator else 'spaces'} into {self.parts}"

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        self.chosen(frame)
        names = [unused(f"{self.column} {part + 1}", frame.columns) for part in range(self.parts)]
        return call(split_text, self.column, self.separator, names)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        last = after.iloc[:, after.columns.get_loc(self.column) + self.parts]
        if short := int((last.isna() & before[self.column].notna()).sum()):
            yield f"{count(short, 'value')} had fewer than {self.parts} parts, which leaves gaps."


def split_text(table: pd.DataFrame, name: str, separator: str, names: list[str]) -> pd.DataFrame:
    def part(words: pd.Series, place: int) -> pd.Series:
        whole = pa.array(words.str.strip())
        if separator.strip():
            lists = pc.split_pattern(whole, separator, max_splits=len(names) - 1)
        elif separator in ("", " "):
            lists = pc.utf8_split_whitespace(whole, max_splits=len(names) - 1)
        else:
            lists = pc.split_pattern(pa.array(words), separator, max_splits=len(names) - 1)
        picked = pc.list_element(pc.list_slice(lists, place, place + 1, return_fixed_size_list=True), 0)
        return without_empties(pd.Series(pd.array(picked, dtype=TEXT), index=words.index).str.strip())

    made = {new: reworded(table[name], lambda words, at=at: part(words, at)) for at, new in enumerate(names)}  # type: ignore[misc]
    return with_columns(table, made, after=name)
