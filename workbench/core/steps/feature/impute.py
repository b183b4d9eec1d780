"""Filling gaps."""

from typing import Literal

from workbench.core.calls import Call, call
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep


class Impute(ColumnStep):
    """Fill gaps with a value learned from the training rows."""

    kind = "impute"
    label = "Fill gaps"
    group = "Gaps"
    columns: tuple[str, ...] = option((), "Columns", offer=columns("number"), blank="All number columns")
    strategy: Literal["median", "mean"] = option("median", "Fill with", offer={"median": "Median", "mean": "Mean"})

    def transformer(self, purpose: Purpose) -> Call:
        return call("sklearn.impute:SimpleImputer", strategy=self.strategy, keep_empty_features=True)
