"""Arranging and exporting the report, and verifying the script, through the window."""

import json
import zipfile

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from tests.tables import customers
from workbench.core.evaluation.experiment import Experiment
from workbench.core.models.linear import Linear
from workbench.core.models.simple import Baseline
from workbench.core.steps.table.filter import Condition, Filter
from workbench.export.report.pages import Text


def previewed(analyst):
    """The lines of text on the preview's pages."""
    return [mark.text for sheet in analyst.page.preview.pages.sheets for mark in sheet if isinstance(mark, Text)]


def test_arranging_exporting_and_verifying(analyst, tmp_path):
    session = analyst.session
    customers().drop(columns=["comment", "joined"]).to_csv(tmp_path / "고객.csv", index=False)
    analyst.open(tmp_path / "고객.csv")
    session.apply(Experiment(target="left", models=(Baseline(), Linear()), folds=2))
    analyst.wait()
    analyst.go("Explore")
    analyst.pick("Distribution")
    analyst.click("Add to report")

    analyst.go("Report")
    page, sections = analyst.page, analyst.page.outline.list
    assert {"Predicting left", "Leaderboard", "Distribution"} <= set(previewed(analyst))
    analyst.type("Title", "<b>이탈</b> 보고서")
    analyst.pick("Summary", sections)
    analyst.click("Add a note")
    analyst.type("Heading", "For Monday")
    analyst.qtbot.keyClicks(analyst.named(QPlainTextEdit, "Note"), "Call the <i>older</i> ones.")
    analyst.until(lambda: "Call the <i>older</i> ones." in previewed(analyst))
    analyst.click("Up")
    lines = previewed(analyst)
    assert lines[0] == "<b>이탈</b> 보고서"
    assert lines[2:5] == ["For Monday", "Call the <i>older</i> ones.", "Summary"]

    analyst.pick("Distribution", sections)
    assert page.preview.verticalScrollBar().value() > 1000
    analyst.click("Print all its tables")
    assert len(previewed(analyst)) > len(lines)
    sections.model().moveRow(QModelIndex(), sections.currentRow(), QModelIndex(), 0)  # As dropping it there does.
    analyst.wait()
    assert previewed(analyst)[2] == "Distribution"
    analyst.pick("Data quality", sections)
    analyst.click("Remove")
    assert "Data quality" not in previewed(analyst)
    analyst.click("Restore 1 removed section")
    assert "Data quality" in previewed(analyst)
    analyst.menu("Undo")

    analyst.files += [tmp_path / name for name in ("report.html", "score.ipynb", "model.zip")]
    for text in ("Export the report", "Export a script", "Export the model", "Verify the script"):
        analyst.click(text)
    written = (tmp_path / "report.html").read_text("utf-8")
    assert written.index("<h2>Distribution") < written.index("&lt;i&gt;older") < written.index("<h2>Summary")
    assert "Data quality" not in written
    assert json.loads((tmp_path / "score.ipynb").read_text("utf-8"))["nbformat"] == 4
    assert zipfile.is_zipfile(tmp_path / "model.zip")
    assert page.agreement.isVisible()
    assert f"{session.project.run.score():.6f}, the same as on screen" in page.agreement.text()

    session.apply(Filter(conditions=(Condition(column="visits", test="ge", value="2"),)))
    analyst.wait()
    assert "Leaderboard" not in previewed(analyst)
    assert not page.agreement.isVisible()
    assert not analyst.find(QPushButton, lambda button: button.text() == "Export a script…").isEnabled()
    analyst.click("Compare again")
    assert "Leaderboard" in previewed(analyst)
