"""What workers do for the session. Each task takes the worker's Workspace first."""

from contextlib import suppress
from pathlib import Path

from workbench.core import intake, replay
from workbench.core.analyses.evaluate.importance import Importance
from workbench.core.analyses.subject import View
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.trained import Trained
from workbench.core.frames import to_arrow
from workbench.core.intake.source import ImportOptions
from workbench.core.notes import Note
from workbench.core.outputs import Output
from workbench.core.project import Project
from workbench.core.table import Table
from workbench.core.workspace import TableState, Workspace
from workbench.storage import project_file
from workbench.storage.origin import Origin


def open_table(workspace: Workspace, path: Path, options: ImportOptions) -> tuple[Table, TableState]:
    table = workspace.open(path, options)
    return table, workspace.state(table)


def swap_source(
    workspace: Workspace, project: Project, table: Table, path: Path, options: ImportOptions
) -> replay.Swap:
    swap = replay.swap_source(workspace, project, table, path, options)
    workspace.keep()  # Another worker may be the one to go on with it.
    return swap


def write_table(workspace: Workspace, table: Table, path: Path) -> None:
    intake.write([to_arrow(workspace.whole_frame(table), rows=False)], path)


def write_output(workspace: Workspace, output: Output, path: Path) -> None:
    output.write(workspace, path)


def save_project(workspace: Workspace, project: Project, path: Path) -> Origin:
    workspace.keep()
    project_file.save_project(project, workspace.store, path)
    return Origin.of(path)


def save_again(workspace: Workspace, project: Project, origin: Origin) -> Origin:
    """Add what the store has gained since to a saved project, unless that file has been replaced or moved."""
    return origin if origin.changed() or not origin.path.exists() else save_project(workspace, project, origin.path)


def read_answers(workspace: Workspace, run: Run) -> None:
    """Have a run's stored predictions in memory, before a view asks for them."""
    Trained(workspace, run).predictions()


def fit_chosen(workspace: Workspace, run: Run, explain: bool = True) -> None:
    """Leave the chosen model in the store, and its column importance, so that a report of it fits nothing."""
    Trained(workspace, run).final_model()
    if explain:
        with suppress(Refusal):
            View(analysis=Importance(), table=run.table, run=run).finding(workspace)


def load_project(workspace: Workspace, path: Path) -> tuple[Project, Origin | None, list[Note]]:
    origin, project = Origin.of(path), project_file.load_project(path, workspace.store)
    return project, origin, project.version_notes()


def recover(workspace: Workspace, folder: Path) -> tuple[Project, Origin | None, list[Note]]:
    from workbench.storage.sitting import restore

    project, origin = restore(folder, workspace.store)
    return project, origin, project.version_notes()
