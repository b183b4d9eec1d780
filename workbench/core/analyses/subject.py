"""What an analysis looks at, and a view: the analysis together with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.trained import Trained
from workbench.core.figures.canvas import Canvas
from workbench.core.figures.render import Draw
from workbench.core.lazy import pd
from workbench.core.spec import Spec, key_of
from workbench.core.store import Bundle
from workbench.core.table import Table
from workbench.core.workspace import Workspace

T = TypeVar("T")


@dataclass
class Subject:
    workspace: Workspace
    table: Table
    run: Run | None = None
    target: str | None = None  # As chosen on the Model page.

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.workspace.frame(self.table)

    @cached_property
    def trained(self) -> Trained:
        if self.run is None or not self.run.chosen:
            raise Refusal("There is no model yet. Choose a target on the Model page and press Compare.")
        return Trained(self.workspace, self.run)

    @property
    def owner(self) -> str:
        return self.run.id if self.run else self.table.key

    def remember(self, key: Any, compute: Callable[[], T]) -> T:
        """Keep a quick result in memory. `key` is JSON values and specs: a name, and all that the result depends on."""
        return self.workspace.remember(key_of(self.owner, key), compute)

    def remembered(self, key: Any) -> Any:
        """What `remember` still has, or None."""
        return self.workspace.remembered(key_of(self.owner, key))

    def costly(self, key: Any, compute: Callable[[], Bundle], button: str = "") -> Bundle:
        """Compute in a job that shows progress and can be cancelled. With a `button`, only once that is pressed."""
        return self.workspace.costly(self.owner, key, compute, button)


class View(Spec):
    kind = "view"
    analysis: Analysis
    table: Table  # For a view of a run, the table as that run saw it.
    run: Run | None = None
    target: str | None = None

    def finding(self, workspace: Workspace) -> Finding:
        def compute() -> Finding:
            subject = Subject(workspace, self.table, self.run, self.target)
            if not self.run and subject.frame.empty:
                raise Refusal("The table has no rows or no columns. Look at its steps on the Prepare page.")
            return self.analysis.compute(subject)

        return workspace.remember(key_of(self, self._file_stamps()), compute, "findings")

    def _file_stamps(self) -> list[tuple[int, int]]:
        """A file that the analysis names may change on disk."""
        names = (name for name, hint in self.analysis.hints().items() if hint.editor == "file")
        paths = (Path(getattr(self.analysis, name)) for name in names)
        return [(path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.is_file()]

    def drawing(self, finding: Finding) -> Draw:
        def draw(canvas: Canvas) -> None:
            self.analysis.draw(finding.chart, canvas)
            if self.analysis.title:
                canvas.figure.suptitle(self.analysis.title, fontweight="bold")

        return draw
