"""What the report holds. Its items name tables and runs, so that they always show the present state."""

from workbench.core.analyses.base import Analysis
from workbench.core.spec import Spec


class Added(Spec):
    """A view that the analyst added from a page."""

    kind = "report_view"
    table_id: str
    run_id: str | None = None
    model: str | None = None
    analysis: Analysis


class Report(Spec):
    kind = "report"
    items: tuple[Added, ...] = ()

    def adding(self, item: Added) -> "Report":
        return self.but(items=(*self.items, item))
