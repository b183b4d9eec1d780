import multiprocessing
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs.warming import WARM_UP

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real public files."""
    folder = Path(os.environ.get("WORKBENCH_SHARED") or Path(__file__).parents[2] / "shared") / "data"
    if not folder.is_dir():
        pytest.skip("the real data files are not here: set WORKBENCH_SHARED")
    return folder


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """Preferences, autosaves and logs of a test stay out of the user's own."""
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))


@pytest.fixture
def workspace(tmp_path):
    return Workspace(Store(tmp_path / "store"))


@pytest.fixture
def table_of(workspace, tmp_path):
    """Save a frame as CSV, and open that."""

    def table_of(frame, name="table.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return workspace.open(tmp_path / name)

    return table_of


@pytest.fixture
def start_method():
    """Workers are forked from a process that has loaded the libraries once, which saves each test seconds."""
    if sys.platform != "linux":
        return "spawn"
    modules = [name.partition(":")[0] for names in WARM_UP.values() for name in names]
    multiprocessing.set_forkserver_preload(["workbench", "workbench.jobs.worker", *modules])
    return "forkserver"


@pytest.fixture
def analyst(qtbot, monkeypatch, start_method):
    """A real window with real workers, and hands to use it."""
    from tests.analyst import Analyst

    monkeypatch.setattr("workbench.jobs.pool.START_METHOD", start_method)
    analyst = Analyst(qtbot, monkeypatch)
    yield analyst
    analyst.leave()
    assert not analyst.faults, analyst.faults[0]
    qtbot.waitUntil(lambda: not multiprocessing.active_children())
