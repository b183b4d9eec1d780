"""Write a project's report or script."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.outputs import declare_outputs, write_outputs
from workbench.core.workspace import Workspace
from workbench.storage.project_file import load_project


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    declare_outputs(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    write_outputs(workspace, load_project(options.project, workspace.store), options)
