"""Bringing numbers to a common scale."""

from workbench.core.calls import Call, call
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep


class Scale(ColumnStep):
    """Bring numbers to a common scale, so that no column counts more for its unit alone."""

    kind = "scale"
    label = "Scale"
    group = "Numbers"
    scales = True
    columns: tuple[str, ...] = option((), "Columns", offer=columns("number"), blank="All number columns")

    def transformer(self, purpose: Purpose) -> Call:
        return call("sklearn.preprocessing:StandardScaler")
