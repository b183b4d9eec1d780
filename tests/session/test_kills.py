import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.core.project import Project
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs import tasks
from workbench.storage.project_file import load_project
from workbench.storage.sitting import Sitting, abandoned, restore

KILLS = 6


def test_a_kill_at_any_point_loses_no_saved_work_and_at_most_the_last_edit(workspace, table_of, tmp_path):
    table = table_of(pd.DataFrame({"x": np.arange(100_000) / 8}))
    path, chance, saves = tmp_path / "work.wbench", random.Random(0), 0
    tasks.save_project(workspace, Project().with_table(table), path)
    for kill in range(KILLS):
        command = [sys.executable, "-m", "tests.session.busy_analyst", path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as program:
            lines = [program.stdout.readline(), program.stdout.readline()]
            while kill % 2 and lines[-1].startswith("edited"):  # Every other time, let one save finish first.
                lines.append(program.stdout.readline())
            assert not abandoned(), "an open window's work is its own"
            time.sleep(chance.uniform(0, 0.1))
            program.kill()
            lines += program.stdout.readlines()
        last = {word: int(seed) for word, seed in (line.split() for line in lines if line.endswith("\n"))}
        saves += "saved" in last

        fresh = Workspace(Store(tmp_path / f"after {kill}"))
        found = [load_project(path, fresh.store)]
        assert found[0].experiment.seed >= last.get("saved", 0)
        assert fresh.frame(table).equals(workspace.frame(table))
        for work in abandoned():
            fresh = Workspace(Store(tmp_path / f"recovered {kill}"))
            found.append(restore(work.folder, fresh.store)[0])
            assert fresh.frame(table).equals(workspace.frame(table))
            work.discard()
        assert max(project.experiment.seed for project in found) >= last["edited"] - 1
    assert saves >= KILLS // 2


def test_two_windows_leave_each_other_alone(table_of):
    faults = []
    first, second = Sitting(faults.append), Sitting(faults.append)
    for sitting in (first, second):
        sitting.autosave(Project().with_table(table_of(pd.DataFrame({"x": [1, 2]}))), None)
    assert not abandoned()
    first.close()
    assert (first.folder.exists(), second.folder.exists()) == (False, True)
    second.close()
    assert not faults
    assert not list(second.folder.parent.iterdir())
