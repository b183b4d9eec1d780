"""Read a file as the window does, and write it as .parquet, .csv or .xlsx."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.common import declare_import_options, read_table
from workbench.core import intake
from workbench.core.errors import Refusal
from workbench.core.words import count
from workbench.core.workspace import Workspace


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("out", type=Path)
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    from workbench.core.intake.writer import check_ending

    check_ending(options.out)
    if options.out.exists() and options.out.samefile(options.file):
        raise Refusal(f"“{options.out.name}” is the file that is being read. Write to another name.")
    with _WithoutPandas():
        source = read_table(workspace, options.file, options).source
        table = workspace.source_table(source)
        intake.write([table], options.out)
    print(f"{count(table.num_rows, 'row')} × {count(table.num_columns, 'column')}. {source.summary}.")


class _WithoutPandas:
    """Arrow imports pandas, if it can, to look at any Python value. That takes longer than reading most files."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)

    def __enter__(self) -> None:
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
