"""Describe every column of a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.common import declare_import_options, print_json, print_table, read_table, warn
from workbench.core.errors import Refusal
from workbench.core.profile.columns import ColumnProfile
from workbench.core.profile.doubts import doubts
from workbench.core.profile.table import TableProfile, profile_of
from workbench.core.table import Table
from workbench.core.words import count, number, shorten
from workbench.core.workspace import Workspace

FIGURES = {"mean": "Mean", "std": "Deviation", "min": "Least", "median": "Median", "max": "Greatest"}


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--report", type=_report_path, metavar="OUT", help="write a report, as .html, .pdf or .xlsx")
    parser.add_argument(
        "--full",
        action="store_true",
        help="write the ydata-profiling report: to --report, or else FILE-profile.html here",
    )
    declare_import_options(parser)


def _report_path(name: str) -> Path:
    from workbench.cli.outputs import report_path  # It loads what a profile with no report never needs.

    return report_path(name)


def run(workspace: Workspace, options: Namespace) -> None:
    if options.report and options.report.resolve() == options.file.resolve():
        raise Refusal(f"The report would overwrite “{options.file.name}”. Give it another name.")
    table = read_table(workspace, options.file, options)
    if options.full:
        from workbench.core.analyses.explore.full_report import FullReport

        path = options.report or Path(f"{options.file.stem}-profile.html")
        FullReport.of(table).write(workspace, path)
    elif options.report:
        _write_report(workspace, table, options.report)
    profile = profile_of(workspace.frame(table))
    notes = doubts(profile)
    if options.json:
        print_json(profile.as_json() | {"warnings": [note.as_json() for note in (*table.source.notes, *notes)]})
    else:
        _print(profile)
        warn(notes)


def _write_report(workspace: Workspace, table: Table, path: Path) -> None:
    from workbench.core.project import Project
    from workbench.export.report import write_report

    write_report(workspace, Project().with_table(table), path)


def _print(profile: TableProfile) -> None:
    def line(column: ColumnProfile) -> list[str]:
        figures = (column.figures.get(name) for name in FIGURES)
        written = [figure if isinstance(figure, str) else number(figure) for figure in figures]
        return [shorten(column.name, 40), column.type, f"{column.missing:,}", f"{column.distinct:,}", *written]

    repeats = count(len(profile.repeats), "repeated row")
    print(f"{count(profile.rows, 'row')}, {count(len(profile.columns), 'column')}, {repeats}\n")
    print_table([["Column", "Type", "Missing", "Distinct", *FIGURES.values()], *map(line, profile.columns)])
