"""The files that `compare` and `run` can leave behind."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.core.evaluation.trained import Trained
from workbench.core.project import Project
from workbench.core.workspace import Workspace


def declare_outputs(parser: ArgumentParser) -> None:
    parser.add_argument("--save", type=Path, metavar="OUT.wbench", help="save the project, with the best model")
    parser.add_argument("--report", type=Path, metavar="OUT", help="write the report")
    parser.add_argument("--script", type=Path, metavar="OUT.py", help="write a script that gives the same score")


def write_outputs(workspace: Workspace, project: Project, options: Namespace) -> None:
    from workbench.export.report import write_report
    from workbench.jobs import tasks

    if options.save:
        if project.run:
            Trained(workspace, project.run).final_model()
        tasks.save_project(workspace, project, options.save)
    if options.report:
        write_report(workspace, project, options.report)
    if options.script and project.run:
        tasks.write_script(workspace, project.run, options.script)
