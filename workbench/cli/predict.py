"""Score a file with a project's chosen model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.common import declare_import_options, import_options
from workbench.core.errors import Refusal
from workbench.core.evaluation.predict import predict_file
from workbench.core.workspace import Workspace
from workbench.storage.project_file import load_project


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="a .csv, .xlsx or .parquet file")
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    result = load_project(options.project, workspace.store).run
    if result is None or not result.chosen:
        raise Refusal(f"“{options.project.name}” holds no model. Compare models, then save it again.")
    predict_file(workspace, result, options.file, import_options(options), options.out)
