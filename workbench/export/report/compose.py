"""Fills the outline: computes and draws each view, and tells the story around them."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, replace
from typing import Any

from workbench.core import progress
from workbench.core.analyses.evaluate.importance import Importance
from workbench.core.analyses.explore.profile import Profile
from workbench.core.analyses.leaderboard import LEADERBOARD
from workbench.core.analyses.subject import View
from workbench.core.errors import Refusal, explain
from workbench.core.lazy import np, pd
from workbench.core.project import Project
from workbench.core.spec import key_of
from workbench.core.workspace import Workspace
from workbench.export.report.document import Block, Cell, Chart, Document, Grid, Medium, Paragraph, Section
from workbench.export.report.outline import Entry, current_run, default_title, outline
from workbench.export.report.story import Story


@dataclass(frozen=True)
class Exhibit:
    """A view, computed and drawn."""

    summary: str = ""
    basis: str = ""
    picture: Any = None
    grids: tuple[Grid, ...] = ()
    warnings: tuple[str, ...] = ()
    failure: str = ""
    refused: bool = False  # It does not suit this data, which is nobody's fault.


Exhibits = dict[str, Exhibit]


def compose(workspace: Workspace, project: Project, medium: Medium, known: Exhibits | None = None) -> Document:
    """`known` spares drawing a view again, and is left holding the views of this document."""
    table = project.table
    if table is None:
        raise Refusal("There is nothing to report yet. Open a file first.")
    entries = outline(project, table, workspace.schema(table))
    profile = View(analysis=Profile(), table=table, target=project.experiment.target or None)
    wanted = {"quality": profile} | {entry.key: entry.view for entry in entries if entry.view}
    keys = {name: key_of(view) for name, view in wanted.items()}
    views = {keys[name]: view for name, view in wanted.items()}
    known = {} if known is None else known
    for key in known.keys() - views.keys():
        del known[key]
    for done, (key, view) in enumerate(views.items()):
        if key not in known:
            progress.report("Drawing the report", done, len(views))
            known[key] = _exhibit(workspace, view, medium)

    exhibits = {entry.key: known[keys[entry.key]] for entry in entries if entry.view}
    left_out = {entry.key: entry.unavailable for entry in entries if entry.unavailable}
    left_out |= {key: exhibit.failure for key, exhibit in exhibits.items() if exhibit.failure}
    missed = [e for e in entries if e.key in left_out and (e.added or not exhibits[e.key].refused)]
    gaps = [f"“{entry.heading}” is left out. {left_out[entry.key]}" for entry in missed]
    warnings = None if known[keys["quality"]].failure else known[keys["quality"]].warnings
    run = current_run(project)
    explaining = (e for e in entries if e.view and e.view.run == run and isinstance(e.view.analysis, Importance))
    why = next((exhibits[entry.key].summary for entry in explaining), "")
    story = Story(workspace, project, table, run, warnings, gaps, why)

    def blocks(entry: Entry) -> list[Block]:
        if entry.note:
            return [Paragraph(line) for line in entry.note.text.splitlines() if line.strip()]
        if entry.view:
            return _shown(entry, entry.view, exhibits[entry.key], story)
        return story.tell(entry.key)

    sections = [Section(entry.key, entry.heading, blocks(entry)) for entry in entries if entry.key not in left_out]
    today = datetime.date.today()
    subtitle = f"{table.name} · {today.day} {today:%B %Y}"
    return Document(project.report.title or default_title(project), subtitle, sections, left_out)


def _exhibit(workspace: Workspace, view: View, medium: Medium) -> Exhibit:
    try:
        finding = view.finding(workspace)
        untitled = view.but(analysis=view.analysis.but(title=""))  # The section's heading says it.
        picture = None
        if finding.chart is not None:
            picture = medium.picture(untitled.drawing(finding)) if medium.picture else b""
        grids = tuple(_grid(title, frame, title in finding.raw, medium) for title, frame in finding.tables.items())
    except Exception as error:  # One view must not cost the whole report.
        failure = explain(error) or f"It could not be made ({type(error).__name__})."
        return Exhibit(failure=failure, refused=isinstance(error, Refusal))
    return Exhibit(finding.summary, finding.basis, picture, grids, tuple(note.message for note in finding.notes))


def _shown(entry: Entry, view: View, exhibit: Exhibit, story: Story) -> list[Block]:
    asked = entry.key in story.project.report.with_tables
    # With no model to tell of, the table of the columns is the substance of the report.
    tabular = exhibit.picture is None or (isinstance(view.analysis, Profile) and story.run is None)
    blocks: list[Block] = [Paragraph(exhibit.summary)]
    if exhibit.picture:
        blocks.append(Chart(exhibit.picture, f"{entry.heading}. {exhibit.summary}"))
    for place, grid in enumerate(exhibit.grids):
        printed = asked or (tabular and place == 0)
        if grid.rows and (not grid.raw or (entry.added and printed)):
            blocks.append(replace(grid, folded=not printed))
    settings = view.analysis.but(title="").settings() if entry.added else ""
    about = [
        f"Table: {view.table.name}." if view.table.id != story.table.id else "",
        f"Model: {view.run.chosen}." if view.run and not isinstance(view.analysis, LEADERBOARD) else "",
        f"{settings[0].upper()}{settings[1:]}." if settings else "",
        exhibit.basis,
    ]
    if any(about):
        blocks.append(Paragraph(" ".join(filter(None, about)), "faint"))
    return blocks + [Paragraph(text, "warning") for text in exhibit.warnings if text not in story.warnings_told]


def _grid(title: str, frame: pd.DataFrame, raw: bool, medium: Medium) -> Grid:
    part = frame.iloc[: medium.most_rows, : medium.most_columns]
    columns = [[_cell(value) for value in column.tolist()] for _, column in part.items()]
    return Grid(title, [str(name) for name in part.columns], list(zip(*columns, strict=True)), frame.shape, raw)


def _cell(value: Any) -> Cell:
    if pd.isna(value) is True:
        return None
    if isinstance(value, pd.Timestamp):
        return value.to_pydatetime(warn=False)
    value = value.item() if isinstance(value, np.generic) else value
    return value if type(value) in (str, bool, int, float, datetime.date, datetime.datetime) else str(value)
