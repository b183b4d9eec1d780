"""Parallel at one level: single-threaded fits, side by side. Threads share the table, and die with their worker."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("WORKBENCH_CORES") or available)


@contextmanager
def threads() -> Iterator[ThreadPoolExecutor]:
    import sklearn.ensemble  # noqa: F401  Loads the thread pools that are limited below.
    from threadpoolctl import ThreadpoolController

    controller = ThreadpoolController()

    def single_threaded() -> None:  # OpenMP's limit belongs to the thread that sets it.
        controller.limit(limits=1, user_api="openmp")

    with controller.limit(limits=1), warnings.catch_warnings(action="ignore"):
        pool = ThreadPoolExecutor(cores(), initializer=single_threaded)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def each(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like map, on all cores."""
    with threads() as pool:
        yield from pool.map(work, items)
