"""Feature steps give what scikit-learn's own give, and keep their promises."""

import numpy as np
import pandas as pd
import pytest
from sklearn import feature_selection, preprocessing
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from tests.tables import customers
from workbench.core.calls import build
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.steps import feature as steps
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.all_rows import fit_step
from workbench.core.steps.feature.fitted.selectors import pairwise_correlations
from workbench.core.steps.table import Formula, Rename

RNG = np.random.default_rng(0)
NUMBERS = pd.DataFrame(RNG.lognormal(size=(200, 6)), columns=list("abcdef"))
TARGET = (3 * NUMBERS.e - 2 * NUMBERS.b + RNG.normal(size=200)).to_numpy()
CLASSES = (np.quantile(TARGET, 0.8) < TARGET).astype(int)


def fitted(step, X, y=None):
    purpose = (
        Purpose()
        if y is None
        else Purpose("regression")
        if y.dtype.kind == "f"
        else Purpose("classification", y.max() + 1)
    )
    transformer = build(step.call(purpose))
    return transformer, *fit_step(transformer, X, y)


@pytest.mark.parametrize(
    ("step", "reference"),
    [
        (steps.Scale(), preprocessing.StandardScaler()),
        (steps.Polynomial(degree=3), preprocessing.PolynomialFeatures(3, include_bias=False)),
        (steps.Pca(components=3, standardise=False), PCA(3)),
        (steps.SelectBest(keep=3, test="chi2"), feature_selection.SelectKBest(feature_selection.chi2, k=3)),
        (steps.SelectBest(by="percentile"), feature_selection.SelectPercentile(percentile=50)),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_agrees_with_scikit_learn(step, reference):
    found, expected = fitted(step, NUMBERS, CLASSES)[1], reference.fit_transform(NUMBERS, CLASSES)
    np.testing.assert_allclose(np.sort(found), np.sort(expected), atol=1e-9)  # The columns may come in another order.


def test_elimination_ranks_as_scikit_learn_does():
    ranks = feature_selection.RFE(LinearRegression(), n_features_to_select=1).fit(NUMBERS, TARGET).ranking_
    found = fitted(steps.Eliminate(keep=1, standardise=False), NUMBERS, TARGET)[0].ranking_
    assert found == list(NUMBERS.columns[ranks.argsort()])


@pytest.mark.parametrize(
    "step",
    [
        steps.SelectBest(keep=2),
        steps.SelectFromModel(keep=2, model="lasso"),
        steps.SelectStepwise(keep=2),
        steps.SelectStepwise(keep=2, direction="backward"),
    ],
    ids=lambda step: step.kind,
)
def test_selection_finds_a_category_that_matters_and_not_one_that_only_names_rows(step):
    X = NUMBERS.assign(b=pd.qcut(NUMBERS.b, 8).astype(str).astype("category"), id=pd.Categorical(map(str, range(200))))
    assert list(fitted(step, X, TARGET)[1]) == ["b", "e"]


def test_variance_and_correlation():
    X = NUMBERS[["a", "b"]].assign(same=0.1, twice=NUMBERS.a * -2)
    assert list(fitted(steps.SelectByVariance(), X)[1]) == ["a", "b", "twice"]
    assert list(fitted(steps.SelectByCorrelation(threshold=1), X)[1]) == ["a", "b", "same"]


def test_encoders():
    X = pd.DataFrame({"size": pd.Categorical(["S", "L", "S", "M", None, "S", "L"])})
    new = pd.DataFrame({"size": pd.Categorical(["XL", "L"])})
    coder, hot, _ = fitted(steps.OneHot(max_categories=3, drop_first=True), X)
    assert list(hot) == ["size = S", "size = (other)"]
    assert coder.transform(new).to_numpy().tolist() == [[0, 1], [0, 0]]
    ordinal = steps.Ordinal(columns=("size",), order=("S", "M", "L"))
    coder, codes, _ = fitted(ordinal, X)
    assert (list(codes["size"][:4]), list(coder.transform(new)["size"])) == ([0, 2, 0, 1], [-1, 2])
    assert ordinal.details(coder)["Codes"].to_numpy().tolist()[1] == ["size", "M", 1]
    assert list(fitted(steps.Frequency(), X)[0].transform(new)["size"]) == [0, 2 / 7]
    assert list(fitted(steps.MergeRare(percent=20), X)[1]["size"][2:4]) == ["S", "(other)"]
    hours = fitted(steps.OneHot(columns=("h",)), pd.DataFrame({"h": [12, 3]}))[0]
    assert hours.transform(pd.DataFrame({"h": [3.0]})).to_dict("list") == {"h = 3": [1], "h = 12": [0]}


def test_no_row_sees_its_own_target_even_once_it_is_repeated():
    X = pd.DataFrame({"id": pd.Categorical(map(str, range(200)))})
    _, X, y = fitted(steps.Balance(method="over"), X, CLASSES)
    assert np.corrcoef(fitted(steps.TargetEncode(smoothing=0), X, y)[1].id, y)[0, 1] < 0.1


def test_gaps_and_outliers():
    X = pd.DataFrame({"x": [1, 2, 3, 4, 100, None], "twin": [1, 2, 3, 4, 100, 2.1], "flag": [0, 0, 0, 0, 0, 1]})
    assert fitted(steps.Impute(flag=True), X)[1].iloc[5, :2].to_dict() == {"x": 3, "x was missing": 1}
    assert fitted(steps.Impute(strategy="knn", neighbours=1, columns=("x",)), X)[1].x[5] == pytest.approx(2)
    for action, value in (("clip", 7), ("mean", 2.5)):
        after = fitted(steps.Outliers(action=action), X)[1]
        assert (after.x[4], after.flag[5]) == (value, 1)
    assert list(fitted(steps.Outliers(action="drop"), X)[1].index) == [0, 1, 2, 3, 5]


def test_balance():
    for method, sizes in (("under", [40, 40]), ("over", [160, 160]), ("smote", [160, 160])):
        _, X, y = fitted(steps.Balance(method=method), NUMBERS, CLASSES)
        assert list(np.bincount(y)) == sizes
    rare, made = NUMBERS[CLASSES == 1], X[200:]
    assert not made.duplicated().any()
    assert ((made >= rare.min()) & (made <= rare.max())).all(axis=None)
    weights = fitted(steps.Balance(), NUMBERS, CLASSES)[0].weights(CLASSES)
    assert list(np.bincount(CLASSES, weights)) == pytest.approx([100, 100])


def test_refusals_name_the_size_or_the_column():
    with pytest.raises(Refusal, match="5,004 columns out of 6"):
        fitted(steps.Polynomial(degree=9), pd.concat([NUMBERS] * 400))
    with pytest.raises(Refusal, match="“a” is negative in 200"):
        fitted(steps.SelectBest(test="chi2"), -NUMBERS, CLASSES)
    steps.require_inputs([steps.OneHot(), steps.Scale(columns=("plan = a",))], ["plan"])
    with pytest.raises(Refusal, match="“age”"):
        steps.require_inputs([steps.OneHot(), steps.Scale(columns=("age",))], ["plan"])


def test_all_of_a_prepared_table_is_learned_whatever_follows(workspace, table_of):
    features = (steps.Balance(method="smote"), steps.SelectBest(keep=2))
    table = table_of(customers()).with_step(steps.FitOnAllRows(features=features, target="left", task="classification"))
    frame = workspace.whole_frame(table)
    assert frame.left.value_counts().nunique() == 1
    assert frame.index.is_unique
    table = table.with_step(Rename(column="age", to="years")).with_step(Formula(formula="years * 2"))
    assert workspace.learned_columns(table) == set(workspace.whole_frame(table))
    with pytest.raises(Refusal, match="would flatter"):
        compare(workspace, table, Experiment(target="left", keep=("years",)))


def test_correlations_with_gaps_are_those_of_pandas():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(60, 8)) @ rng.normal(size=(8, 8)) + 1e6
    matrix[:, :4][rng.random((60, 4)) < 0.3] = np.nan
    matrix[:, 5], matrix[8:, 6] = 0.1, np.nan
    expected = pd.DataFrame(matrix).corr(min_periods=10).fillna(0)
    np.testing.assert_allclose(pairwise_correlations(matrix), expected, atol=1e-8)
