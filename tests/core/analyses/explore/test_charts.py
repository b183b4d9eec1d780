"""Charts show the right numbers, and every part leads to exactly the rows that it stands for."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.tables import customers
from workbench.core import spread
from workbench.core.analyses import explore
from workbench.core.analyses.explore.distribution import density
from workbench.core.analyses.explore.fitting import chart_for
from workbench.core.analyses.explore.groups import groups_of
from workbench.core.analyses.explore.scales import Scale
from workbench.core.analyses.subject import View
from workbench.core.browse import Browse
from workbench.core.errors import Refusal
from workbench.core.figures import render
from workbench.core.figures.picture import Look
from workbench.core.scope import Scope
from workbench.jobs import views


def found(workspace, table, analysis):
    view = View(analysis=analysis.fill(Scope(workspace.schema(table))), table=table)
    return view, view.finding(workspace)


def rows_of(frame, where):
    return frame.take(Browse(conditions=tuple(where)).positions(frame))


@pytest.fixture
def table(table_of):
    return table_of(customers(400))


@pytest.mark.parametrize(
    "analysis",
    [
        explore.Distribution(column="income", colour="plan", facet="member"),
        explore.Distribution(column="income", log_x=True, log_y=True, bins=12),
        explore.Distribution(column="visits"),
        explore.Distribution(column="joined", colour="age", bins=8),
        explore.Boxes(column="spend", by="visits", colour="left"),
        explore.Boxes(column="joined", by="plan", style="violin"),
        explore.Counts(column="comment", colour="member", shares=True),
        explore.SummaryBars(column="age", by="joined", facet="plan", statistic="median"),
        explore.CrossTable(down="plan", across="income"),
        explore.CrossTable(down="plan", across="left", facet="visits", shares="row"),
        explore.GapPatterns(),
    ],
    ids=lambda analysis: analysis.caption(),
)
def test_every_part_leads_to_its_rows(analysis, workspace, table):
    view, finding = found(workspace, table, analysis)
    with render.drawn(view.drawing(finding), Look()) as canvas:
        marks = [mark for mark in canvas.marks if mark.lead]
    assert len(marks) > 2
    for mark in marks:
        said = int(re.search(r"(\d+) (row|outlier)", mark.tip)[1])
        assert len(rows_of(workspace.frame(table), mark.lead.where)) == said, mark.tip


def test_a_cross_table_in_panels(workspace, table):
    frame = workspace.frame(table).dropna(subset=["member", "plan"])
    _, finding = found(workspace, table, explore.CrossTable(down="plan", across="left", facet="member", shares="row"))
    expected = 100 * pd.crosstab([frame.member.astype(str), frame.plan.astype(str)], frame.left, normalize="index")
    shown = finding.tables["Table"].set_index(["member", "plan"])
    np.testing.assert_allclose(shown.loc[expected.index, list(expected.columns)], expected)


def test_a_box_in_the_pair_plot_leads_to_its_rows(workspace, table):
    frame = workspace.frame(table)
    view, _ = found(workspace, table, explore.PairPlot(columns=("income", "spend")))
    boxed = views.follow(workspace, view, Look(), views.Click(0, box=((0.5, 0.99), (0.01, 0.5))))
    income, spend = ((frame[name].min() + frame[name].max()) / 2 for name in ("income", "spend"))
    inside = frame.take(boxed.positions.to_numpy())
    assert {condition.column for condition in boxed.filter.conditions} == {"income", "spend"}
    assert len(inside) == pytest.approx(((frame.income > income) & (frame.spend < spend)).sum(), abs=3)
    assert len(inside) > 5


@given(
    st.lists(st.floats(-1e18, 1e18) | st.integers(-50, 50).map(float), min_size=1), st.integers(2, 200), st.booleans()
)
def test_bars_hold_every_value(values, bars, log):
    ordered = np.sort(np.abs(values) + 1e-9 if log else values)
    edges = Scale("x", log=log).edges(ordered, bars)
    assert (np.diff(edges) > 0).all()
    assert 2 <= len(edges) <= 2 * bars + 3
    assert spread.counts_between(ordered, edges).sum() == len(values)


@given(st.lists(st.floats(-1e6, 1e6) | st.sampled_from([0, np.nan, np.inf]), min_size=1), st.integers(2, 10))
def test_groups_are_their_conditions(values, most):
    frame = pd.DataFrame({"x": values}, dtype=float)
    groups = groups_of(frame, "x", most)
    for code, where in enumerate(groups.where):
        assert rows_of(frame, where).index.tolist() == np.flatnonzero(groups.codes == code).tolist()


def test_numbers_agree_with_pandas_and_scipy(workspace, table):
    frame = workspace.frame(table)

    def numbers(analysis):
        return next(iter(found(workspace, table, analysis)[1].tables.values()))

    means = numbers(explore.SummaryBars(column="age", by="left")).set_index("left")["Mean of age"]
    assert means.to_dict() == pytest.approx(frame.groupby("left", observed=True).age.mean().to_dict())
    boxes = numbers(explore.Boxes(column="spend", by="left")).set_index("left")["Upper quartile"]
    assert boxes.to_dict() == pytest.approx(frame.groupby("left", observed=True).spend.quantile(0.75).to_dict())
    line = stats.linregress(frame.income, frame.spend)
    trend = numbers(explore.Scatter(x="income", y="spend")).iloc[0].tolist()
    assert trend == pytest.approx([400, line.rvalue, line.slope, line.intercept])
    for measure in ("pearson", "spearman"):
        matrix = numbers(explore.Correlations(measure=measure)).set_index("Column")
        np.testing.assert_allclose(matrix, frame[matrix.columns].corr(measure))
    ordered = np.sort(frame.income)
    places, heights = density(ordered, Scale("income"), ordered)
    np.testing.assert_allclose(heights, stats.gaussian_kde(ordered)(places), atol=2e-4)


@pytest.mark.parametrize(("period", "rule"), [("year", "Y"), ("quarter", "Q"), ("week", "W")])
def test_means_over_time(period, rule, shared, workspace):
    table = workspace.open(shared / "wild/kr_kma_temperature_title_rows.csv")
    frame, (_, finding) = workspace.frame(table), found(workspace, table, explore.OverTime(period=period))
    expected = frame.groupby(frame["날짜"].dt.to_period(rule))["평균기온(℃)"].agg(["mean", "size"])
    np.testing.assert_allclose(finding.tables["Values"].iloc[:, 1:], expected, atol=1e-9)
    assert len(rows_of(frame, finding.leads["Values"](5).where)) == expected["size"].iloc[5]
    assert period != "year" or "1907, 1953 and 2020" in finding.summary


def test_lines_that_are_left_out_are_mentioned(workspace, table_of):
    names = tuple("abcdefghijk")
    table = table_of(pd.DataFrame({name: np.arange(30) + 0.5 for name in ("t", *names)}))
    _, finding = found(workspace, table, explore.OverTime(time="t", values=names))
    assert "Only the first 10 columns are drawn." in finding.summary


def test_the_fitting_chart(workspace, table):
    fitting = {
        "income": explore.Distribution,
        "plan": explore.Counts,
        "income plan": explore.Boxes,
        "income spend plan": explore.Scatter,
        "income spend age": explore.PairPlot,
        "income joined": explore.OverTime,
        "plan member": explore.CrossTable,
    }
    assert {names: type(chart_for(workspace.schema(table), names.split())) for names in fitting} == fitting


def test_gaps(workspace, table_of):
    frame = customers(400)
    frame.loc[(frame.left == "yes") & (frame.visits > 2), ["income", "spend"]] = np.nan
    table = table_of(frame)
    _, names, values = found(workspace, table, explore.MissingValues(style="heatmap"))[1].chart
    np.testing.assert_allclose(values, frame[names].isna().corr())
    assert "go with left" in found(workspace, table, explore.GapRelations(column="income"))[1].summary
    assert "no other column" in found(workspace, table, explore.GapRelations(column="age"))[1].summary
    shares = found(workspace, table, explore.GapRelations(column="income", by="left"))[1].tables["Groups"]
    assert shares.set_index("Group").Missing.to_dict() == {"no": 0, "yes": frame.income.isna().sum()}
    for style in ("bar", "heatmap", "dendrogram"):
        assert views.show(workspace, found(workspace, table, explore.MissingValues(style=style))[0], Look()).picture
    whole = table_of(frame[["visits", "left"]], "whole.csv")
    for kind in (explore.MissingValues, explore.GapPatterns, explore.GapRelations):
        finding = found(workspace, whole, kind())[1]
        assert (finding.chart, "nothing to draw" in finding.summary) == (None, True)


def pixel(picture, x, y):
    panel = picture.panels[0]
    left, bottom, width, height = panel.place
    across, up = left + panel.x.share(x) * width, bottom + panel.y.share(y) * height
    pixels = np.frombuffer(picture.rgba, np.uint8).reshape(picture.height, picture.width, 4)
    row, column = int((1 - up) * picture.height), int(across * picture.width)
    return pixels[row - 1 : row + 2, column, 0]  # The red of it and its neighbours: 255 is paper, and 0 is blue.


def test_one_row_among_many_is_seen(workspace, table_of):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 2)).round(3), columns=["x", "y"])
    frame.loc[7], frame.loc[31_234, "y"] = (33, 27), np.nan
    table = table_of(frame)
    view, _ = found(workspace, table, explore.Scatter(x="x", y="y", trend="none"))
    assert pixel(views.redraw(workspace, view, Look()), 33, 27).min() < 180
    dragged = views.follow(workspace, view, Look(), views.Click(0, box=((30, 40), (20, 30))))
    assert (dragged.positions.to_pylist(), len(dragged.filter.conditions)) == ([7], 4)
    _, canvas = render.picture(view.drawing(view.finding(workspace)), Look(zooms=((0, (0, 0.1), (0, 0.1)),)))
    close = frame.x.between(0, 0.1) & frame.y.between(0, 0.1)
    assert (len(canvas.figure.axes[0].images), len(canvas.figure.axes[0].lines[0].get_xdata())) == (0, close.sum())
    matrix = views.redraw(workspace, found(workspace, table, explore.MissingValues())[0], Look())
    assert pixel(matrix, 1, 31_235).max() > 150 > pixel(matrix, 0, 31_235).max()


def test_far_off_values_are_set_aside_and_named(workspace, table_of):
    frame = customers(100).astype({"joined": str})
    frame.loc[0, ["income", "joined"]] = 1e15, "9999-12-31"
    table = table_of(frame)
    for column, named in (("income", "1e+15"), ("joined", "9999-12-31")):
        _, finding = found(workspace, table, explore.Distribution(column=column))
        assert named in finding.summary
        assert (finding.tables["Bars"].Rows > 0).sum() > 10
        view, whole = found(workspace, table, finding.actions[0].change)
        assert whole.tables["Bars"].Rows.sum() == 100
        assert views.redraw(workspace, view, Look(zooms=((0, (2.9e6, 4e6), (0, 9)),)))


def hard_tables():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.normal(size=(40, 2000))).add_prefix("열")
    return {
        "2,000 columns": wide.mask(wide > 2),
        "100,000 categories": pd.DataFrame(
            {"label": pd.Categorical([f"k{n % 100_000}" for n in range(200_001)]), "x": rng.normal(size=200_001)}
        ),
        "lists and odd dates": pd.DataFrame(
            {
                "tags": [["a", "b"], [], None, ["a", "b"]] * 5,
                "never": np.full(20, "NaT", "datetime64[us]"),
                "until": np.array(["9999-12-31", "NaT", "2020-01-01", "2020-03-01"] * 5, "datetime64[us]"),
                "x": range(20),
            }
        ),
    }


@pytest.mark.parametrize("name", hard_tables())
def test_hard_tables(name, workspace, tmp_path):
    hard_tables()[name].to_parquet(tmp_path / "hard.parquet")
    table, refused = workspace.open(tmp_path / "hard.parquet"), []
    for kind in explore.EXPLORE:
        if kind.group == "Charts" and name == "2,000 columns":
            continue  # They read only the columns that are chosen.
        try:
            assert views.show(workspace, found(workspace, table, kind())[0], Look(480, 320)).summary
        except Refusal:
            refused += [kind.label] * kind.suits(Scope(workspace.schema(table)))
    assert not refused
    assert "unreadable" not in [note.topic for note in found(workspace, table, explore.Profile())[1].notes]


def test_text_stays_text_in_saved_charts(workspace, table_of, tmp_path):
    table = table_of(pd.DataFrame({"a_$_b_$": np.arange(30.0), "구분": ["_첫째", "<b>|$x$"] * 15}))
    view, finding = found(workspace, table, explore.Distribution(colour="구분", title="$제목$", y_title="건수"))
    _, canvas = render.picture(view.drawing(finding), Look())
    figure = canvas.figure
    assert {text.get_text() for text in figure.legends[0].get_texts()} == {"_첫째", "<b>|$x$"}
    assert (figure.get_suptitle(), figure.axes[0].get_ylabel()) == ("$제목$", "건수")
    for ending, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        views.save_chart(workspace, view, Look(), tmp_path / f"chart.{ending}")
        assert (tmp_path / f"chart.{ending}").read_bytes().startswith(start)
    assert b"NanumGothic" in (tmp_path / "chart.svg").read_bytes()
