"""Running fits on a Dask cluster. This is the only part of the product that uses the network."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from workbench.core.calls import Call
from workbench.core.errors import Refusal

if TYPE_CHECKING:
    from workbench.core.evaluation.fitting.bench import Bench, Fit

ADDRESS = "WORKBENCH_SCHEDULER"
PATIENCE = 10  # Seconds to wait for the scheduler, and for its first worker.


def scheduler() -> str:
    return os.environ.get(ADDRESS, "").strip()


@contextmanager
def on_cluster(bench: Bench) -> Iterator[tuple[Callable[..., Any], int]]:
    """Yield a function like `submit(recipe, fold, keep)`, and how many fits the cluster runs at once."""
    try:
        from distributed import Client
    except ImportError:
        raise Refusal("Using a cluster needs Dask. Install Workbench with its extra “cluster”.") from None
    try:
        client = Client(scheduler(), timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refusal(f"The cluster at {scheduler()} does not answer. Check its address. ({error})") from None
    with client, warnings.catch_warnings(action="ignore"):
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
            client.submit(_ready, pure=False).result()
        except Exception as error:
            remedy = "Start workers that have this version of Workbench installed."
            raise Refusal(f"The cluster at {scheduler()} cannot run the fits. {remedy} ({error})") from None
        # As a task, unlike scattered data, the table stays with the scheduler, and survives any worker.
        sent = client.submit(_same, bench, pure=False)

        def submit(recipe: Call, fold: int, keep: bool) -> Any:
            return client.submit(_fit, sent, _Sealed(recipe), fold, pure=False)

        yield submit, sum(client.nthreads().values())


class _Sealed:
    """Keeps Dask from reading a recipe's lists and strings as tasks and keys."""

    def __init__(self, recipe: Call) -> None:
        self.recipe = recipe


def _ready() -> None:
    from workbench.core.parallel import single_threaded

    single_threaded()


def _same(bench: Bench) -> Bench:
    return bench


def _fit(bench: Bench, sealed: _Sealed, fold: int) -> Fit:
    _ready()
    with warnings.catch_warnings(action="ignore"):
        return bench.fit(sealed.recipe, fold)
