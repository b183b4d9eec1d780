"""The loop of a worker process. It has a pipe of its own, so that killing it can disturb no other."""

import gc
import multiprocessing
import os
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from typing import Any

from workbench.core import progress
from workbench.core.errors import explain
from workbench.core.notes import Action
from workbench.core.store import Store
from workbench.core.workspace import NeedsWork, Workspace
from workbench.jobs.warming import WARM_UP, load

IDLE = 0.1  # Seconds.


@dataclass(frozen=True)
class Done:
    result: Any


@dataclass(frozen=True)
class Failure:
    message: str
    details: str = ""  # The traceback of a fault that is the program's own.
    needs: NeedsWork | None = None  # Set where the view worker hands over.
    actions: tuple[Action, ...] = ()

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, NeedsWork):
            return cls("", needs=error)
        if message := explain(error):
            return cls(message, actions=getattr(error, "actions", ()))
        details = "".join(traceback.format_exception(error))
        return cls(f"Something unexpected went wrong ({type(error).__name__}). Your work is safe.", details)


def serve(pipe: Connection, store: Store, lane: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sending = threading.Lock()

    def send(message: Any) -> None:
        with sending:
            pipe.send(message)

    progress.listeners.append(send)
    workspace, cold = Workspace(store, patient=lane == "work"), list(WARM_UP[lane])
    gc.set_threshold(100_000)  # Old figures are collected between jobs. Within one, that would double its time.
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            while cold and not pipe.poll():
                with suppress(Exception):  # A library that will not load costs only the job that needs it.
                    load(cold.pop(0))
                gc.freeze()  # Or every full collection would walk the libraries again.
            if not pipe.poll(IDLE):
                gc.collect()
            request = pipe.recv_bytes()
            try:
                function, arguments, environment = ForkingPickler.loads(request)
                os.environ.update(environment)
                send(Done(function(workspace, *arguments)))
            except Exception as error:
                send(Failure.of(error))


def kill_descendants(pid: int | None) -> None:
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        kill_descendants(os.getpid())
        os._exit(1)
