"""Time and peak memory, of a command or of this process with its children."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

WORK = Path(os.environ.get("WORKBENCH_BENCH") or Path(__file__).parent / ".work")
WORKBENCH = [sys.executable, "-m", "workbench"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float
    printed: str = ""


class Memory(threading.Thread):
    """Samples the resident memory of a process and all below it. Pages that they share count once for each."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.process, self.peak, self.ended = psutil.Process(pid), 0.0, threading.Event()
        self.start()

    def now(self) -> float:
        total = 0
        with suppress(psutil.Error):
            for process in (self.process, *self.process.children(recursive=True)):
                with suppress(psutil.Error):
                    total += process.memory_info().rss
        return total / 1e9

    def run(self) -> None:
        while not self.ended.wait(0.1):
            self.peak = max(self.peak, self.now())


def timed(*command: object, **variables: str) -> Timing:
    """A whole process, with a home of its own, so that nothing from an earlier run can answer it."""
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "WORKBENCH_HOME": home, **variables}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        started, pipe = time.perf_counter(), subprocess.PIPE
        process = subprocess.Popen([*map(str, command)], env=environment, cwd=home, stdout=pipe, stderr=pipe, text=True)
        memory = Memory(process.pid)
        printed, complaints = process.communicate()
        seconds = time.perf_counter() - started
        memory.ended.set()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{complaints[-2000:]}")
    return Timing(seconds, memory.peak, printed)
