"""The pages for the window to paint."""

from dataclasses import dataclass

from workbench.core.project import Project
from workbench.core.workspace import Workspace
from workbench.export.report.charts import as_png
from workbench.export.report.compose import Exhibits, compose
from workbench.export.report.document import Medium
from workbench.export.report.pages import Pages, paginate


@dataclass(frozen=True)
class Preview:
    pages: Pages
    left_out: dict[str, str]
    exhibits: Exhibits  # Handed back with the next request, so that moving a section draws nothing again.


def preview(workspace: Workspace, project: Project, known: Exhibits) -> Preview:
    document = compose(workspace, project, Medium(as_png), known)
    return Preview(paginate(document), document.left_out, known)
