"""The foot of the window: the job under way with its progress and Cancel, or the last piece of good news."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from workbench.gui.widgets.plain import button, label, row
from workbench.jobs.pool import Job
from workbench.session import Session

QUIET = 0.3  # Seconds before a view's job is worth showing.


class JobBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._news = session, ""
        self._job: Job | None = None
        self.text, self._bar = label(wrap=False), QProgressBar(textVisible=False)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar.setFixedWidth(220)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", lambda: session.pool.cancel(self._job) if self._job else None)
        layout = row((self.text, 1), self._bar, self.cancel, spacing=12)
        layout.setContentsMargins(14, 0, 12, 0)
        self.setLayout(layout)
        self.setProperty("role", "bar")
        self.setFixedHeight(38)
        self._clock, self._fade = QTimer(self, interval=150), QTimer(self, singleShot=True, interval=10_000)
        self._clock.timeout.connect(self._refresh)
        self._fade.timeout.connect(lambda: self._tell(""))
        self._soon = QTimer(self, singleShot=True)  # Many changes in one turn are shown once.
        self._soon.timeout.connect(self._refresh)
        session.jobs_changed.connect(self._soon.start)
        session.told.connect(self._tell)
        self._refresh()

    def _tell(self, news: str) -> None:
        self._news = news
        if news:
            self._fade.start()
        self._refresh()

    def _refresh(self) -> None:
        now, jobs = time.monotonic(), self.session.pool.jobs
        worth = [job for job in jobs if job.wanted and (job.lane != "view" or now - job.started > QUIET)]
        job = self._job = min(worth, key=lambda job: job.started, default=None)
        if not jobs:
            self._clock.stop()
        elif not self._clock.isActive():
            self._clock.start()
        self._bar.setVisible(job is not None)
        self.cancel.setVisible(job is not None and job.lane != "disk")
        if job is None:
            self.text.setText(self._news)
            return
        progress, parts = job.progress, [job.progress.message if job.progress else f"{job.label}…"]
        self._bar.setRange(0, 1000 if progress and progress.total else 0)
        if progress and progress.total:
            share = min(progress.done / progress.total, 1)
            self._bar.setUpdatesEnabled(False)  # Or it repaints at once, and with it all else that is due.
            self._bar.setValue(round(share * 1000))
            self._bar.setUpdatesEnabled(True)
            if 0.15 < share < 1:
                parts.append(f"about {max(1, round((now - job.started) * (1 - share) / share))} s left")
        if len(worth) > 1:
            parts.append(f"{len(worth) - 1} more under way")
        self.text.setText(" · ".join(parts))
