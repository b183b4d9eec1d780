"""The buttons that mend each of the profile's warnings."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.core.analyses.explore.bars import Counts
from workbench.core.analyses.explore.column import OneColumn
from workbench.core.analyses.explore.missing import MissingValues
from workbench.core.notes import Action, Note
from workbench.core.profile.columns import ColumnProfile
from workbench.core.profile.table import TableProfile
from workbench.core.spec import Spec
from workbench.core.steps.feature import Balance, Impute, MergeRare
from workbench.core.steps.table import (
    BlankValues,
    CleanText,
    DropColumns,
    DropDuplicates,
    Melt,
    Replacement,
    ReplaceValues,
    Retype,
    Transform,
)
from workbench.core.words import shorten

MOST_RESPELLED = 200
MOST_BUTTONS = 3
DROPPED = ("unreadable", "empty", "mostly_missing", "constant", "id_like", "alike", "more_alike")


def with_fixes(note: Note, profile: TableProfile, target: str | None) -> Note:
    found = list(_fixes(note, [profile.by_name[name] for name in note.columns], target, len(profile.columns)))
    return note.but(actions=tuple(Action(text=text, change=change) for text, change in found[:MOST_BUTTONS]))


def _named(names: tuple[str, ...]) -> str:
    return f"“{shorten(names[0], 18)}”" if len(names) == 1 else f"{len(names):,} columns"


def _fixes(note: Note, columns: list[ColumnProfile], target: str | None, width: int) -> Iterator[tuple[str, Spec]]:
    """The target is never dropped, filled or rescaled."""
    others = tuple(name for name in note.columns if name != target)
    dropped = others[-1:] if note.topic == "alike" else others
    if note.topic in DROPPED and 0 < len(dropped) < width:
        yield f"Drop {_named(dropped)}", DropColumns(columns=dropped)
    elif note.topic == "duplicates":
        yield "Drop the repeats", DropDuplicates()
    elif note.topic == "wide":
        yield "Stack them into rows", Melt(columns=note.columns, names_to="period")
    elif note.topic == "infinite":
        yield "Make them gaps", BlankValues(columns=note.columns, values=("inf", "-inf"))
    elif note.topic == "repeated_text":
        yield "Read it as a category" if len(columns) == 1 else "Read them as categories", Retype(columns=note.columns)
    elif note.topic == "spelling":
        yield from map(_respelled, columns)
    elif note.topic == "far_off":
        for column in columns if len(columns) < MOST_BUTTONS else ():  # In many columns, they are seldom slips.
            if column.far_values:
                blank = BlankValues(columns=(column.name,), values=column.far_values)
                yield f"Blank them in {_named(blank.columns)}", blank
        yield "Look at them", OneColumn(column=note.columns[0])
    elif note.topic == "skewed":
        yield from _unskewed([column for column in columns if column.name != target])
    elif note.topic == "imbalanced":
        if target in note.columns:
            yield "Balance it for training", Balance()
        if many := tuple(c.name for c in columns if c.name != target and c.type == "category" and c.distinct > 2):
            yield "Merge rare labels for models", MergeRare(columns=many, percent=5)
        elif 0 < len(others) < width:
            yield f"Drop {_named(others)}", DropColumns(columns=others)
        yield "See the counts", Counts(column=target if target in note.columns else note.columns[0])
    elif note.topic == "missing":
        if fillable := tuple(c.name for c in columns if c.name != target and c.type not in ("date", "text")):
            yield "Fill them for models", Impute(columns=fillable)
        yield "See the gaps", MissingValues()


def _respelled(column: ColumnProfile) -> tuple[str, Spec]:
    names, text = (column.name,), f"Unify {_named((column.name,))}"
    if len(column.spellings) > MOST_RESPELLED:
        return text, CleanText(columns=names, case="lower")
    pairs = tuple(Replacement(old=old, new=new) for old, new in column.spellings.items())
    return text, ReplaceValues(columns=names, pairs=pairs)


def _unskewed(columns: list[ColumnProfile]) -> Iterator[tuple[str, Spec]]:
    """A log pulls in a long tail of large values. The cube root also takes negative ones."""
    logged = [c for c in columns if c.figures["min"] >= 0 and c.figures["skew"] > 0]
    if names := tuple(column.name for column in logged):
        positive = all(column.figures["min"] > 0 for column in logged)
        yield f"Take the log of {_named(names)}", Transform(columns=names, function="log" if positive else "log1p")
    if rest := tuple(column.name for column in columns if column.name not in names):
        yield f"Take the cube root of {_named(rest)}", Transform(columns=rest, function="cbrt")
