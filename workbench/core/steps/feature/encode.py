"""Turning categories into numbers."""

from workbench.core.calls import Call, call
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep


class OneHot(ColumnStep):
    """Give each category a column of its own, holding 0 or 1."""

    kind = "one_hot"
    label = "One-hot encode"
    group = "Encode"
    types = ("category", "boolean")
    columns: tuple[str, ...] = option((), "Columns", offer=columns(*types), blank="All category columns")
    max_categories: int = option(30, "Most columns for each", "The rarest categories share the last one.", low=2)

    def transformer(self, purpose: Purpose) -> Call:
        return call(
            "sklearn.preprocessing:OneHotEncoder",
            max_categories=self.max_categories,
            handle_unknown="infrequent_if_exist",
            sparse_output=False,
        )
