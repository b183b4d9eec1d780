"""A file that a view offers to write."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from workbench.core.spec import Spec

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

TABLE_FORMATS = "CSV (*.csv);;Excel workbook (*.xlsx);;Parquet (*.parquet)"


class Output(Spec):
    """An action's change: the window asks where to put the file, and a worker writes it. Its label names the job."""

    formats: ClassVar[str] = TABLE_FORMATS
    disposable: ClassVar[bool] = False  # Writing it spoils the process, which is then replaced.
    stem: str = "table"  # The file name that is suggested.

    def write(self, workspace: Workspace, path: Path) -> None:
        raise NotImplementedError
