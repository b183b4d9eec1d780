"""The course's supervised exercises, through the product's own steps, models and views."""

import pytest
from sklearn.datasets import load_wine

from tests.evaluating import Studied
from workbench.core.analyses.evaluate import Importance, NearestRows, WhatIf
from workbench.core.analyses.evaluate.asking import Given
from workbench.core.models.linear import Linear, Ridge
from workbench.core.models.simple import Neighbours
from workbench.core.models.trees import RandomForest
from workbench.core.steps.feature.encode import OneHot
from workbench.core.steps.feature.numbers import Pca, Polynomial, Scale
from workbench.core.steps.table.columns import KeepColumns
from workbench.core.steps.table.dates import DateParts
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.steps.table.formula import Formula
from workbench.core.steps.table.group import TimeSteps

pytestmark = pytest.mark.course
approx = pytest.approx


@pytest.fixture
def plain(workspace, shared):
    """Open one of the course's files, with these steps and no automatic preparation."""
    return lambda name, *steps: workspace.open(shared / "course" / name).but(steps=steps, automatic=False)


def test_why_scale(workspace, plain):
    two = Filter(conditions=(Condition(column="Species", test="in", values=("Bream", "Smelt")),))
    table = plain("fish_hg-mldl.csv", two, KeepColumns(columns=("Species", "Length", "Weight")))
    view = NearestRows(values=(Given(column="Length", value="25"), Given(column="Weight", value="150")))
    unscaled = Studied(workspace, table, "Species", Neighbours())
    finding = unscaled.find(view)
    assert unscaled.run.plan.rows_used == 49
    assert "answers “Smelt”" in finding.summary
    assert finding.tables["Neighbours"]["Distance"].iloc[0] == approx(92.0009, abs=5e-5)
    assert finding.chart.neighbours == 5
    assert sorted(finding.chart.rows.iloc[0]) == [25, 150]
    assert "answers “Bream”" in Studied(workspace, table.with_step(Scale()), "Species", Neighbours()).find(view).summary


def test_one_line(workspace, plain):
    table = plain("kc_house_data.csv", KeepColumns(columns=("price", "sqft_living")))
    finding = Studied(workspace, table, "price", Linear()).find(
        WhatIf(values=(Given(column="sqft_living", value="15000"),))
    )
    assert "it predicts 4,165,772.78" in finding.summary


def test_drop_a_column(workspace, plain):
    studied = Studied(workspace, plain("boston.csv"), "medv", Linear(), split="unshuffled", folds=10, seal=False)
    table = studied.find(Importance(method="drop")).tables["Importance"].set_index("Column")
    assert studied.run.score() == approx(0.20253, abs=5e-6)
    assert table.loc["age", ["Score with all", "Score without it"]].tolist() == approx([0.20253, 0.22795], abs=5e-6)


def test_fewer_dimensions(workspace, table_of):
    table = table_of(load_wine(as_frame=True).frame).but(automatic=False)
    steps = {"as is": (), "PCA": (Pca(components=5, standardise=False),), "standardised": (Scale(),)}
    models = (Neighbours(name=name, features=features) for name, features in steps.items())
    run = Studied(workspace, table, "target", *models, split="stratified_unshuffled", folds=10).run
    assert [run.score(name) for name in steps] == approx([0.67549, 0.67549, 0.96601], abs=5e-6)


def test_one_hot(workspace, plain):
    table = plain("adult.data")
    frame = workspace.frame(table)
    assert len(frame) == 32561
    assert [gaps for gaps in frame.isna().sum() if gaps] == [1836, 1843, 583]
    kept = tuple(frame.columns[[0, 1, 3, 9, 12, 6, 14]])
    table = table.with_step(KeepColumns(columns=kept)).with_step(OneHot())
    run = Studied(workspace, table, kept[-1], Linear(), split="holdout", seal=False, metric="accuracy").run
    assert run.score() == approx(0.81, abs=0.005)


def test_features_from_time(workspace, plain):
    table = plain(
        "citibike.csv",
        TimeSteps(column="starttime", every=3, unit="hour"),
        DateParts(column="starttime", parts=("hour", "weekday")),
    )
    frame = workspace.frame(table)
    trips, hour, weekday = (next(n for n in frame.columns if word in n.lower()) for word in ("rows", "hour", "weekday"))
    assert len(frame) == 248
    table = table.with_step(Formula(name="time", formula='days([starttime], date("1970-01-01"))'))

    def r2(model, *columns):
        narrowed = table.with_step(KeepColumns(columns=(trips, *columns)))
        studied = Studied(workspace, narrowed, trips, model, split="holdout_ordered", share=64 / 248)
        assert len(studied.trained.problem.splits[0][0]) == 184
        return studied.run.score()

    forest = RandomForest(n_estimators=100, min_samples_leaf=1, max_features=1)
    hot = OneHot(columns=(hour, weekday))
    scores = [
        r2(forest, "time"),
        r2(forest, hour),
        r2(forest, hour, weekday),
        r2(Linear(), hour, weekday),
        r2(Ridge(alpha=1, features=(hot,)), hour, weekday),
        r2(Ridge(alpha=1, features=(hot, Polynomial(interaction_only=True))), hour, weekday),
    ]
    assert scores == approx([-0.04, 0.60, 0.84, 0.13, 0.62, 0.85], abs=0.005)
