"""The profile's numbers agree with pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from workbench.core.frames import names_of
from workbench.core.profile.associations import among, with_column
from workbench.core.profile.columns import QUANTILES, describe
from workbench.core.profile.table import profile_of

REAL = [
    "course/titanic.csv",
    "course/mpg.csv",
    "course/kc_house_data.csv",
    "supervised/ames_housing.csv",
    "wild/kr_kma_temperature_title_rows.csv",
    "wild/books_quoted_newlines.csv",
]


def expected_figures(column):
    finite = column[np.isfinite(column)].astype(float)
    below, above = finite.quantile([0.25, 0.75])
    reach = 1.5 * (above - below)
    return {
        **{name: getattr(finite, name)() for name in ("mean", "std", "skew", "kurtosis")},
        **{name: finite.quantile(share) for name, share in QUANTILES.items()},
        "zeros": (finite == 0).sum(),
        "infinite": np.isinf(column).sum(),
        "outliers": (~finite.between(below - reach, above + reach)).sum(),
    }


@pytest.mark.parametrize("name", REAL)
def test_real_tables(name, shared, workspace):
    frame = workspace.frame(workspace.open(shared / name))
    profile = profile_of(frame)
    assert profile.repeats.tolist() == frame.index[frame.duplicated()].tolist()
    for found in profile.columns:
        column = frame[found.name]
        assert (found.count, found.missing, found.distinct) == (column.count(), column.isna().sum(), column.nunique())
        tally = column.value_counts()
        assert [rows for _, rows in found.top] == tally[tally > 0].head(10).tolist()
        if found.type == "number":
            assert found.figures == pytest.approx(expected_figures(column), rel=1e-9, abs=1e-9, nan_ok=True)
        if found.type == "date":
            assert [pd.Timestamp(found.figures[end]) for end in ("min", "max")] == [column.min(), column.max()]


@given(st.lists(st.integers(-400, 400).map(lambda n: n / 8) | st.sampled_from([np.nan, np.inf, -np.inf]), min_size=1))
def test_any_numbers(values):
    column = pd.Series(values, name="x")
    found = describe(column)
    assert (found.distinct, found.missing, found.error) == (column.nunique(), column.isna().sum(), "")
    assert found.figures == pytest.approx(expected_figures(column), abs=1e-7, nan_ok=True)


def test_extreme_numbers():
    huge = describe(pd.Series([1.5e308, 1.6e308, 1.7e308], name="x")).figures
    assert (huge["mean"], huge["std"]) == pytest.approx((1.6e308, 1e307))
    assert describe(pd.Series([2**60, 2**60 + 1], name="x")).distinct == 2
    assert describe(pd.Series([1, None, 3], name="x", dtype="Int64")).figures["mean"] == 2


@given(st.lists(st.tuples(st.sampled_from([0.0, -0.0, np.pi, np.nan]), st.sampled_from(["a", "가", None])), min_size=1))
def test_repeated_rows(rows):
    frame = pd.DataFrame(rows, columns=["x", "label"]).astype({"label": "string"})
    assert profile_of(frame).repeats.tolist() == frame.index[frame.duplicated()].tolist()


def test_associations(shared, workspace):
    frame = workspace.frame(workspace.open(shared / "course/titanic.csv"))
    numbers, pairs = names_of(frame, "number"), among(frame).strongest(1000)
    assert len(pairs) == 15 * 14 / 2
    for pair in pairs:
        both = frame[[pair.first, pair.second]].dropna()
        first, second = both[pair.first], both[pair.second]
        if pair.second in numbers:
            expected = ("pearson", stats.pearsonr(first, second).statistic)
        elif pair.first in numbers:
            groups = [part for _, part in first.groupby(second, observed=True)]
            f, freedom = stats.f_oneway(*groups).statistic, (len(both) - len(groups)) / (len(groups) - 1)
            expected = ("correlation_ratio", np.sqrt(1 / (1 + freedom / f)))
        else:
            expected = ("cramers_v", stats.contingency.association(pd.crosstab(first, second).to_numpy()))
        assert (pair.measure, pair.value, pair.rows) == (expected[0], pytest.approx(expected[1], abs=1e-7), len(both))
    for name in ("age", "deck"):
        whole = {({p.first, p.second} - {name}).pop(): p.value for p in pairs if name in (p.first, p.second)}
        assert {p.second: p.value for p in with_column(frame, frame[name]).strongest(99)} == pytest.approx(whole)


def test_a_huge_value_spoils_no_pair_that_it_is_not_in():
    x = np.random.default_rng(0).normal(size=200)
    frame = pd.DataFrame({"x": [1e15, *x[1:]], "y": [np.nan, *(x[1:] + np.sin(x[1:] * 9))]})
    assert among(frame).strongest(1)[0].value == pytest.approx(frame.x[1:].corr(frame.y[1:]))


def test_a_sampled_column_stays_beside_its_rows():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 1)), columns=["x"]).eval("y = 2 * x")
    pair = with_column(frame, frame.y).strongest(1)[0]
    assert (pair.value, pair.rows) == (pytest.approx(1), 50_000)


def test_labels_that_are_typed_a_little_differently():
    labels = pd.Series(["Dream"] * 3 + ["Dream.", "\uff24ream", " dream", "Dreams", "1.", "1", "서울", "서 울", "서울"])
    assert describe(labels).spellings == {**dict.fromkeys(labels[3:6], "Dream"), "서 울": "서울"}
