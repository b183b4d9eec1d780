"""Warm, killable workers in two lanes: "view" for what must follow the hand, and "work" for what takes time.

Copying files needs no process, so the "disk" lane is a thread: its jobs wait for no training, and always finish.
Every method runs on the window's thread. A thread for each worker only moves messages, and hands them to `post`.
"""

from __future__ import annotations

import multiprocessing
import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from workbench.core.progress import Progress
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs.worker import Done, Failure, kill_descendants, serve

Lane = Literal["view", "work", "disk"]
Post = Callable[[Callable[[], None]], None]
WORKERS = {"view": 1, "work": 2}
NICENESS = {"view": 7, "work": 12}  # The window comes first, then drawing, then training.
START_METHOD = "spawn"  # The one that every platform has, and that is safe beside threads.
PATIENCE = 2.5  # Seconds that a replaced job may run on: starting a new worker takes about as long.


@dataclass(eq=False)
class Job:
    label: str
    function: Callable[..., Any]  # Called in a worker with its Workspace, then `arguments`.
    arguments: tuple[Any, ...] = ()
    lane: Lane = "work"
    channel: object = None  # Of the jobs on one channel, only the newest is wanted.
    done: Callable[[Any], None] | None = None
    failed: Callable[[Failure], None] | None = None
    partial: Callable[[Any], None] | None = None
    cancelled: Callable[[], None] | None = None
    follows: bool = False  # It follows the hand, so the result of the job before it is still worth showing.
    disposable: bool = False  # Its worker is replaced afterwards.
    progress: Progress | None = None
    replaced: bool = False
    wanted: bool = True
    started: float = field(default_factory=time.monotonic)


class Worker:
    def __init__(self, lane: Lane, store: Store, receive: Callable[[Worker, Any], None]) -> None:
        self.lane = lane
        self.job: Job | None = None
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        context: Any = multiprocessing.get_context(START_METHOD)
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end, store, lane), daemon=True)
        self.process.start()
        far_end.close()
        if hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(
                    os.PRIO_PROCESS, self.process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS.get(lane, 0)
                )
        self._thread = threading.Thread(target=self._converse, args=(partial(receive, self),), daemon=True)
        self._thread.start()

    def run(self, job: Job, environment: dict[str, str]) -> None:
        self.job, job.started = job, time.monotonic()
        self._outbox.put((job.function, job.arguments, dict(environment)))

    def kill(self, wait: bool = False) -> None:
        if self.job:
            kill_descendants(self.process.pid)
        self.process.kill()
        self._outbox.put(None)
        if wait:
            self._thread.join()

    def _converse(self, receive: Callable[[Any], None]) -> None:
        try:
            while request := self._outbox.get():
                self._pipe.send(request)
                while isinstance(message := self._pipe.recv(), Progress):
                    receive(message)
                receive(message)
        except (EOFError, OSError):
            receive(None)
        except Exception as error:  # A message that cannot be pickled is a bug, and must not leave the job hanging.
            receive(Failure.of(error))
            receive(None)
        finally:
            self.process.kill()
            self.process.join()
            self._pipe.close()


class Pool:
    def __init__(self, store: Store, post: Post, changed: Callable[[], None]) -> None:
        self.store, self._post, self._changed = store, post, changed
        self.environment: dict[str, str] = {}  # Set in a worker before each job.
        self.workers: list[Worker] = []
        self._waiting: list[Job] = []
        self._disk, self._closed = ThreadPoolExecutor(1), False
        self._copying: list[Job] = []

    @property
    def jobs(self) -> list[Job]:
        return [worker.job for worker in self.workers if worker.job] + self._waiting + self._copying

    def warm_up(self) -> None:
        """Start a worker in each lane, so that libraries load while the analyst is still choosing."""
        lanes: tuple[Lane, ...] = ("view", "work")
        for lane in lanes:
            if not self._closed and not any(worker.lane == lane for worker in self.workers):
                self._spawn(lane)

    def submit(self, job: Job) -> Job:
        if job.channel is not None:
            self._replace(job.channel, still_wanted=job.follows)
        if job.lane == "disk":
            self._copying.append(job)
            self._disk.submit(self._copy, job)
        else:
            self._waiting.append(job)
        self._dispatch()
        return job

    def abandon(self, channel: object) -> None:
        """Nothing on this channel is wanted any more."""
        self._replace(channel, still_wanted=False)
        self._dispatch()

    def cancel(self, job: Job) -> None:
        if job in self.jobs and job.lane != "disk":
            self._drop(job)
            self._dispatch()
            if job.cancelled:
                job.cancelled()

    def close(self) -> None:
        self._closed, self._waiting = True, []
        while self.workers:
            self.workers.pop().kill(wait=True)
        self._disk.shutdown()

    def _copy(self, job: Job) -> None:
        def finish() -> None:
            self._copying.remove(job)
            self._finish(job, message)

        message: Done | Failure
        try:
            message = Done(job.function(Workspace(self.store), *job.arguments))
        except Exception as error:
            message = Failure.of(error)
        self._post(finish)

    def _spawn(self, lane: Lane) -> Worker:
        worker = Worker(lane, self.store, lambda worker, message: self._post(partial(self._receive, worker, message)))
        self.workers.append(worker)
        return worker

    def _replace(self, channel: object, still_wanted: bool) -> None:
        def expire(job: Job) -> None:
            if job in self.jobs:
                self._drop(job)
                self._dispatch()

        for old in (job for job in self.jobs if job.channel == channel):
            left = PATIENCE - (time.monotonic() - old.started)
            if old in self._waiting or left <= 0:
                self._drop(old)
                continue
            if not old.replaced:
                timer = threading.Timer(left, self._post, [partial(expire, old)])
                timer.daemon = True
                timer.start()
            old.replaced, old.wanted = True, old.wanted and still_wanted

    def _drop(self, job: Job) -> None:
        if job in self._waiting:
            self._waiting.remove(job)
        else:
            self._retire(next(worker for worker in self.workers if worker.job is job))

    def _retire(self, worker: Worker) -> None:
        self.workers.remove(worker)
        worker.kill()
        self.warm_up()

    def _dispatch(self) -> None:
        for worker in [worker for worker in self.workers if not worker.job and not worker.process.is_alive()]:
            self._retire(worker)  # It was ended while idle, which should cost no job.
        for job in [] if self._closed else list(self._waiting):
            lane = [worker for worker in self.workers if worker.lane == job.lane]
            free = next((worker for worker in lane if not worker.job), None)
            soon_free = any(worker.job and worker.job.replaced for worker in lane)
            if free or (len(lane) < WORKERS[job.lane] and not soon_free):
                self._waiting.remove(job)
                (free or self._spawn(job.lane)).run(job, self.environment)
        self._changed()

    def _receive(self, worker: Worker, message: Any) -> None:
        if worker not in self.workers:
            return
        job = worker.job
        if job and isinstance(message, Progress):
            job.progress = message
            if job.wanted and job.partial and message.partial is not None:
                job.partial(message.partial)
            self._changed()
            return
        if message is None or (job and job.disposable):
            self._retire(worker)
        worker.job = None
        self._finish(job, message)

    def _finish(self, job: Job | None, message: Done | Failure | None) -> None:
        self._dispatch()
        if job and job.wanted and isinstance(message, Done) and job.done:
            job.done(message.result)
        elif job and job.wanted and not isinstance(message, Done) and job.failed:
            crash = f"{job.label} stopped: its process crashed, or ran out of memory. Nothing else was affected."
            job.failed(message or Failure(crash))
        self._changed()
