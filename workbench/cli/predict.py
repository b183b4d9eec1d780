"""Score a file with a project's chosen model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.common import declare_import_options, import_options, warn
from workbench.core.errors import Refusal
from workbench.core.evaluation.prediction.intervals import USUAL_COVERAGE
from workbench.core.evaluation.prediction.predict import predict_file
from workbench.core.workspace import Workspace
from workbench.storage.project_file import load_project


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="a .csv, .xlsx or .parquet file")
    parser.add_argument(
        "--coverage",
        type=float,
        default=USUAL_COVERAGE,
        metavar="SHARE",
        help="for a number: the share of true values that the intervals should hold (default %(default)s)",
    )
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    if not 0 < options.coverage < 1:
        raise Refusal(f"--coverage must lie between 0 and 1, such as 0.95, not {options.coverage:g}.")
    project = load_project(options.project, workspace.store)
    if project.run is None or not project.run.chosen:
        raise Refusal(f"“{options.project.name}” holds no model. Compare models, then save it again.")
    warn(project.version_notes())
    warn(predict_file(workspace, project.run, options.file, import_options(options), options.out, options.coverage))
