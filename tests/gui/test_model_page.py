from tests.tables import customers
from workbench.gui.pages.model.entries import EntriesDialog


def test_choosing_comparing_tuning_and_the_test_set(analyst, tmp_path):
    frame, session = customers(600).drop(columns=["comment", "joined"]), analyst.session
    frame.assign(quote=(frame.spend + frame.visits / 4).round()).to_csv(tmp_path / "spend.csv", index=False)
    analyst.open(tmp_path / "spend.csv")
    analyst.go("Model")
    analyst.choose("Target", "spend")

    analyst.click("The usual ones")
    analyst.pick("Decision tree", analyst.find(EntriesDialog).list)
    analyst.click("Keep only this one")
    analyst.click("Duplicate")
    analyst.type("Depth", "2")
    analyst.menu("Baseline")
    analyst.menu("Linear regression")
    analyst.click("Done")
    analyst.click("Compare")
    first, results = session.project.run, analyst.page.results
    assert first.standing("Decision tree (2)").model.max_depth == 2
    assert results.board.rowCount() == len(first.board)
    assert "clearly beats the baseline" in results.verdict.text()

    analyst.click("Rerun without")
    second = session.project.run
    assert second.score() < first.score()
    assert "Before, it was" in results.notes.notes[0].message
    analyst.tab("Spread")
    assert analyst.page.pane.shown.picture
    analyst.tab("Leaderboard")

    analyst.click("Open the test set")
    analyst.menu("Undo")
    analyst.menu("Redo")
    assert session.project.run.opened == 1
    assert results.board.horizontalHeaderItem(3).text() == "Test"

    analyst.tab("Tune one model")
    analyst.choose("Model", "Decision tree (2)")
    analyst.choose("Search", "Random")
    analyst.type("Trials", "2000")
    analyst.click("Tune", wait=False)
    analyst.until(lambda: session.running and len(session.running.trials) >= 8 and analyst.page.pane.shown)
    analyst.click("Cancel")
    tuned = session.project.run
    assert tuned.chosen == "Decision tree (2), tuned"
    assert tuned.score() == max(trial.score for trial in tuned.trials)
    analyst.tab("Two settings")
    assert analyst.page.pane.shown.picture
    analyst.tab("Leaderboard")
    analyst.click("Evaluate this model")
    assert analyst.page.pane.shown.picture

    analyst.go("Model")
    analyst.choose("Run", results.runs.itemText(0))
    assert session.project.run.id == first.id
