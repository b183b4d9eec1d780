"""The catalogue of table steps, in the order of their menu."""

from workbench.core.steps.base import TableStep
from workbench.core.steps.table.cells import EditCell
from workbench.core.steps.table.columns import DropColumns, KeepColumns, Rename
from workbench.core.steps.table.combine import Append, Join, Key
from workbench.core.steps.table.dates import Cycle, DateParts
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.steps.table.formula import Formula
from workbench.core.steps.table.group import Aggregate, Measure, TimeSteps
from workbench.core.steps.table.numbers import BinAt, Transform
from workbench.core.steps.table.picked import PickRows
from workbench.core.steps.table.reshape import Melt, Pivot
from workbench.core.steps.table.retype import Retype
from workbench.core.steps.table.rows import DropDuplicates, DropGaps, Sample, Sort
from workbench.core.steps.table.text import CleanText, SplitText
from workbench.core.steps.table.values import BlankValues, Replacement, ReplaceValues

__all__ = ["TABLE_STEPS", "Condition", "Key", "Measure", "PickRows", "Replacement"]

TABLE_STEPS: tuple[type[TableStep], ...] = (
    *(Filter, Sort, Sample, DropDuplicates, DropGaps),
    *(KeepColumns, DropColumns, Rename, Retype),
    *(ReplaceValues, BlankValues, CleanText, Transform, EditCell),
    *(Formula, SplitText, DateParts, Cycle, BinAt),
    *(Aggregate, TimeSteps, Melt, Pivot),
    *(Join, Append),
)
