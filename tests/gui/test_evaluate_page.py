"""The Evaluate page, through the window."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from tests.tables import customers
from workbench.core.evaluation.experiment import Experiment
from workbench.core.models.linear import Linear


def test_set_a_threshold_try_values_and_score_a_file(analyst, tmp_path):
    frame, session = customers().drop(columns=["comment", "joined", "spend"]), analyst.session
    frame.to_csv(tmp_path / "old.csv", index=False)
    frame.drop(columns="left").assign(income=frame.income * 2).to_csv(tmp_path / "new.csv", index=False)
    analyst.open(tmp_path / "old.csv")
    session.apply(Experiment(target="left", positive="yes", models=(Linear(),)))
    analyst.wait()
    analyst.go("Evaluate")
    pane = analyst.page.pane

    analyst.pick("Threshold")
    before = pane.shown.summary
    analyst.drag_chart((0.5, 1), (0.2, 1))
    assert analyst.page.form.spec.threshold == pytest.approx(0.2, abs=0.01)
    assert pane.shown.summary != before
    analyst.type("Cost of a miss", "10")
    analyst.click("Lowest cost")
    analyst.click("Use this threshold")
    (threshold,) = session.project.run.thresholds.values()
    assert threshold < 0.3

    analyst.pick("What if")
    analyst.type("age", "18")
    assert "predicts “no”" in pane.shown.summary
    analyst.qtbot.keyClick(analyst.named(QSlider, "age"), Qt.Key.Key_End)
    analyst.wait()
    analyst.choose("plan", "basic")
    assert "predicts “yes”" in pane.shown.summary
    analyst.click("Explain this prediction")
    assert "“age” counts most, and adds" in pane.shown.summary

    analyst.pick("Score new rows")
    analyst.files += [tmp_path / "new.csv", tmp_path / "scored.csv"]
    analyst.click("Choose a file")
    analyst.click("Save the predictions")
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert len(scored) == len(frame)
    assert ((scored.prediction == "yes") == (scored.probability_yes >= threshold)).all()
    analyst.click("Check for drift")
    assert "“income” is higher" in pane.shown.summary
    assert pane.shown.picture
