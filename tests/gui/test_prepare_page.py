"""The Prepare page, through the window."""

import re

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPlainTextEdit

from tests.tables import customers
from workbench.core.analyses.subject import View
from workbench.core.figures.picture import Look
from workbench.jobs import views


def add_step(analyst, text):
    """From the lists' own menus: the column's menu has entries of the same names."""
    groups = [group.menu() for steps in analyst.page.lists.values() for group in steps.menu.actions()]
    next(action for group in groups for action in group.actions() if action.text().startswith(text)).trigger()
    analyst.wait()


def click_step(analyst, field, place, tick=False):
    steps = analyst.page.lists[field].list
    middle = steps.visualItemRect(steps.item(place)).center()
    analyst.qtbot.mouseClick(
        steps.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(10, middle.y()) if tick else middle
    )
    analyst.wait()


def test_steps_are_previewed_edited_broken_mended_and_exported(analyst, tmp_path):
    frame, session = customers(), analyst.session
    frame.to_csv(tmp_path / "고객.csv", index=False)
    pd.DataFrame({"plan": ["basic", "plus"], "price": [5, 9]}).to_csv(tmp_path / "plans.csv", index=False)
    analyst.open(tmp_path / "plans.csv")
    analyst.open(tmp_path / "고객.csv")

    # A step from a column's menu is refused in words, and cannot be applied until it is mended.
    head = analyst.page.grid.head
    section = list(frame).index("visits")
    analyst.page.grid.scrollTo(analyst.page.grid.cells.index(0, section))
    at = QPoint(head.sectionViewportPosition(section) + 20, 10)
    analyst.qtbot.mouseClick(head.viewport(), Qt.MouseButton.LeftButton, pos=at)
    analyst.menu("Log, exp or root…")
    page = analyst.page
    pane, steps, features = page.draft.pane, page.lists["steps"].list, page.lists["features"].list
    assert f"“visits” is zero or negative in {(frame.visits == 0).sum()} rows" in pane.message.text()
    analyst.click("Apply")
    assert not session.project.table.steps
    analyst.choose("Function", "Square root")
    assert pane.shown.picture
    analyst.click("Apply")

    add_step(analyst, "Join a table")
    assert len(pane.shown.tables["Unmatched"]) == (~frame.plan.isin(["basic", "plus"])).sum()
    assert pane.shown.summary.startswith("240 rows, 9 → 10 columns.")
    analyst.click("Apply")
    add_step(analyst, "Formula")
    analyst.choose("Insert a column", "price")
    analyst.named(QPlainTextEdit, "Formula").insertPlainText(" * 12")
    analyst.click("Apply")
    assert session.state().schema.by_name["result"].levels[0] in ("60", "108")
    add_step(analyst, "Replace values")
    analyst.type("New value 1", "기본")
    analyst.click("Apply")
    assert "기본" in session.state().schema.by_name["plan"].levels

    # Moving a step above what it needs breaks it. It is marked, and kept.
    click_step(analyst, "steps", 2)
    analyst.click("Close")
    click_step(analyst, "steps", 2)
    analyst.click("Move up", wait=False)
    analyst.wait()
    assert [line.broken for line in steps.lines] == [False, True, False, False]
    assert "“price”" in steps.lines[1].status
    analyst.menu("Undo")
    click_step(analyst, "steps", 1, tick=True)
    assert [(line.enabled, line.broken) for line in steps.lines[1:3]] == [(False, False), (True, True)]
    click_step(analyst, "steps", 1, tick=True)
    click_step(analyst, "steps", 0)
    analyst.choose("Function", "Square")
    analyst.click("Apply")
    assert [step.kind for step in session.project.table.steps] == ["transform", "join", "formula", "replace_values"]
    assert session.project.table.steps[0].function == "square"

    add_step(analyst, "Ordinal")
    analyst.tick("Columns", "plan")
    analyst.tick("Order", "plus", "기본")
    assert pane.shown.tables["Codes"].column("Category").to_pylist() == ["plus", "기본", "기업"]
    analyst.click("Apply")
    add_step(analyst, "Recursive elimination")
    assert "target" in pane.message.text()
    said = []
    pane.arrived.connect(lambda: pane.shown and said.append(pane.shown.summary))
    analyst.choose("Target", "left")
    first, last = (re.search(r"\d+ → \d+ columns", summary)[0] for summary in (said[0], said[-1]))
    assert (first, "Fitting" in said[0], "Kept 5" in said[-1]) == (last, True, True)
    assert pane.shown.tables["Ranking"].column("Result").to_pylist().count("kept") == 5
    analyst.click("Apply")
    add_step(analyst, "Balance classes")
    analyst.choose("Method", "Repeat rows of rare classes")
    assert pane.shown.picture
    analyst.click("Apply")
    assert not any(line.broken for line in features.lines)

    analyst.files.append(tmp_path / "out.csv")
    analyst.click("Export…")
    exported = pd.read_csv(tmp_path / "out.csv")
    assert exported.left.value_counts().nunique() == 1
    assert (len(exported), list(exported)) == (page.result.grid.cells.rowCount(), page.result.grid.cells.names)
    analyst.click("Prepare automatically")
    assert not session.project.table.automatic
    for field, place in (("steps", 1), ("features", 0)):
        click_step(analyst, field, place)
        analyst.click("Add to report")
        reported = []
        view = View(analysis=session.project.report.items[-1].analysis, table=session.project.table)
        session.start("Showing", views.show, view, Look(480, 320), done=reported.append)
        analyst.wait()
        assert reported[0].summary == pane.shown.summary
    click_step(analyst, "features", 2)
    analyst.click("Remove step")
    assert len(session.project.table.features) == 2
    analyst.click("Explore it")
    assert session.project.table.name == "고객.csv (prepared)"
    assert analyst.page.pane.shown
