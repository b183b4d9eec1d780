"""The Data and Explore pages, through the window."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from tests.analyst import LEFT
from tests.tables import customers
from workbench.core.analyses.explore import Boxes, Distribution, OneColumn
from workbench.gui.widgets.rows_dialog import RowsDialog

PLAIN = Qt.KeyboardModifier.NoModifier


@pytest.fixture
def frame(analyst, tmp_path):
    frame = customers().assign(branch="본점")
    frame.loc[0, "comment"] = "=SUM(A1)"
    frame.to_csv(tmp_path / "고객.csv", index=False)
    analyst.open(tmp_path / "고객.csv")
    return frame


def numbers(grid):
    return [grid.cells.row_number(row) for row in range(grid.cells.rowCount())]


def click_header(analyst, grid, name):
    across = grid.head.sectionViewportPosition(grid.cells.names.index(name)) + 20
    analyst.qtbot.mouseClick(grid.head.viewport(), LEFT, pos=QPoint(across, 10))


def cell(grid, row, name):
    return grid.visualRect(grid.cells.index(row, grid.cells.names.index(name))).center()


def test_rows_are_picked_before_any_step_and_after_one(analyst, frame):
    analyst.go("Explore")
    analyst.pick("Missing values")
    for _ in range(2):
        analyst.drag_chart((-0.4, 20), (frame.shape[1] - 0.6, 150))
        picked, rows = numbers(analyst.find(RowsDialog).grid), analyst.session.state().schema.rows
        assert picked
        assert frame.loc[picked].isna().any(axis=1).all()
        analyst.click("Drop these rows")
        assert analyst.session.project.table.steps[-1].rows == tuple(picked)
        assert analyst.session.state().schema.rows == rows - len(picked)


def test_the_data_page(analyst, frame):
    page, session, grid, qtbot = analyst.page, analyst.session, analyst.page.grid, analyst.qtbot
    click_header(analyst, grid, "age")
    analyst.menu("Sort descending")
    assert numbers(grid) == frame.sort_values("age", ascending=False, kind="stable").index.tolist()
    analyst.type("Search", "기업")
    assert set(numbers(grid)) == set(frame.index[frame.plan == "기업"])

    def type_in(text):
        qtbot.mouseClick(grid.viewport(), LEFT, pos=cell(grid, 2, "income"))
        qtbot.keyClick(grid, Qt.Key.Key_F2)
        editor = analyst.find(QLineEdit, grid.isAncestorOf)
        editor.setText(text)
        qtbot.keyClick(editor, Qt.Key.Key_Return)
        analyst.wait()

    edited = numbers(grid)[2]
    type_in("lots")
    assert not session.project.table.steps
    assert "needs a number" in analyst.window.banner.text.text()
    type_in("77.5")
    assert (session.project.table.steps[0].row, numbers(grid)[2], grid.cells.value(2, 1)) == (edited, edited, 77.5)

    analyst.type("Search", "")
    analyst.click("Sorted by age")
    analyst.choose("Rows", "Last 20")
    assert numbers(grid) == list(range(220, 240))
    analyst.click("Add to report")
    assert session.project.report.items[0].analysis.part == "tail"
    analyst.choose("Rows", "All rows")
    qtbot.mouseClick(grid.viewport(), LEFT, pos=cell(grid, 0, "joined"))
    qtbot.mouseClick(grid.viewport(), LEFT, Qt.KeyboardModifier.ShiftModifier, cell(grid, 1, "comment"))
    qtbot.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[0] == f"{frame.joined[0]:%Y-%m-%d}\t'=SUM(A1)"
    qtbot.mouseClick(grid.viewport(), LEFT, pos=cell(grid, 0, "comment"))
    qtbot.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "'=SUM(A1)"

    grid.customContextMenuRequested.emit(cell(grid, 0, "visits"))
    analyst.menu(f"Show rows where visits is at least {frame.visits[0]}")
    wanted = frame.index[frame.visits >= frame.visits[0]].tolist()
    assert numbers(grid) == wanted
    analyst.click("Keep only these rows")
    assert (numbers(grid), session.state().schema.rows) == (wanted, len(wanted))

    click_header(analyst, grid, "income")
    analyst.menu("Chart this column")
    assert analyst.page.pane.view.analysis == Distribution(column="income")
    analyst.go("Data")
    assert "warning" in page.warnings.text()
    click_header(analyst, grid, "income")
    analyst.menu("Rename")
    assert session.project.page == "Prepare"
    assert analyst.named(QComboBox, "Column").currentText() == "income"


def test_the_explore_page(analyst, frame, tmp_path):
    analyst.click("Profile:")
    pane, session = analyst.page.pane, analyst.session
    analyst.click("Drop “branch”")
    assert "branch" not in session.state().schema.by_name
    analyst.click_chart(1.5, 0.5)
    assert pane.view.analysis == OneColumn(column="income")
    analyst.tab("Statistics")
    click_header(analyst, pane.grid, "Statistic")
    assert pane.grid.cells.text(0, 0) == "25%"

    analyst.pick("Quick chart")
    analyst.tick("Columns", "plan")
    analyst.click("Adjust it in Box and violin")
    assert pane.view.analysis == Boxes(column="age", by="plan")

    analyst.pick("Line over time")
    analyst.choose("For each", "Year")
    means = frame.groupby(frame.joined.dt.year).age.mean()
    assert pane.shown.tables["Values"]["Mean of age"].to_pylist() == pytest.approx(means.tolist())

    analyst.pick("Scatter")
    analyst.choose("A panel for each", "member")
    assert pane.figure.fits()
    before, point = pane.shown.picture.panels[0].x.limits, pane.figure.point_of(1, 50, 25)
    wheel = QWheelEvent(
        point, QPointF(), QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(pane.figure, wheel)
    analyst.wait()
    first, second = (panel.x.limits for panel in pane.shown.picture.panels)
    assert before[0] < first[0] == second[0]
    analyst.click("Reset zoom")
    assert pane.shown.picture.panels[0].x.limits == before

    analyst.drag_chart((30.5, 10), (60.5, 40))
    held = numbers(analyst.find(RowsDialog).grid)
    assert len(held) > 20
    assert frame.age[held].between(31, 60).all()
    assert not frame.member[held].any()
    analyst.files += [tmp_path / "rows.csv", tmp_path / "chart.svg"]
    analyst.click("Save these rows")
    assert pd.read_csv(tmp_path / "rows.csv").spend.tolist() == frame.spend[held].tolist()
    analyst.click("Keep only these rows")
    assert session.state().schema.rows == len(held)
    analyst.menu("Save the chart")
    analyst.menu("Copy the chart")
    assert (tmp_path / "chart.svg").exists()
    assert QApplication.clipboard().image().width() == pane.shown.picture.width

    analyst.pick("Profile")
    analyst.files.append(tmp_path / "full.html")
    analyst.click("Write the full report", wait=False)
    assert [job.disposable for job in session.pool.jobs if job.lane == "work"] == [True]
    analyst.click("Cancel")
    assert not (tmp_path / "full.html").exists()
