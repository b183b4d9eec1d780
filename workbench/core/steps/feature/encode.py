"""Turning categories and text into numbers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from workbench.core.calls import Call
from workbench.core.lazy import pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import Values, option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep
from workbench.core.words import count, quoted

LISTED_LEVELS = 1000  # Of each column, in a table of codes.


class Encoding(ColumnStep):
    group = "Encode"
    types = ("category",)
    also = ("boolean", "number", "text")
    columns: tuple[str, ...] = option((), "Columns", offer=columns(*types, *also), blank="All category columns")


def _codes(fitted: Any, values: list[Any], title: str) -> dict[str, pd.DataFrame]:
    """Each category beside what it becomes."""
    rows = [
        (name, level, value)
        for name, levels, its in zip(fitted.columns_, fitted.levels_, values, strict=True)
        for level, value in zip(levels[:LISTED_LEVELS], its, strict=False)
    ]
    return {"Codes": pd.DataFrame(rows, columns=["Column", "Category", title])}


class OneHot(Encoding):
    """Give each category a column of its own, holding 0 or 1. A gap is a category too."""

    kind = "one_hot"
    label = "One-hot encode"
    makes = ".* = .*"
    max_categories: int = option(
        30, "Most columns for each", "The rarest categories share the last one.", low=2, high=2000
    )
    drop_first: bool = option(False, "Drop the first category", "The others imply it. Suits a plain regression.")

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("encoders:OneHotCoder", most=self.max_categories, drop_first=self.drop_first)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        for name, merged in zip(fitted.columns_, fitted.merged_, strict=True):
            if merged:
                yield f"The {merged:,} rarest categories of “{name}” share one column."


def _levels(values: Values, scope: Scope) -> dict[str, str]:
    chosen = (scope.schema.by_name.get(name) for name in values["columns"])
    return {level: level for level in sorted({level for known in chosen if known for level in known.levels})}


class Ordinal(Encoding):
    """Number the categories from 0: alphabetically (label encoding), or in your order. An unseen one is -1."""

    kind = "ordinal_encode"
    label = "Ordinal or label encode"
    order: tuple[str, ...] = option(
        (),
        "Order",
        "Tick the categories from the lowest to the highest.",
        offer=_levels,
        when=lambda values, scope: bool(values["columns"]),
        blank="Alphabetical",
    )

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("encoders:OrdinalCoder", order=self.order if self.columns else ())

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        for name, levels in zip(fitted.columns_, fitted.levels_, strict=True):
            if fitted.order and (rest := levels[len(fitted.order) :]):
                yield f"In “{name}”, your order lacks {quoted(rest)}, which come last."

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        return _codes(fitted, [range(len(levels)) for levels in fitted.levels_], "Code")


class TargetEncode(Encoding):
    """Replace each category by its mean of the target. Training rows are cross-fitted, so none sees its own."""

    kind = "target_encode"
    label = "Target encode"
    needs_target = True
    makes = r".* \(class \d+\)"
    smoothing: float = option(
        10.0, "Smoothing", "A category with fewer rows than this stays near the overall mean.", low=0, high=1000
    )

    def call(self, purpose: Purpose) -> Call:
        self.task(purpose)
        options = {"classes": purpose.classes, "smoothing": self.smoothing, "seed": purpose.seed}
        return self.on_columns("encoders:TargetCoder", **options)

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        title = f"Share of class {fitted.classes_[0] + 1}" if fitted.classes_ else "Mean of the target"
        return _codes(fitted, [values[0] for values in fitted.values_], title)


class Frequency(Encoding):
    """Replace each category by its share of the training rows."""

    kind = "frequency_encode"
    label = "Frequency encode"

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("encoders:FrequencyCoder")

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        return _codes(fitted, [values[0] for values in fitted.values_], "Share of the rows")


class MergeRare(Encoding):
    """Put the rare categories, and any that were never seen, together as “(other)”."""

    kind = "merge_rare"
    label = "Merge rare categories"
    percent: float = option(1.0, "Rare is below (% of rows)", low=0, high=50)
    most: int = option(50, "Most categories to keep", low=1, high=2000)

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("encoders:RareMerger", share=self.percent / 100, most=self.most)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        for name, levels in zip(fitted.columns_, fitted.levels_, strict=True):
            if rows := int((after[name].cat.codes == len(levels)).sum()):
                merged = count(before[name].nunique() - len(levels), "category", "categories")
                yield f"Merged {merged} of “{name}”, in {count(rows, 'row')}."


class Tfidf(ColumnStep):
    """Turn free text into a column for each common word, weighted by how well it tells the rows apart."""

    kind = "tfidf"
    label = "Words of a text (TF-IDF)"
    group = "Encode"
    types = ("text",)
    also = ("category",)
    makes = ".* has “.*”"
    columns: tuple[str, ...] = option((), "Columns", offer=columns(*types, *also), blank="All text columns")
    most: int = option(100, "Most columns for each", low=1, high=5000)
    unit: Literal["words", "pairs", "letters"] = option(
        "words",
        "Count",
        "Runs of letters suit Korean, where a word takes many endings.",
        offer={"words": "Words", "pairs": "Words and pairs of words", "letters": "Runs of 2 or 3 letters"},
    )

    @property
    def slow(self) -> bool:
        return True

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("encoders:WordWeigher", most=self.most, unit=self.unit)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        if empty := [name for name in fitted.columns_ if name not in dict(fitted.weighers_)]:
            yield f"Dropped {quoted(empty)}, in which there is no word."
