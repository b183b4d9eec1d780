"""Describe every column of a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.common import declare_import_options, print_json, print_table, read_table
from workbench.core.analyses.explore.profile import profile_json
from workbench.core.words import number
from workbench.core.workspace import Workspace


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write a report")
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    table = read_table(workspace, options.file, options)
    profile = profile_json(workspace.frame(table))
    if options.report:
        from workbench.core.project import Project
        from workbench.export.report import write_report

        write_report(workspace, Project().with_table(table), options.report)
    if options.json:
        print_json(profile)
    else:
        rows = [
            [c["name"], c["kind"], str(c["missing"]), str(c["distinct"]), number(c["mean"])] for c in profile["columns"]
        ]
        print_table([["Column", "Type", "Missing", "Distinct", "Mean"], *rows])
