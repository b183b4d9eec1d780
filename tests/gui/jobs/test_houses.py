"""Understand the gaps, predict the price, tune the best model, and explain one house."""

import pytest


def test_houses(analyst, shared):
    analyst.open(shared / "supervised" / "ames_housing.csv")
    analyst.go("Explore")
    for view in ("Missing values", "Patterns of gaps"):
        analyst.pick(view)
        assert analyst.page.pane.shown.picture
    assert "LotFrontage" in analyst.page.pane.shown.summary

    run = analyst.compare("SalePrice")
    assert run.score() > 0.8
    analyst.tab("Tune one model")
    analyst.type("Trials", "4")
    analyst.click("Tune")
    tuned = analyst.session.project.run
    best = next(standing.name for standing in run.scored if standing.name != "Blend")
    assert len(tuned.trials) == 4
    assert tuned.score(f"{best}, tuned") == pytest.approx(run.score(best), abs=0.05)

    analyst.go("Evaluate")
    analyst.pick("One row explained")
    analyst.type("Row", "12")
    shown = analyst.page.pane.shown
    assert shown.picture
    assert "OverallQual" in str(next(iter(shown.tables.values())).column(0).to_pylist()[:4])
