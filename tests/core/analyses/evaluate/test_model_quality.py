"""The views of how good a model is, against scikit-learn on the same folds."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets, metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict, learning_curve, validation_curve
from sklearn.neighbors import KNeighborsClassifier

from tests.evaluating import Studied
from tests.tables import customers
from workbench.core.analyses.evaluate import (
    Calibration,
    Confusion,
    LearningCurve,
    Lift,
    OverTime,
    PrecisionRecall,
    PredictedActual,
    Residuals,
    Roc,
    Threshold,
    ValidationCurve,
    WeakSegments,
    WorstRows,
)
from workbench.core.analyses.evaluate.curves import growing_order
from workbench.core.analyses.evaluate.ranked import Ranked
from workbench.core.analyses.evaluate.segment_search import holds, weak_segments
from workbench.core.errors import Refusal
from workbench.core.models.linear import Linear
from workbench.core.models.simple import Neighbours
from workbench.core.models.trees import DecisionTree
from workbench.core.scope import Scope

approx = pytest.approx


@pytest.fixture
def churn(workspace, table_of):
    table = table_of(customers(700).drop(columns=["comment", "spend"]))
    return Studied(workspace, table, "left", Linear(), DecisionTree())


@pytest.fixture
def wine(workspace, table_of):
    """Its rows are sorted by class."""
    frame = datasets.load_wine(as_frame=True).frame
    return Studied(workspace, table_of(frame), "target", Neighbours(automatic=False))


def test_two_class_curves_agree_with_scikit_learn(churn):
    positive = churn.run.plan.positive
    for place, row in enumerate(churn.run.scored):
        said = churn.trained.predictions(row.name)
        hit, p = said.truth == positive, said.answers[:, positive]
        expected = {
            Roc: metrics.roc_auc_score(hit, p),
            PrecisionRecall: metrics.average_precision_score(hit, p),
            Calibration: metrics.brier_score_loss(hit, p),
        }
        for kind, figure in expected.items():
            assert churn.find(kind()).tables["Scores"].iloc[place].tolist() == [row.name, approx(figure)]
        only = {"overlaid": (row.name,)}
        roc = churn.find(Roc(**only)).tables["Points"]
        assert approx(np.array(metrics.roc_curve(hit, p, drop_intermediate=False)[:2])) == roc.iloc[:, 2:].to_numpy().T
        actual, predicted = calibration_curve(hit, p, n_bins=10, strategy="quantile")
        assert (
            approx(np.array([predicted, actual]))
            == churn.find(Calibration(**only)).tables["Points"].iloc[:, 2:4].to_numpy().T
        )
    said = churn.trained.predictions("Logistic regression")
    hit = (said.truth == positive)[np.argsort(-said.answers[:, positive])]
    lift = churn.find(Lift(overlaid=("Logistic regression",))).tables["Scores"].iloc[0, 1]
    assert lift == approx(hit[: len(hit) // 10].mean() / hit.mean())


def test_many_classes_agree_with_scikit_learn(wine):
    problem = wine.trained.problem
    p = cross_val_predict(KNeighborsClassifier(), problem.X, problem.y, cv=problem.splits, method="predict_proba")
    y, called = problem.y, p.argmax(axis=1)
    for show, normalize in {"counts": None, "actual": "true", "predicted": "pred", "all": "all"}.items():
        matrix = wine.find(Confusion(show=show)).tables["Matrix"].iloc[:, 1:]
        assert matrix.to_numpy() == approx(metrics.confusion_matrix(y, called, normalize=normalize))
    report = wine.find(Confusion()).tables["By class"][["Precision", "Recall", "F1", "Rows"]]
    assert approx(np.array(metrics.precision_recall_fscore_support(y, called))) == report.to_numpy().T
    areas = metrics.roc_auc_score(y, p, multi_class="ovr", average=None)
    assert wine.find(Roc()).tables["Scores"]["ROC AUC"].tolist() == approx(areas)
    cell = next(mark for mark in wine.marks(Confusion()) if mark.tip.startswith("Actual 2, predicted 1"))
    assert cell.lead.rows().tolist() == np.flatnonzero((y == 2) & (called == 1)).tolist()


def test_refitted_curves_agree_with_scikit_learn_on_a_sorted_file(wine):
    problem = wine.trained.problem
    X, y = problem.X, problem.y
    table = wine.find(ValidationCurve(setting="n_neighbors", values=(1, 9))).tables["Scores"]
    sides = validation_curve(
        KNeighborsClassifier(), X, y, param_name="n_neighbors", param_range=[1, 9], cv=problem.splits
    )
    assert approx(np.mean(sides, axis=2)) == table[["Training", "Validation"]].to_numpy().T
    assert len(wine.marks(ValidationCurve(setting="weights"))) == 0
    with pytest.raises(Refusal, match="Neighbours: each value"):
        wine.find(ValidationCurve(setting="n_neighbors", values=(0,)))

    finding, scores = wine.find(LearningCurve()), []
    for training, validation in problem.splits:
        order = growing_order(training, y, 0)
        assert len(set(y[order[:3]])) == 3
        sizes = [round(len(order) * share) for share in (0.25, 0.5, 1)]
        scores.append(learning_curve(KNeighborsClassifier(), X, y, train_sizes=sizes, cv=[(order, validation)])[2])
    assert finding.tables["Scores"]["Validation"][[1, 2, 4]].tolist() == approx(np.mean(scores, axis=(0, 2)))
    assert finding.summary.startswith("More rows")


def test_the_learning_curve_says_whether_more_rows_would_help(workspace, table_of):
    x = np.random.default_rng(0).uniform(0, 60, 400)
    table = table_of(pd.DataFrame({"x": x, "line": 2 * x + np.sin(x * 999), "wave": np.sin(x)}))
    assert "help little" in Studied(workspace, table, "line", Linear(), ignore=("wave",)).find(LearningCurve()).summary
    wavy = Studied(workspace, table, "wave", Neighbours(), ignore=("line",))
    assert "probably help" in wavy.find(LearningCurve()).summary


def test_the_learning_curve_ends_where_the_model_stops_taking_rows(workspace, table_of):
    x = np.random.default_rng(0).normal(size=8000)
    studied = Studied(
        workspace, table_of(pd.DataFrame({"x": x, "y": x**2})), "y", Neighbours(), split="holdout", seal=False
    )
    finding, most = studied.find(LearningCurve()), Neighbours().most_rows(studied.run.plan.setting)
    assert finding.tables["Scores"]["Training rows"].iloc[-1] == most < 6000
    assert f"{most:,} rows" in finding.basis


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 20)), min_size=2).filter(lambda rows: len(dict(rows)) == 2))
def test_the_best_thresholds_are_the_best_there_are(rows):
    hit, p = np.array(rows)[:, 0].astype(bool), np.array(rows)[:, 1] / 21
    ranked, every = Ranked.of(hit, p), [*p, 1]

    def f1(at):
        return 2 * (hit & (p >= at)).sum() / (hit.sum() + (p >= at).sum())

    def cost(at):
        return 5 * (hit & (p < at)).sum() + 2 * (~hit & (p >= at)).sum()

    assert f1(ranked.best_for_f1()) == max(map(f1, every))
    assert cost(ranked.cheapest(5, 2)) == min(map(cost, every))


def test_a_threshold_rests_on_validation_rows_and_sealed_rows_wait_to_be_opened(churn):
    with pytest.raises(Refusal, match="sealed"):
        churn.find(Confusion(sealed=True))
    scope = Scope(churn.workspace.schema(churn.run.table), run=churn.run)
    assert not Confusion(sealed=True).fill(scope).sealed
    churn.run = churn.run.but(revealed=(churn.run.chosen,), thresholds={churn.run.chosen: 0.2})
    assert churn.find(Confusion(sealed=True)).tables["By class"]["Rows"].sum() == churn.run.plan.rows_sealed == 140
    assert len(churn.find(Roc(sealed=True)).tables["Scores"]) == 1
    said, positive = churn.trained.predictions(), churn.run.plan.positive
    finding = churn.find(Threshold())
    assert finding.chart.counts.sum() == 560
    assert (finding.chart.counts == churn.find(Confusion()).tables["Matrix"].iloc[:, 1:].to_numpy()).all()
    figures = finding.tables["Scores"].set_index("Metric")["Value"]
    assert figures["F1"] == approx(metrics.f1_score(said.truth == positive, said.answers[:, positive] >= 0.2))


def test_regression_views_agree_with_scikit_learn(workspace, table_of):
    frame = customers(300)[["income", "visits", "joined", "spend"]]
    studied = Studied(workspace, table_of(frame), "spend", Linear(), ignore=("joined",))
    problem = studied.trained.problem
    predicted = cross_val_predict(LinearRegression(), problem.X, problem.y, cv=problem.splits)
    figures = studied.find(PredictedActual()).tables["Scores"].set_index("Metric")["Value"]
    assert figures["R²"] == approx(metrics.r2_score(problem.y, predicted))
    assert figures["MAE"] == approx(metrics.mean_absolute_error(problem.y, predicted))
    errors = problem.y - predicted
    worst = studied.find(WorstRows(rows=5)).tables["Worst rows"]
    assert worst.index.tolist() == np.argsort(-np.abs(errors))[:5].tolist()
    assert sorted(row for mark in studied.marks(Residuals()) for row in mark.lead.rows()) == list(range(300))
    points = studied.find(OverTime()).tables["Points"]
    assert points.iloc[:, -1].to_numpy() == approx(errors[frame.joined.argsort(kind="stable")])


def noise(rows, seed):
    rng = np.random.default_rng(seed)
    columns = {name: rng.normal(size=rows) for name in "abcdef"}
    return rng, pd.DataFrame(columns).assign(shop=pd.Categorical(rng.choice(list("vwxyz"), rows)))


def test_a_planted_segment_is_found_and_leads_to_its_rows(workspace, table_of):
    rng, frame = noise(3000, 0)
    planted = ((frame.shop == "x") & (frame.b > 0)).to_numpy()
    frame["y"] = frame.a * 3 + rng.normal(size=3000) * np.where(planted, 4, 1)
    frame["k"] = np.where((frame.a > 0) ^ (planted & (rng.random(3000) < 0.45)), "up", "down")
    for target, other in ("yk", "ky"):
        studied = Studied(workspace, table_of(frame), target, Linear(), ignore=(other,), seal=False)
        lead = studied.find(WeakSegments()).leads["Segments"](0)
        assert {condition.column for condition in lead.where} == {"shop", "b"}
        found = np.isin(np.arange(3000), lead.rows())
        assert (found == holds(lead.where, frame)).all()
        assert (found & planted).sum() / (found | planted).sum() > 0.85


def test_noise_yields_no_segment(workspace, table_of):
    for seed in range(4):
        rng, frame = noise((200, 2000)[seed % 2], seed)
        rows = len(frame)
        rare, heavy = rng.random(rows) < 0.03, np.abs(rng.standard_cauchy(rows))
        for errors in (rng.random(rows) < 0.4, rare, heavy, rare * heavy):
            assert weak_segments(frame, errors) == []
    frame["y"] = rng.choice(["p", "q"], len(frame))
    assert not Studied(workspace, table_of(frame), "y", DecisionTree()).find(WeakSegments()).tables
