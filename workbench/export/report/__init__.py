"""The report. `outline` lists its sections, `compose` fills them, and each format prints the same document."""

from pathlib import Path
from pkgutil import resolve_name

from workbench.core.files import replacing
from workbench.core.project import Project
from workbench.core.workspace import Workspace
from workbench.export.destination import REPORT

FORMATS = {".html": "html", ".pdf": "pdf", ".xlsx": "workbook"}  # The module that writes each.


def write_report(workspace: Workspace, project: Project, path: Path) -> None:
    from workbench.export.report.compose import compose

    REPORT.check(path, project)
    form = resolve_name(f"{__name__}.{FORMATS[path.suffix.lower()]}")
    document = compose(workspace, project, form.MEDIUM)
    with replacing(path) as draft:
        form.write(document, draft)
