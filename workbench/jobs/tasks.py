"""What workers do for the session. Each task takes the worker's Workspace first."""

from pathlib import Path

from workbench.core import intake
from workbench.core.evaluation.run import Run
from workbench.core.files import replacing
from workbench.core.frames import to_arrow
from workbench.core.intake.source import ImportOptions
from workbench.core.outputs import Output
from workbench.core.project import Project
from workbench.core.table import Table
from workbench.core.workspace import TableState, Workspace
from workbench.export.script import script_for
from workbench.storage import project_file


def open_table(workspace: Workspace, path: Path, options: ImportOptions) -> tuple[Table, TableState]:
    table = workspace.open(path, options)
    return table, workspace.state(table)


def write_table(workspace: Workspace, table: Table, path: Path) -> None:
    intake.write([to_arrow(workspace.whole_frame(table), rows=False)], path)


def write_output(workspace: Workspace, output: Output, path: Path) -> None:
    output.write(workspace, path)


def write_script(workspace: Workspace, run: Run, path: Path) -> None:
    text = script_for(workspace, run)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def save_project(workspace: Workspace, project: Project, path: Path) -> None:
    workspace.keep()
    project_file.save_project(project, workspace.store, path)


def load_project(workspace: Workspace, path: Path) -> Project:
    return project_file.load_project(path, workspace.store)
