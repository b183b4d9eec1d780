"""The report, as one HTML file that loads nothing."""

import base64
from pathlib import Path
from typing import Any

from workbench.core.analyses.evaluate import EVALUATE
from workbench.core.analyses.explore import EXPLORE
from workbench.core.analyses.subject import View
from workbench.core.errors import Refusal
from workbench.core.figures.picture import Look
from workbench.core.figures.render import encoded
from workbench.core.files import RESOURCES, replacing
from workbench.core.project import Project
from workbench.core.scope import Scope
from workbench.core.words import number
from workbench.core.workspace import Workspace


def write_report(workspace: Workspace, project: Project, path: Path) -> None:
    import jinja2

    table, run = project.table, project.run if project.run and project.is_current(project.run) else None
    if table is None:
        raise Refusal("There is nothing to report yet. Open a file first.")
    scope = Scope(workspace.schema(table), run=run)
    standard = [*EXPLORE[:2], *(kind for kind in EVALUATE[:2] if run and kind.suits(scope))]
    views = [View(analysis=kind().fill(scope), table=table, run=run if kind.needs_run else None) for kind in standard]
    for item in project.report.items:
        its_run = next((r.but(chosen=item.model) for r in project.runs if r.id == item.run_id), None)
        if (its_table := project.table_by_id(item.table_id)) and (its_run is None or project.is_current(its_run)):
            views.append(View(analysis=item.analysis, table=its_table, run=its_run))
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(RESOURCES / "templates"), autoescape=True)
    sections = [_section(workspace, view) for view in views]
    page = pages.get_template("report.html").render(table=table, run=run, sections=sections, number=number)
    with replacing(path) as draft:
        draft.write_text(page, "utf-8")


def _section(workspace: Workspace, view: View) -> dict[str, Any]:
    finding = view.finding(workspace)
    png = b"" if finding.chart is None else encoded(view.drawing(finding), Look(scale=2), "png")
    return {"title": view.analysis.label, "finding": finding, "png": base64.b64encode(png).decode()}
