"""Parallel at one level: single-threaded fits, side by side. Threads share the table, and die with their worker."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("WORKBENCH_CORES") or available)


@cache
def _libraries() -> Any:
    import sklearn.metrics  # noqa: F401  Loads the thread pools that are to be limited.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def single_threaded() -> Any:
    """Limit the numerical libraries to one thread. OpenMP's limit belongs to the thread that sets it."""
    return _libraries().limit(limits=1)


@contextmanager
def threads() -> Iterator[ThreadPoolExecutor]:
    with single_threaded(), warnings.catch_warnings(action="ignore"):
        warnings.showwarning = lambda *_, **__: None  # Threads that each restore the filters let some through.
        sys.setswitchinterval(0.0003)  # LightGBM comes back to Python after each tree, and would wait 5 ms for it.
        pool = ThreadPoolExecutor(cores(), initializer=single_threaded)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def each(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like map, on all cores."""
    with threads() as pool:
        yield from pool.map(work, items)
