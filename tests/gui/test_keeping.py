"""Saving, reopening and next month's file, through the window."""

import multiprocessing
import os
import shutil

from tests.storage.make_fixture import first_answers, small_project
from tests.tables import customers
from workbench.core.intake.source import OpenFile
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.gui.swap import SwapDialog
from workbench.gui.widgets.text_table import TextTable
from workbench.jobs import tasks
from workbench.session.history import UNDO_STEPS
from workbench.storage.project_file import load_project


def cells(table):
    return [[table.item(row, at).text() for at in range(table.columnCount())] for row in range(table.rowCount())]


def test_a_colleagues_project_from_month_to_month(analyst, workspace, tmp_path):
    source, path, session = tmp_path / "january.csv", tmp_path / "work.wbench", analyst.session
    january = small_project(workspace, source)
    tasks.save_project(workspace, january, path)
    analyst.careful = True
    analyst.open(path)
    assert (session.project, session.unsaved) == (january, False)

    session.apply(OpenFile(path=str(source)))
    assert (analyst.answers, session.pool.jobs) == (["Read it", "Cancel"], [])
    analyst.click("Cancel")
    original = source.read_bytes()
    analyst.files.append(source)
    analyst.press("Ctrl+E")
    assert analyst.answers == ["Replace it", "Cancel"]
    analyst.click("Cancel")
    assert source.read_bytes() == original

    customers(200, 1).drop(columns="visits").to_csv(tmp_path / "short.csv", index=False)
    analyst.files.append(tmp_path / "short.csv")
    analyst.press("Ctrl+R")
    assert analyst.find(SwapDialog).notes.notes[0].message.startswith("Step 2, ")
    analyst.click("Cancel")
    assert session.project == january
    analyst.until(lambda: len(list(session.store.root.glob("kept/*.arrow"))) == 1)

    customers(200, 1).assign(region="north").to_csv(tmp_path / "february.csv", index=False)
    analyst.files.append(tmp_path / "february.csv")
    analyst.press("Ctrl+R")
    assert ["New column", "“region” is new."] in cells(analyst.find(TextTable))
    analyst.click("Replace and compare again")
    run = session.project.run
    _, old, new, _ = next(row for row in cells(analyst.find(TextTable)) if row[0] == f"{run.chosen} (chosen)")
    assert (float(old), float(new)) == (round(january.run.score(), 4), round(run.score(), 4))
    analyst.click("Close")
    analyst.press("Ctrl+Z")
    assert session.project == january
    analyst.press("Ctrl+Y")

    os.utime(path, (0, 0))  # As if another window had saved it.
    analyst.press("Ctrl+S")
    assert analyst.answers == ["Save as…", "Replace it", "Cancel"]
    analyst.click("Replace it")
    fits_nothing = Workspace(Store(tmp_path / "elsewhere"), patient=False)
    assert len(first_answers(fits_nothing, load_project(path, fits_nothing.store).run)) == 5
    analyst.press("Ctrl+S")
    assert not analyst.answers

    for seed in range(1, UNDO_STEPS + 2):
        session.set_experiment(session.project.experiment.but(seed=seed))
    analyst.wait()
    assert len(multiprocessing.active_children()) <= 3

    (gone := tmp_path / "gone").mkdir()
    analyst.files.append(gone / "copy.wbench")
    shutil.rmtree(gone)
    analyst.press("Ctrl+Shift+S")
    assert "not found" in analyst.window.banner.text.text()
    assert (session.unsaved, session.path) == (True, path)

    analyst.press("Ctrl+N")
    analyst.click("Don’t save")
    assert analyst.page is analyst.window.welcome
    analyst.until(lambda: not list(session.store.root.glob("*/*")))
    analyst.click("work.wbench")
    assert session.project.run == run
