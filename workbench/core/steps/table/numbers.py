"""Fixed functions of a number. They learn nothing from the rows, so they may come before the split."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.lazy import np, pd
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.steps.table.parts import as_floats, with_columns
from workbench.core.steps.table.shapes import ColumnsStep, OneColumnStep, blanked
from workbench.core.words import count, listing, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

FUNCTIONS = {  # The label, the name of what it makes, and the values that it cannot take.
    "log": ("Natural log", "log({})", "zero or negative"),
    "log1p": ("Log of 1 + the value", "log(1 + {})", "-1 or less"),
    "log10": ("Log to base 10", "log10({})", "zero or negative"),
    "exp": ("Exp", "exp({})", "above 709"),
    "sqrt": ("Square root", "sqrt({})", "negative"),
    "cbrt": ("Cube root", "cbrt({})", ""),
    "square": ("Square", "{}²", "too large"),
}


class Transform(ColumnsStep):
    """Take the log or a root, which draws in a long tail, or undo one."""

    kind = "transform"
    label = "Log, exp or root"
    group = "Values"
    types = ("number",)
    columns: tuple[str, ...] = option((), "Columns", offer=columns(*types))
    function: Literal["log", "log1p", "log10", "exp", "sqrt", "cbrt", "square"] = option(
        "log", "Function", offer={name: words[0] for name, words in FUNCTIONS.items()}
    )
    keep: bool = option(False, "Keep the original too")
    blank_unfit: bool = option(False, "Make unfit values gaps", "Such as a negative number, which has no log.")

    def caption(self) -> str:
        made = listing(FUNCTIONS[self.function][1].format(name) for name in self.columns)
        return f"{'Add' if self.keep else 'Use'} {made}" if made else self.label

    def _names(self, frame: pd.DataFrame) -> dict[str, str]:
        form = FUNCTIONS[self.function][1]
        return {name: unused(form.format(name), frame.columns) if self.keep else name for name in self.columns}

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        for name in self.chosen(frame):
            if not self.blank_unfit and (unfit := int(outside_domain(as_floats(frame[name]), self.function).sum())):
                raise Refusal(
                    f"“{name}” is {FUNCTIONS[self.function][2]} in {count(unfit, 'row')}, where this function has no "
                    "result. Choose another function, or tick “Make unfit values gaps”."
                )
        return call(apply_function, self.function, self._names(frame))

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        for name, made in self._names(before).items() if self.blank_unfit else ():
            yield from blanked(before[name], after[made])


def outside_domain(values: np.ndarray, function: str) -> np.ndarray:
    if function in ("exp", "square"):
        return values > 709 if function == "exp" else np.abs(values) > 1e154
    if function in ("sqrt", "cbrt"):
        return values < (0 if function == "sqrt" else -np.inf)
    return values <= (-1 if function == "log1p" else 0)


def apply_function(table: pd.DataFrame, function: str, names: dict[str, str]) -> pd.DataFrame:
    made = {}
    for name, new in names.items():
        with np.errstate(all="ignore"):
            made[new] = getattr(np, function)(as_floats(table[name]))
        made[new][outside_domain(as_floats(table[name]), function)] = np.nan
    return with_columns(table, made, after=list(names)[-1])


class BinAt(OneColumnStep):
    """Add a column that sorts numbers into ranges, at edges that you give. The outer ranges have no end."""

    kind = "bin_at"
    label = "Bin at given edges"
    group = "New columns"
    types = ("number",)
    column: str = option("", "Column", offer=columns(*types))
    edges: tuple[float, ...] = option((), "Edges", "Put commas between them.", blank="18, 40, 65")
    labels: tuple[str, ...] = option((), "Labels", "One more than there are edges.", blank="The ranges")
    upper: bool = option(False, "An edge ends its range", "Otherwise a value on an edge goes to the range above.")

    def caption(self) -> str:
        return f"Bin {self.column} at {listing(f'{edge:.12g}' for edge in self.edges)}" if self.edges else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        self.chosen(frame)
        if not (edges := sorted(set(self.edges))):
            raise Refusal("Type the edges, with commas between them.")
        labels = list(self.labels) or range_labels(edges, self.upper)
        if len(set(labels)) != len(labels) or len(labels) != len(edges) + 1:
            raise Refusal(f"These edges make {len(edges) + 1} ranges. Type that many different labels, or none.")
        return call(bin_at, self.column, edges, labels, self.upper, unused(f"{self.column} (bin)", frame.columns))


def range_labels(edges: list[float], upper: bool) -> list[str]:
    """Each edge is written with as few digits as tell it from the others."""
    for digits in (6, 12, 17):
        texts = [np.format_float_positional(edge, digits, fractional=False, trim="-") for edge in edges]
        if len(set(texts)) == len(texts):
            break
    if not texts:
        return ["all"]
    if upper:
        return [f"≤ {texts[0]}", *(f"> {low} to {high}" for low, high in pairwise(texts)), f"> {texts[-1]}"]
    return [f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}"]


def binned(values: np.ndarray, edges: list[float], labels: list[str], upper: bool) -> pd.Categorical:
    codes = np.searchsorted(edges, values, side="left" if upper else "right")
    return pd.Categorical.from_codes(np.where(np.isnan(values), -1, codes), pd.Index(labels, dtype=object), True)


def bin_at(
    table: pd.DataFrame, name: str, edges: list[float], labels: list[str], upper: bool, new: str
) -> pd.DataFrame:
    return with_columns(table, {new: binned(as_floats(table[name]), edges, labels, upper)}, after=name)
