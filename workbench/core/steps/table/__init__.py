"""The catalogue of table steps, in the order of their menu."""

from workbench.core.steps.base import TableStep
from workbench.core.steps.table.filter import Filter

TABLE_STEPS: tuple[type[TableStep], ...] = (Filter,)
