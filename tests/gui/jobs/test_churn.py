"""Who will leave, and why? Choose a threshold for a campaign, score a new file, and send a PDF to a manager."""

import pandas as pd


def test_churn(analyst, shared, tmp_path):
    source = shared / "supervised" / "telco_churn.csv"
    analyst.open(source)
    run = analyst.compare("churn")
    assert run.score() > 0.83
    assert [excluded.column for excluded in run.plan.excluded] == ["rownames"]

    analyst.click("Evaluate this model")
    analyst.pick("Column importance")
    assert {"tenure", "contract"} & {word.strip("“”,.") for word in analyst.page.pane.shown.summary.split()}
    analyst.pick("Threshold")
    analyst.type("Cost of a miss", "5")
    analyst.click("Lowest cost")
    analyst.click("Use this threshold")
    threshold = analyst.session.project.run.thresholds[run.chosen]
    assert 0.08 < threshold < 0.3
    analyst.click("Add to report")

    new = pd.read_csv(source).drop(columns="churn").sample(300, random_state=0).iloc[:, ::-1]
    new.to_csv(tmp_path / "next month.csv", index=False)
    analyst.pick("Score new rows")
    analyst.files += [tmp_path / "next month.csv", tmp_path / "scored.csv", tmp_path / "churn.pdf"]
    analyst.click("Choose a file")
    analyst.click("Save the predictions")
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert scored.rownames.tolist() == new.rownames.tolist()
    assert ((scored.prediction == "Yes") == (scored.probability_Yes >= threshold)).all()

    new.head(20).to_csv(tmp_path / "next month.csv", index=False)
    analyst.pick("Threshold")
    analyst.pick("Score new rows")
    assert "20 rows" in analyst.page.pane.shown.summary

    analyst.go("Report")
    analyst.click("Export the report")
    assert (tmp_path / "churn.pdf").read_bytes().startswith(b"%PDF")
    assert not analyst.window.banner.isVisible()
