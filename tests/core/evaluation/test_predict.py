"""Scoring new rows, and how they differ from the training rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.evaluating import Studied
from tests.tables import customers
from workbench.cli.parser import run_command
from workbench.core.analyses.evaluate import Drift, ScoreRows
from workbench.core.errors import Refusal
from workbench.core.evaluation.prediction.intervals import Intervals
from workbench.core.evaluation.prediction.predict import Scorer, predict_file
from workbench.core.intake.source import ImportOptions
from workbench.core.models.linear import Linear
from workbench.core.project import Project
from workbench.core.steps.table.columns import DropColumns, Rename
from workbench.core.steps.table.combine import Join, Key
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.steps.table.formula import Formula
from workbench.core.steps.table.group import Aggregate, Measure
from workbench.core.steps.table.text import CleanText
from workbench.storage.project_file import save_project

approx = pytest.approx


@pytest.fixture
def score(tmp_path):
    def score(studied, frame):
        frame.to_csv(tmp_path / "new.csv", index=False)
        predict_file(studied.workspace, studied.run, tmp_path / "new.csv", ImportOptions(), tmp_path / "out.parquet")
        return pd.read_parquet(tmp_path / "out.parquet")

    return score


def test_any_order_any_batch_and_nothing_dropped(workspace, table_of, score):
    old = customers().assign(zone=["007", "12", "A1"] * 80)
    studied = Studied(workspace, table_of(old), "left", Linear())
    studied.run = studied.run.but(thresholds={studied.run.chosen: 0.1})
    new = old[:30].drop(columns="left").iloc[:, ::-1].assign(note="x", prediction="mine")
    new.loc[3, "plan"], new.loc[4, ["age", "income", "plan", "joined"]] = "trial", None
    out = score(studied, new)
    added = ["prediction (2)", "prediction", "probability_no", "probability_yes", "unseen_categories"]
    assert out.columns.tolist() == [*new.columns[:-1], *added]
    assert out["unseen_categories"].dropna().to_dict() == {3: "plan"}
    expected = studied.trained.final_model().answers(studied.trained.problem.X[5:30])
    assert out["probability_yes"][5:].tolist() == approx(expected[:, 1])
    positive = studied.run.plan.classes[studied.run.plan.positive]
    assert ((out["prediction"] == positive) == (out[f"probability_{positive}"] >= 0.1)).all()
    for row in (0, 3, 4):  # Alone, “007” looks like a number, and a blank column has no type.
        assert score(studied, new[row : row + 1])["probability_yes"][0] == approx(out["probability_yes"][row])
    with pytest.raises(Refusal, match="lacks the columns “age” and “zone”"):
        score(studied, new.drop(columns=["age", "zone"]))


def test_steps_are_replayed_and_only_what_the_model_needs_is_asked_for(workspace, table_of, score):
    old = customers().drop(columns=["comment", "joined"])
    fees = table_of(pd.DataFrame({"plan": ["BASIC", "PLUS"], "fee": [5, 9]}), "fees.csv")
    steps = (
        CleanText(columns=("left", "plan"), case="upper"),
        Filter(conditions=(Condition(column="visits", test="ge", value="2"),)),
        Formula(name="income", formula="[income] / ([visits] + 1)"),
        Formula(name="unused", formula="[spend] * 2"),
        Join(other=fees, on=(Key(ours="plan", theirs="plan"),), how="inner"),
        DropColumns(columns=("spend", "visits")),
        Rename(column="left", to="gone"),
    )
    studied = Studied(workspace, table_of(old).but(steps=steps), "gone", Linear(), ignore=("unused",))
    out, X = score(studied, old.drop(columns=["left", "spend"])), studied.trained.problem.X
    assert len(X) < len(out) == len(old)
    assert out["income"].tolist() == old["income"].tolist()
    kept = (old.visits >= 2) & old.plan.isin(["basic", "plus"])
    assert out["probability_YES"][kept].tolist() == approx(studied.trained.final_model().answers(X)[:, 1])
    with pytest.raises(Refusal, match="lacks the column “visits”"):
        score(studied, old.drop(columns=["left", "visits"]))


def test_after_a_reshaping_step_the_file_must_have_the_new_shape(workspace, table_of, score):
    step = Aggregate(by=("age",), measures=(Measure(column="income"), Measure(column="spend")))
    table = table_of(customers()).with_step(step)
    frame = workspace.frame(table)
    studied = Studied(workspace, table, frame.columns[-1], Linear())
    expected = studied.trained.final_model().answers(studied.trained.problem.X)
    assert score(studied, frame)["prediction"].tolist() == approx(expected)
    with pytest.raises(Refusal, match="shape after step 1"):
        score(studied, customers())


def test_intervals_cover_what_they_promise_for_small_and_large_values(workspace, table_of, score):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 9000)
    frame = pd.DataFrame({"x": x, "y": 3 * x + x * rng.standard_t(4, 9000)})
    out = score(Studied(workspace, table_of(frame[:4000]), "y", Linear()), frame[4000:])
    covered = out.y.between(out.prediction_low, out.prediction_high)
    assert covered.mean() == approx(0.9, abs=0.015)
    assert [covered[out.x < 4].mean(), covered[out.x > 7].mean()] == approx([0.9, 0.9], abs=0.035)
    draws = np.abs(rng.normal(size=(2000, 20)))
    few = [row[-1] <= Intervals.of(np.zeros(19), row[:-1], 0.9).reach[0] for row in draws]
    assert np.mean(few) == approx(0.9, abs=0.02)
    assert np.isnan(Intervals.of(np.zeros(8), draws[0, :8], 0.9).reach).all()


def test_rows_with_no_target_and_drift(workspace, table_of, tmp_path):
    old = customers(400).drop(columns="comment")
    studied = Studied(workspace, table_of(old.assign(left=old.left.mask(old.index % 10 == 0))), "left", Linear())
    finding = studied.find(ScoreRows(source="table"))
    assert finding.tables["Predictions"].index.tolist() == list(range(0, 400, 10))
    finding.actions[0].change.write(workspace, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["income"].tolist() == old.income[::10].tolist()
    assert "Scores" not in studied.find(Drift(source="table")).tables

    new = customers(300, seed=1).assign(visits=lambda rows: rows.visits + 4)
    new.to_csv(tmp_path / "new.csv", index=False)
    view = Drift(source="file", path=str(tmp_path / "new.csv"))
    finding = studied.find(view)
    studied.marks(view)
    assert finding.tables["Differences"]["Column"].tolist() == ["visits"]
    scored = studied.find(view.same_rows(ScoreRows))
    scored.actions[0].change.write(workspace, tmp_path / "out.csv")
    area = roc_auc_score(new.left == "yes", pd.read_csv(tmp_path / "out.csv")["probability_yes"])
    assert finding.tables["Scores"].set_index("Metric")["New rows"]["ROC AUC"] == approx(area)
    with pytest.raises(Refusal, match="being scored"):
        scored.actions[0].change.write(workspace, tmp_path / "new.csv")

    pd.concat([old[1::2], new]).to_csv(tmp_path / "both.csv", index=False)
    both = studied.find(Drift(source="file", path=str(tmp_path / "both.csv")))
    assert "200 rows that the model trained on" in both.summary
    pd.testing.assert_frame_equal(both.tables["Scores"], finding.tables["Scores"])

    new.assign(income=["plenty", *new.income[1:]]).to_csv(tmp_path / "odd.csv", index=False)
    with pytest.raises(Refusal, match="plenty") as refused:
        studied.find(ScoreRows(source="file", path=str(tmp_path / "odd.csv")))
    assert len(studied.find(refused.value.actions[0].change).tables["Predictions"]) == 300


def test_rows_shared_among_cores_keep_their_answers_and_order(workspace, table_of, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CORES", "3")
    trained = Studied(workspace, table_of(customers(60).drop(columns="comment")), "spend", Linear(), folds=2).trained
    rows = trained.problem.X.sample(6500, replace=True, random_state=0)
    assert Scorer(trained).answers(rows) == approx(trained.final_model().answers(rows))


def test_the_command(workspace, table_of, tmp_path, capsys):
    old = customers().drop(columns="comment").assign(left=lambda rows: (rows.left == "yes").astype(int))
    table = table_of(old)
    run = Studied(workspace, table, "left", Linear()).run
    workspace.keep()
    save_project(Project().with_table(table).with_run(run), workspace.store, tmp_path / "p.wbench")
    command = ["predict", *map(str, (tmp_path / "p.wbench", tmp_path / "new.csv", "--out", tmp_path / "out.csv"))]
    old.drop(columns="income").to_csv(tmp_path / "new.csv", index=False)
    assert run_command(command) == 2
    assert "“income”" in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()
    old.assign(plan="trial").to_csv(tmp_path / "new.csv", index=False)
    assert run_command(command) == 0
    assert "warning: Found categories new to the model in 240 rows" in capsys.readouterr().err
    out = pd.read_csv(tmp_path / "out.csv")
    assert out.columns[len(old.columns) :][:3].tolist() == ["prediction", "probability_0", "probability_1"]
    assert (out.prediction == (out.probability_1 > 0.5)).all()
