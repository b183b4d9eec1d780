"""Read a file as the window does, and write it as .parquet, .csv or .xlsx."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.common import declare_import_options, read_table
from workbench.core import intake
from workbench.core.workspace import Workspace


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("out", type=Path)
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    table = read_table(workspace, options.file, options)
    intake.write([workspace.source_table(table.source)], options.out)
