"""What workers do for a view: compute it, draw it, and follow a click on it. Results hold nothing of pandas."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from workbench.core import intake
from workbench.core.analyses.subject import View
from workbench.core.browse import Browse
from workbench.core.calls import build
from workbench.core.errors import Refusal
from workbench.core.figures import render
from workbench.core.figures.canvas import Lead, Range
from workbench.core.figures.picture import Look, Picture
from workbench.core.files import replacing
from workbench.core.frames import to_arrow
from workbench.core.lazy import np, pa
from workbench.core.notes import Action, Note
from workbench.core.spec import Spec
from workbench.core.steps.table.filter import Filter
from workbench.core.table import Table
from workbench.core.workspace import TableState, Workspace


@dataclass(frozen=True)
class Shown:
    summary: str
    basis: str
    picture: Picture | None
    tables: dict[str, pa.Table]
    leading: frozenset[str]  # The tables whose rows can be clicked.
    notes: list[Note]
    actions: list[Action]


@dataclass(frozen=True)
class Click:
    """A region of the chart, a box dragged in one of its panels, or a row of one of its tables."""

    index: int
    box: tuple[Range, Range] | None = None
    table: str | None = None


@dataclass(frozen=True)
class Destination:
    change: Spec | None = None
    title: str = ""
    state: TableState | None = None
    positions: pa.Array | None = None
    filter: Filter | None = None
    table: Table | None = None


def show(workspace: Workspace, view: View, look: Look) -> Shown:
    finding = view.finding(workspace)
    picture = None if finding.chart is None else render.picture(view.drawing(finding), look)[0]
    tables = {title: to_arrow(table, rows=title in finding.raw) for title, table in finding.tables.items()}
    return Shown(
        finding.summary, finding.basis, picture, tables, frozenset(finding.leads), finding.notes, finding.actions
    )


def redraw(workspace: Workspace, view: View, look: Look) -> Picture:
    """The picture alone, for a zoom or a new size."""
    return render.picture(view.drawing(view.finding(workspace)), look)[0]


def compute(workspace: Workspace, view: View) -> None:
    """Do a view's costly work, which leaves its results in the store."""
    view.finding(workspace)


def count_warnings(workspace: Workspace, view: View) -> int:
    return len(view.finding(workspace).notes)


def browse(workspace: Workspace, table: Table, wanted: Browse) -> pa.Array:
    """The positions of the rows for the grid to show."""
    return pa.array(wanted.positions(workspace.frame(table)))


def save_chart(workspace: Workspace, view: View, look: Look, path: Path) -> None:
    if (form := path.suffix[1:].lower()) not in ("png", "svg", "pdf"):
        raise Refusal(f"A chart cannot be saved as “{path.name}”. Use .png, .svg or .pdf.")
    contents = render.encoded(view.drawing(view.finding(workspace)), look, form)
    with replacing(path) as draft:
        draft.write_bytes(contents)


def save_table(workspace: Workspace, view: View, title: str, path: Path) -> None:
    intake.write([to_arrow(view.finding(workspace).tables[title], rows=False)], path)


def save_rows(workspace: Workspace, table: Table, positions: pa.Array, path: Path) -> None:
    intake.write([to_arrow(workspace.frame(table).take(positions.to_numpy()), rows=False)], path)


def follow(workspace: Workspace, view: View, look: Look, click: Click) -> Destination:
    lead, title = _lead(workspace, view, look, click)
    if lead is None or lead.change:
        return Destination(lead.change if lead else None)
    frame, step = workspace.frame(view.table), Filter(conditions=lead.where) if lead.where else None
    rows = lead.rows() if lead.rows else build(Filter(conditions=lead.where).call(frame, workspace), frame).index
    positions = pa.array(frame.index.get_indexer(np.asarray(rows, "int64")))
    title = lead.title or title or " and ".join(condition.caption() for condition in lead.where)
    return Destination(None, title, workspace.state(view.table), positions, step, view.table)


def _lead(workspace: Workspace, view: View, look: Look, click: Click) -> tuple[Lead | None, str]:
    finding = view.finding(workspace)
    if click.table is not None:
        return finding.leads[click.table](click.index), ""
    with render.drawn(view.drawing(finding), look) as canvas:
        if click.box:
            return canvas.boxes[canvas.figure.axes[click.index]](*click.box), ""
        mark = canvas.marks[click.index]
        return mark.lead, "" if mark.lead and mark.lead.where else mark.tip.replace("\n", " · ")
