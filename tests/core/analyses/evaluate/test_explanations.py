"""The views of why a model answers as it does."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from tests.evaluating import Studied
from tests.tables import customers
from workbench.core.analyses.evaluate import (
    DecisionRegions,
    Importance,
    NearestRows,
    PartialDependence,
    ShapSummary,
    Tree,
    Waterfall,
    WhatIf,
)
from workbench.core.analyses.evaluate.asking import Given
from workbench.core.analyses.evaluate.shapley import shapley
from workbench.core.errors import Refusal
from workbench.core.models.boosting import LightGBM
from workbench.core.models.combined import Stacking, Voting
from workbench.core.models.linear import Linear, Ridge
from workbench.core.models.simple import Neighbours
from workbench.core.models.trees import DecisionTree
from workbench.core.steps.feature.encode import OneHot
from workbench.core.steps.feature.numbers import Scale

approx = pytest.approx


@pytest.fixture
def numbers(table_of):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(100, 20, 400), "b": rng.normal(size=400), "idle": rng.normal(size=400)})
    return table_of(frame.assign(y=frame.a / 10 - frame.b + rng.normal(0, 0.3, 400)).round(3))


def importance(studied, method, **options):
    table = studied.find(Importance(method=method, **options)).tables["Importance"]
    return table.set_index("Column")["Importance"][list(studied.run.plan.columns)].to_numpy()


def test_a_linear_model_is_explained_as_scikit_learn_does(workspace, numbers):
    studied = Studied(workspace, numbers, "y", Linear())
    problem = studied.trained.problem
    (training, validation), X, y = problem.splits[0], problem.X, problem.y
    direct = LinearRegression().fit(X.take(training), y[training])
    rows = X.take(validation)
    matrix, shuffled = X.to_numpy(), []
    for fitted, held in problem.splits:
        model = LinearRegression().fit(matrix[fitted], y[fitted])
        shuffled.append(permutation_importance(model, matrix[held], y[held], n_repeats=10, random_state=0))
    expected = np.mean([each.importances_mean for each in shuffled], axis=0)
    assert importance(studied, "permutation") == approx(expected, rel=0.08, abs=0.005)
    assert importance(studied, "coefficient") == approx(np.abs(direct.coef_) * rows.std(ddof=0).to_numpy())
    weights = studied.find(Importance(method="coefficient")).tables["Coefficients"]
    assert weights["For one unit of the column"].tolist() == approx(direct.coef_)
    with pytest.raises(Refusal, match="has no trees"):
        importance(studied, "impurity")

    finding = studied.find(PartialDependence(column="a"))
    grid, lines = finding.chart[:2]
    expected = partial_dependence(direct, rows, ["a"], custom_values={"a": grid.to_numpy()}, kind="both")
    assert 60 < grid.min() < grid.max() < 140
    assert approx(expected["individual"][0]) == lines.T
    assert finding.tables["Curve"]["Mean prediction"].tolist() == approx(expected["average"][0])

    values = studied.find(ShapSummary()).tables["Rows"][list(X.columns)]
    assert (values - values.mean()).to_numpy() == approx((rows - rows.mean()).to_numpy() * direct.coef_)
    curve = studied.find(DecisionRegions(x="a", curve=True)).tables["Predictions"]
    line = LinearRegression().fit(X[["a"]].take(training).to_numpy(), y[training])
    assert curve["Prediction"].tolist() == approx(line.predict(curve[["Across"]].to_numpy()))
    assert not studied.marks(DecisionRegions(x="a", curve=True))


def test_a_tree_is_read_as_scikit_learn_grew_it(workspace, numbers):
    studied = Studied(workspace, numbers.with_step(Scale()), "y", DecisionTree(max_depth=3, min_samples_leaf=5))
    problem = studied.trained.problem
    direct, training = DecisionTreeRegressor(max_depth=3, min_samples_leaf=5), problem.splits[0][0]
    assert importance(studied, "impurity") == approx(
        direct.fit(problem.X.take(training), problem.y[training]).feature_importances_
    )
    finding, tree = studied.find(Tree()), direct.fit(problem.X, problem.y).tree_
    name, _, cut = finding.chart.nodes["Yes"][1].split()
    assert (name, float(cut)) == ("a", approx(tree.threshold[0], rel=0.005))
    leaves = direct.apply(problem.X)
    groups = [finding.leads["Rules"](at).rows().tolist() for at in range(len(finding.tables["Rules"]))]
    assert sorted(groups) == sorted(np.flatnonzero(leaves == leaf).tolist() for leaf in set(leaves))


def test_a_tree_asks_about_categories_by_name(workspace, table_of):
    frame = pd.DataFrame({"city": ["서울", "부산", "대구"] * 20}).assign(y=lambda rows: rows.city == "부산")
    nodes = Studied(workspace, table_of(frame), "y", DecisionTree()).find(Tree()).chart.nodes
    assert {nodes["Yes"][1], nodes["No"][1]} == {"city is 부산", "city is 대구 or 서울"}


def test_shap_values_are_shapley_values():
    def answers(X):
        return (X.a * X.b + X.b * X.c**2 + X.a * X.b * X.c).to_numpy()

    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(7, 3)), columns=list("abc"))
    row, references = frame.iloc[0], frame[1:]
    expected = dict.fromkeys("abc", 0.0)
    for order in itertools.permutations("abc"):
        worth = [answers(references.assign(**row[list(order[:n])])).mean() for n in range(4)]
        for name, gain in zip(order, np.diff(worth), strict=True):
            expected[name] += gain / 6
    values, base = shapley(answers, frame[:1], references, list("abc"), orders=6)
    assert values[0, :, 0] == approx(list(expected.values()))
    values, base = shapley(answers, frame[:1], references, ["a"], orders=2)
    assert values.shape[1] == 2
    assert base + values.sum() == approx(answers(frame[:1]))


@pytest.mark.parametrize(
    ("target", "combined"), [("spend", Voting), ("plan", Voting), ("left", Stacking), ("spend", None)]
)
def test_shap_adds_up_in_the_original_columns(workspace, table_of, monkeypatch, target, combined):
    monkeypatch.setattr("workbench.core.analyses.evaluate.shap.ANSWERS", 3000)  # The sum holds for any number of walks.
    table = table_of(customers(160)).with_step(OneHot(columns=("left" if target != "left" else "plan",)))
    members = (Ridge(log_target=True), LightGBM(n_estimators=15))
    models = [combined(members=members)] if combined else members
    studied = Studied(workspace, table, target, *models, folds=2, blend=not combined)
    if not combined:
        studied.run = studied.run.but(chosen="Blend")
    said, plan = studied.trained.predictions(), studied.run.plan
    stored = pd.DataFrame(said.answers, said.rows)
    about, code = (plan.classes[-1], len(plan.classes) - 1) if plan.classes else ("", 0)
    values = studied.find(ShapSummary(about_class=about, rows=10)).tables["Rows"]
    assert sorted(values.columns) == sorted(plan.columns)
    assert np.ptp(stored.loc[values.index, code] - values.sum(axis=1)) < 1e-6
    row = int(values.index[0])
    effects = studied.find(Waterfall(row=row + 1, about_class=about)).tables["Effects"]["Effect"]
    assert effects[:-1].sum() == approx(effects.iloc[-1]) == stored.loc[row, code]
    assert len(importance(studied, "permutation")) == len(plan.columns)


def test_what_if_takes_values_of_every_type(workspace, table_of):
    studied = Studied(workspace, table_of(customers(120)), "spend", Neighbours(), folds=2)
    X = studied.trained.problem.X
    typed = {name: str(value) for name, value in X.iloc[0].items() if pd.notna(value)}
    values = tuple(Given(column=name, value=typed.get(name)) for name in X.columns)
    expected = studied.trained.final_model().answers(X[:1])[0]
    for turn in (0, 4, 5, 6):
        view = WhatIf(values=(*values[turn:], *values[:turn]))
        assert studied.find(view).tables["Prediction"]["Prediction"][0] == approx(expected)
        studied.marks(view)
    assert studied.find(WhatIf(row=3)).tables["Prediction"]["Prediction"][0] == approx(
        studied.trained.predictions().answers[2]
    )
    assert "“plan”" in studied.find(WhatIf(values=(Given(column="plan", value="trial"),))).notes[0].message
    with pytest.raises(Refusal, match="“age” needs a number"):
        studied.find(WhatIf(values=(Given(column="age", value="old"),)))
    neighbours = studied.find(NearestRows(row=3)).tables["Neighbours"]
    assert 2 not in neighbours.index
    assert neighbours["spend"].mean() == approx(studied.trained.predictions().answers[2])
    studied.marks(NearestRows(row=3, x="plan", y="joined"))
    studied.marks(DecisionRegions(x="plan", y="joined"))
