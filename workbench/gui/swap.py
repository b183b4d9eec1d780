"""Replacing a table's data: first what changed, then the old and new scores. Until then the project is untouched."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.core.differences import TOPICS
from workbench.core.evaluation.run import Run
from workbench.core.notes import Note
from workbench.core.replay import Swap, replay, score_rows
from workbench.gui.dialogs import Dialog
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import button, column, label, row, say
from workbench.gui.widgets.text_table import TextTable
from workbench.jobs import tasks
from workbench.jobs.pool import Job
from workbench.jobs.worker import Failure
from workbench.session import Session


class SwapDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        super().__init__(parent, "Replace the data")
        self.session, self._path = session, path
        self._swap: Swap | None = None
        self._job: Job | None = None
        self.heading, self.summary, self.error = label(role="heading"), label(), label(role="error")
        self.notes, self.table = Notes(session.apply), TextTable("What changed")
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self._go, self._close = button("", self._replace, "primary"), button("Cancel", self.reject)
        parts = (self.heading, self.summary, self._bar, self.error, self.notes, (self.table, 100), None)
        self.setLayout(column(*parts, row(None, self._go, self._close), margin=18, spacing=10))
        self.resize(760, 500)
        self.table.hide()
        self.finished.connect(self._finish)
        session.jobs_changed.connect(self._show_progress)
        if table := session.project.table:
            arguments = (session.project, table, path, table.source.options_for_next())
            self._start(f"Reading {path.name}", tasks.swap_source, *arguments, done=self._show_changes)

    def _start(self, title: str, task: Callable[..., Any], *arguments: Any, done: Callable[[Any], None]) -> None:
        self.heading.setText(f"{title}…")
        self._go.hide()
        self.error.hide()
        self._job = self.session.start(title, task, *arguments, done=done, failed=self._failed)
        self._show_progress()

    def _show_progress(self) -> None:
        self._bar.setVisible(self._job in self.session.pool.jobs)
        progress = self._job.progress if self._job else None
        self._bar.setRange(0, round(progress.total) if progress else 0)
        self._bar.setValue(round(progress.done) if progress else 0)

    def _show_changes(self, swap: Swap) -> None:
        self._swap = swap
        self.heading.setText("What changed")
        self.summary.setText(swap.summary)
        doubts = [Note(topic=note.topic, message=note.message) for note in swap.table.source.notes]
        self.notes.display([*(Note(topic="broken", message=sentence) for sentence in swap.broken), *doubts])
        self.table.display([["Change", "What changed"], *([TOPICS[d.topic], d.sentence] for d in swap.differences)])
        self.table.setVisible(bool(swap.differences))
        self._offer("Replace anyway" if swap.broken else "Replace and compare again" if swap.runs else "Replace")

    def _offer(self, text: str) -> None:
        self._go.setText(text)
        self._go.show()
        self._go.setDefault(True)

    def _replace(self) -> None:
        if swap := self._swap:
            if swap.runs and not swap.broken and self.error.isHidden():
                self._start("Comparing the models again", replay, swap, done=lambda runs: self._apply(swap, runs))
            else:
                self._apply(swap, [])

    def _apply(self, swap: Swap, runs: list[Run]) -> None:
        project = swap.applied(self.session.project, runs)
        self.session.edit(f"Replace the data with {self._path.name}", project)
        self.session.chose(self._path)
        if runs:
            self.heading.setText("Old and new scores")
            self.summary.setText("The data was replaced, and every step replayed. Undo brings the old data back.")
            self.notes.display(())
            self.table.display([row for old, new in zip(swap.runs, runs, strict=True) for row in score_rows(old, new)])
            self.table.show()
            self._close.setText("Close")
        else:
            if swap.broken:
                self.session.go("Prepare")
            self.accept()

    def _failed(self, failure: Failure) -> None:
        self.heading.setText("The data was not replaced")
        say(self.error, failure.message)
        if failure.details:
            self.session.failed(failure)
        if self._swap:
            self._offer("Replace anyway")

    def _finish(self) -> None:
        self.session.jobs_changed.disconnect(self._show_progress)
        if self._job:
            self.session.pool.cancel(self._job)
        if self._swap:
            self.session.keeper.release({self._swap.table.source.id})
