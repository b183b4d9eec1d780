"""A long sitting leaves nothing to pile up."""

import os
import queue
import time
from pkgutil import resolve_name

import pandas as pd
import pytest

from workbench.core import progress
from workbench.core.files import replacing
from workbench.core.project import Project
from workbench.jobs.warming import WARM_UP
from workbench.session import Session
from workbench.session.history import UNDO_STEPS, History


def test_a_source_is_held_only_while_undo_can_reach_it(table_of):
    old, new = (table_of(pd.DataFrame({"x": [1, 2]}), name) for name in ("old.csv", "new.csv"))
    history = History(Project().with_table(old))
    for step in range(UNDO_STEPS + 1):
        assert old.source.id in history.owners()
        history.add(f"Edit {step}", Project().with_table(new))
    assert history.owners() == {new.source.id}


def test_the_cache_drops_what_was_used_longest_ago(workspace, monkeypatch):
    store = workspace.store
    for age, name in enumerate("abcd"):
        (path := store.cached(name)).write_bytes(bytes(100))
        os.utime(path, (1000 - age, 1000 - age))
    store.cached("d")
    monkeypatch.setenv("WORKBENCH_CACHE_BYTES", "250")
    store.trim()
    assert sorted(path.name for path in (store.root / "cache").iterdir()) == ["a", "d"]


def write_slowly(_workspace, path):
    with replacing(path) as draft:
        time.sleep(0.05)
        draft.write_text("half")
        progress.report("Writing")
        time.sleep(600)


def test_cancel_ends_the_process_and_leaves_no_half_file(tmp_path):
    (folder := tmp_path / "out").mkdir()
    posted = queue.SimpleQueue()
    session = Session(posted.put)
    session.write("Writing", write_slowly, path=folder / "table.csv")
    (job,), (worker,) = session.pool.jobs, session.pool.workers
    while not job.progress:
        posted.get()()
    assert list(folder.iterdir())
    session.pool.cancel(job)
    processes = [each.process for each in (worker, *session.pool.workers)]
    session.close()
    worker.kill(wait=True)
    assert not list(folder.iterdir())
    assert not any(process.is_alive() for process in processes)


@pytest.mark.parametrize("lane", WARM_UP)
def test_what_workers_warm_up_exists(lane):
    """A name that is wrong would be passed over in silence."""
    assert all(resolve_name(name) for name in WARM_UP[lane])
