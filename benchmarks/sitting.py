"""The real window, started as a user starts it, with a stopwatch on its event loop."""

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.measure import Memory
from workbench.gui.app import run_window
from workbench.gui.window import PAGES, Window

QUIET = 0.15  # Seconds with no job, after which an action counts as finished.


@dataclass(frozen=True)
class Lap:
    name: str
    seconds: float
    stall: float
    gigabytes: float
    said: str = ""

    def __str__(self) -> str:
        return (
            f"| {self.name} | {self.seconds:.2f} | {self.stall * 1000:.0f} | {self.gigabytes:.1f} | {self.said[:90]} |"
        )


HEADING = "| Action | Seconds | Longest stall, ms | GB | |\n|---|---|---|---|---|"


class Sitting:
    def __init__(self, window: Window) -> None:
        self.window, self.memory = window, Memory(os.getpid())
        self._tick, self._stall, self._said = time.perf_counter(), 0.0, ""
        self._clock = QTimer(window, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._beat)
        self._clock.start()
        started = time.perf_counter()
        self.until(lambda: hasattr(window, "desk"))
        usable = time.perf_counter() - started
        self.until(lambda: window.stack.count() > len(PAGES))
        self.start = Lap("From the first window until it takes commands", usable, self._stall, self.memory.peak)
        self.session = window.session
        from workbench.gui.widgets.view_pane import ViewPane

        self._arrivals: list[float] = []
        for pane in window.findChildren(ViewPane):
            pane.arrived.connect(lambda pane=pane: pane.shown and self._arrivals.append(time.perf_counter()))
        self.session.changed.connect(self._note_first_model)
        self.session.failed.connect(lambda failure: setattr(self, "_said", failure.message))

    def _beat(self) -> None:
        now = time.perf_counter()
        self._tick, self._stall = now, max(self._stall, now - self._tick)

    def _note_first_model(self) -> None:
        if (run := self.session.running) and any(row.model.kind != "baseline" for row in run.scored):
            self._arrivals.append(time.perf_counter())

    def until(self, condition: Callable[[], object]) -> None:
        loop = QEventLoop()
        watch = QTimer(loop, interval=4)
        watch.timeout.connect(lambda: loop.quit() if condition() else None)
        watch.start()
        loop.exec()
        watch.stop()

    def pause(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def lap(self, name: str, action: Callable[[], object], patience: float = 600) -> Lap:
        """Do something, and wait until all that it set off has ended."""
        self.memory.peak = self.memory.now()
        self._stall, self._said, self._arrivals = 0.0, "", []
        started = self._tick = time.perf_counter()
        action()
        busy = time.perf_counter()

        def finished() -> bool:
            nonlocal busy
            now = time.perf_counter()
            if jobs := self.session.pool.jobs:
                busy = now
                if now - started > patience:
                    self._said = "Cancelled: it took too long."
                    self.session.pool.cancel(jobs[0])
            return now - busy > QUIET

        self.until(finished)
        if self._arrivals and not self._said and self._arrivals[0] < busy - 0.05:
            self._said = f"First shown after {self._arrivals[0] - started:.2f} s"
        return Lap(name, busy - started, self._stall, self.memory.peak, self._said)


def sit(work: Callable[[Sitting], None]) -> None:
    def in_place_of_the_event_loop(_: QApplication) -> int:
        window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window))
        try:
            work(Sitting(window))
        finally:
            window.leave()
        return 0

    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        QApplication.exec = in_place_of_the_event_loop
        run_window([])
