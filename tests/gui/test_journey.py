"""The whole path, from a file to a report, through the window."""

import json
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from tests.tables import customers
from workbench.gui.widgets.rows_dialog import RowsDialog


@pytest.fixture
def file(tmp_path):
    customers().drop(columns=["comment", "joined"]).to_csv(tmp_path / "고객.csv", index=False)
    return tmp_path / "고객.csv"


@pytest.mark.parametrize("start_method", ["spawn"])  # As the program starts its workers.
def test_from_a_file_to_a_report(analyst, file, tmp_path):
    session = analyst.session
    analyst.files.append(file)
    analyst.click("Open a file")
    assert analyst.page.grid.cells.rowCount() == 240

    analyst.go("Explore")
    for view in ("Missing values", "Distribution"):
        analyst.pick(view)
        assert analyst.page.pane.shown.picture

    analyst.go("Prepare")
    analyst.menu("Filter rows")
    analyst.choose("Column", "visits")
    analyst.choose("Test", "is at least")
    analyst.type("Value", "2")
    analyst.click("Apply")
    kept = int((customers().visits >= 2).sum())
    assert session.state().schema.rows == kept
    analyst.menu("Undo")
    assert session.state().schema.rows == 240
    analyst.menu("Redo")
    for step in ("Fill gaps", "One-hot encode", "Scale"):
        analyst.menu(step)
        analyst.click("Apply")
    assert len(session.project.table.features) == 3

    arrivals = set()
    session.changed.connect(lambda: session.running and arrivals.add(len(session.running.board)))
    run = analyst.compare("left")
    assert len(run.scored) == len(run.board) >= 6
    assert len(arrivals) >= 6
    assert run.score() > 0.75 > run.score("Baseline") == 0.5

    analyst.go("Evaluate")
    analyst.pick("Confusion matrix")
    analyst.click_chart(0, 1)
    rows = analyst.find(RowsDialog).grid.cells
    assert {rows.text(row, rows.names.index("left")) for row in range(rows.rowCount())} == {"yes"}
    analyst.click("Close")
    analyst.pick("Learning curve")
    assert analyst.page.pane.shown.picture
    analyst.go("Discover")
    assert analyst.page.pane.shown.picture
    analyst.click("Add to report")

    analyst.go("Report")
    analyst.files += [tmp_path / "report.html", tmp_path / "model.py", tmp_path / "work.wbench"]
    analyst.click("Export the report")
    analyst.click("Export a script")
    analyst.menu("Save")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert run.chosen in page
    assert "Clusters" in page
    printed = subprocess.run([sys.executable, tmp_path / "model.py"], capture_output=True, check=True).stdout
    assert json.loads(printed.splitlines()[-1])["score"] == pytest.approx(run.score(), abs=1e-6)

    saved = session.project
    analyst.leave()
    file.unlink()
    analyst.start()
    analyst.open(tmp_path / "work.wbench")
    assert analyst.session.project == saved
    analyst.go("Evaluate")
    assert analyst.page.pane.shown.picture


def test_a_dropped_file_and_a_regression(analyst, file):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(file))])
    copy, plain = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
    analyst.window.dropEvent(QDropEvent(QPointF(), copy, dropped, Qt.MouseButton.LeftButton, plain))
    analyst.wait()
    assert analyst.compare("spend").score() > 0.8
    analyst.go("Evaluate")
    analyst.pick("Residuals")
    analyst.drag_chart((50, -5), (80, 5))
    assert 0 < analyst.find(RowsDialog).grid.cells.rowCount() < 240


def test_bad_input_leaves_the_project_alone(analyst, file, tmp_path):
    analyst.open(file)
    before = analyst.session.project
    (tmp_path / "empty.csv").write_bytes(b"")
    (tmp_path / "binary.csv").write_bytes(bytes(range(256)) * 9)
    for name, cause in (("absent.csv", "not found"), ("empty.csv", "empty"), ("binary.csv", "binary")):
        analyst.open(tmp_path / name)
        assert cause in analyst.window.banner.text.text()
        assert analyst.session.project == before


def test_cancel_and_a_crash_cost_one_job_each(analyst, file):
    analyst.open(file)
    analyst.go("Model")
    analyst.choose("Target", "left")
    analyst.click("Compare", wait=False)
    analyst.click("Cancel", wait=False)
    assert not [job for job in analyst.session.pool.jobs if job.lane == "work"]
    analyst.click("Compare", wait=False)
    next(worker for worker in analyst.session.pool.workers if worker.job and worker.lane == "work").process.kill()
    analyst.wait()
    assert "crashed" in analyst.window.banner.text.text()
    assert analyst.session.project.run is None
    analyst.click("Compare")
    assert analyst.session.project.run.chosen


def test_the_window_loads_no_heavy_library(file):
    program = f"""
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from workbench.gui.window import PAGES, Window

app = QApplication([])
window = Window()
window.show()

def wait():
    app.processEvents()
    while window.session.pool.jobs:
        app.thread().msleep(5)
        app.processEvents()

window.open(Path({str(file)!r}))
wait()
window.session.apply(window.session.project.experiment.but(target="left"))
for page in PAGES:
    wait()
    window.session.go(page)
wait()
window.session.close()
print([name for name in ("pandas", "sklearn", "matplotlib", "scipy") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b"[]"
