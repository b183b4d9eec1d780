"""The files that `compare` and `run` can leave behind."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.project import Project
from workbench.core.workspace import Workspace
from workbench.export.destination import MODEL, REPORT, SCRIPT, Kind, check_folder, with_model


def _checked(kind: Kind) -> Callable[[str], Path]:
    """A wrong ending or folder is refused as the command is parsed, not after the models were compared."""
    return lambda name: kind.check(Path(name))


def _project_path(name: str) -> Path:
    return check_folder(Path(name))


report_path = _checked(REPORT)


def declare_outputs(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--save", type=_project_path, metavar="OUT.wbench", help="save the project, with the best model")
    add("--report", type=report_path, metavar="OUT", help="write the report, as .html, .pdf or .xlsx")
    add("--script", type=_checked(SCRIPT), metavar="OUT", help="write a .py or .ipynb that gives the same score")
    add("--export-model", type=_checked(MODEL), metavar="OUT.zip", help="write the fitted model, with an example")


def write_outputs(workspace: Workspace, project: Project, options: Namespace) -> None:
    run = project.run
    for kind, path in ((REPORT, options.report), (SCRIPT, options.script), (MODEL, options.export_model)):
        if path:
            kind.check(path, project)
    if (options.script or options.export_model) and not project.is_current(with_model(run)):
        raise Refusal("The models are out of date: the table or its steps have changed. Compare them again.")
    if options.script:
        from workbench.export.script import write_script

        write_script(workspace, run, options.script)
    if options.report:
        from workbench.export.report import write_report

        write_report(workspace, project, options.report)
    if options.export_model:
        from workbench.export.model import write_model

        write_model(workspace, run, options.export_model)
    if options.save:
        from workbench.jobs import tasks

        if run and run.chosen:
            tasks.fit_chosen(workspace, run, explain=not run.experiment.budget)  # A budget has no time for it.
        tasks.save_project(workspace, project, options.save)
