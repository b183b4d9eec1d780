"""Filling gaps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Self

from workbench.core.calls import Call
from workbench.core.lazy import pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep, blanked_infinities
from workbench.core.words import count, number

STRATEGIES = {
    "median": "Median",
    "mean": "Mean",
    "most_frequent": "Most frequent value",
    "constant": "A constant",
    "knn": "Mean of similar rows (k-NN)",
    "iterative": "Predicted from others (iterative)",
}


class Impute(ColumnStep):
    """Fill gaps with a value learned from the training rows. A category takes its most frequent value."""

    kind = "impute"
    label = "Fill gaps"
    group = "Gaps and outliers"
    types = ("number", "category", "boolean")
    also = ("text", "date")
    makes = ".* was missing"
    columns: tuple[str, ...] = option((), "Columns", offer=columns(), blank="All numbers and categories")
    strategy: Literal["median", "mean", "most_frequent", "constant", "knn", "iterative"] = option(
        "median", "Fill with", offer=STRATEGIES
    )
    value: str = option("", "Constant", blank="0, or “missing”", when={"strategy": "constant"})
    neighbours: int = option(5, "Similar rows", when={"strategy": "knn"}, low=1, high=100)
    flag: bool = option(False, "Add a was-missing flag", "That a value was missing may itself tell something.")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if column is None:
            return cls()
        known = scope.schema.by_name[column]
        if not known.missing or column == scope.target:
            return None
        return cls(columns=(column,), strategy="median" if known.type in ("number", "date") else "most_frequent")

    @property
    def slow(self) -> bool:
        return self.strategy in ("knn", "iterative")

    def call(self, purpose: Purpose) -> Call:
        extras: dict[str, dict[str, Any]] = {
            "constant": {"value": self.value},
            "knn": {"neighbours": self.neighbours, "seed": purpose.seed},
            "iterative": {"seed": purpose.seed},
        }
        options = extras.get(self.strategy, {})
        return self.on_columns("imputers:GapFiller", strategy=self.strategy, flag=self.flag, **options)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        gaps = [found for name in fitted.columns_ if (found := int(before[name].isna().sum()))]
        yield f"Filled {count(sum(gaps), 'gap')} in {count(len(gaps), 'column')}."
        yield from blanked_infinities(fitted, before)

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        fills = [
            "(row by row)" if name in fitted.context_ else number(fill, 6) if isinstance(fill, float) else str(fill)
            for name, fill in zip(fitted.columns_, fitted.fills_, strict=True)
        ]
        return {"Fills": pd.DataFrame({"Column": fitted.columns_, "Filled with": fills})}
