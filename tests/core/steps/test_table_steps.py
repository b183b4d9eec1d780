"""What each table step makes, counts and refuses."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables import customers
from workbench.core.analyses.prepare.preview import TableStepPreview
from workbench.core.analyses.subject import View
from workbench.core.errors import Refusal
from workbench.core.frames import to_arrow, to_frame, type_of
from workbench.core.intake.source import ImportOptions
from workbench.core.schema import schema_of
from workbench.core.scope import Scope
from workbench.core.steps import table as steps
from workbench.core.steps.table.combine import join_tables
from workbench.core.steps.table.formula_syntax import parse_formula, reference


def frame_of(**columns):
    return to_frame(to_arrow(pd.DataFrame(columns)))


def values(column):
    return [None if pd.isna(value) else value for value in column]


def dates(*texts):
    return pd.to_datetime(list(texts), format="ISO8601")


@pytest.fixture
def run(workspace):
    """The frame after a step, and the step's remarks or its refusal."""

    def run(step, frame):
        after, effect = workspace.attempt(step, frame)
        return after, effect.broken or " ".join(effect.remarks)

    return run


@pytest.mark.parametrize(
    ("column", "test", "value", "kept"),
    [
        ("when", "le", "2024-01-31", [0, 1]),
        ("when", "eq", "2024.1.31", [1]),
        ("when", "gt", "2024-01-31 9:00", [1, 2]),
        ("size", "ge", "1,500", [1, 2]),
        ("city", "starts", "se", [0, 2]),
        ("city", "not_contains", "U", [3]),
    ],
)
def test_filter(run, column, test, value, kept):
    frame = frame_of(
        when=dates("2024-01-01", "2024-01-31 17:00", "2024-02-01", None),
        size=[1, 1500, 2000, None],
        city=pd.Categorical(["Seoul", "Busan", "Seoul", None]),
    )
    step = steps.Filter(conditions=(steps.Condition(column=column, test=test, value=value),))
    assert list(run(step, frame)[0].index) == kept
    assert len(run(step.but(drop=True), frame)[0]) == 4 - len(kept)


def test_rows_are_sorted_sampled_and_dropped_with_their_numbers(run):
    frame = frame_of(a=pd.Categorical(["z", "b", None, "z"], ["z", "b"]), b=[1, 2, 3, 1])
    assert list(run(steps.Sort(columns=("a",)), frame)[0].index) == [1, 0, 3, 2]
    assert list(run(steps.Sample(method="last", rows=2), frame)[0].index) == [2, 3]
    assert run(steps.DropDuplicates(), frame)[1] == "Dropped 1 row."
    assert list(run(steps.DropDuplicates(keep="none"), frame)[0].index) == [1, 2]
    assert list(run(steps.DropGaps(), frame)[0].index) == [0, 1, 3]
    assert "already" in run(steps.Rename(column="a", to="b"), frame)[1]


@pytest.mark.parametrize(
    ("given", "options", "expected"),
    [
        (["1,200", "₩3,000.5", " 7% ", "1,5"], {"to": "number"}, [1200, 3000.5, 7, None]),
        (["1.200", "0,5", "1.5"], {"to": "number", "decimal": ","}, [1200, 0.5, None]),
        (["2024년 1월 5일", "20240105", "5 Jan 2024", "5/1/2024"], {"to": "date"}, [*dates(*["2024-01-05"] * 3), None]),
        (["5/1/2024 13:30", "1/13/2024"], {"to": "date", "order": "dmy"}, [pd.Timestamp("2024-01-05 13:30"), None]),
        ([202401, 202413], {"to": "date", "pattern": "%Y%m"}, [pd.Timestamp("2024-01-01"), None]),
        (["Yes", "아니오", "maybe"], {"to": "boolean"}, [True, False, None]),
    ],
)
def test_retype_refuses_or_counts_what_does_not_fit(run, given, options, expected):
    frame, step = frame_of(x=given), steps.Retype(columns=("x",), **options)
    assert run(step, frame)[1].startswith("In 1 row, “x” cannot be read")
    after, said = run(step.but(blank_unfit=True), frame)
    assert (values(after.x), said) == (expected, "1 value of “x” became a gap.")


def test_numbers_become_the_same_labels_with_or_without_gaps(run):
    for numbers in ([1, 20], [1.0, 20.0, None]):
        assert values(run(steps.Retype(columns=("x",)), frame_of(x=numbers))[0].x)[:2] == ["1", "20"]


@pytest.mark.parametrize("keep", ["first", "last"])
def test_duplicates_in_a_wide_table(run, keep):
    frame = pd.concat(
        [customers(30), customers(30)[5:15].assign(visits=[99] * 5 + list(customers(30).visits[10:15]))],
        ignore_index=True,
    )
    after, said = run(steps.DropDuplicates(keep=keep), frame)
    assert (list(after.index), said) == (list(frame.drop_duplicates(keep=keep).index), "Dropped 5 rows.")


def test_replace(run):
    def replace(frame, **pairs):
        pairs = tuple(steps.Replacement(old=old.strip("_"), new=new) for old, new in pairs.items())
        return run(steps.ReplaceValues(columns=("x",), pairs=pairs), frame)

    after, said = replace(frame_of(x=pd.Categorical(["a", "b", "c", None])), a="b", b="a", c="", _="d")
    assert (values(after.x), said) == (["b", "a", None, "d"], "Replaced 4 values. 1 value of “x” became a gap.")
    after, _ = replace(frame_of(x=[0, 1, 2]), _0="setosa", _1="virginica")
    assert (values(after.x), type_of(after.x)) == (["setosa", "virginica", "2"], "category")
    after, _ = run(steps.BlankValues(columns=("x", "y"), values=("-200", "?")), frame_of(x=[-200, 1], y=["?", "k"]))
    assert (values(after.x), values(after.y)) == ([None, 1], [None, "k"])


def test_text(run):
    frame = frame_of(x=pd.Categorical([" Seoul", "SEOUL\u00a0", " ", "a   b"]), y=["a, b, c", "d", None, "e,"])
    after, said = run(steps.CleanText(columns=("x",), case="lower"), frame)
    assert values(after.x) == ["seoul", "seoul", None, "a b"]
    assert "1 value of “x” became a gap" in said
    after, said = run(steps.SplitText(column="y", separator=","), frame)
    assert (values(after["y 1"]), values(after["y 2"])) == (["a", "d", None, "e"], ["b, c", None, None, None])
    assert said.startswith("2 values had fewer")


def test_an_edit_is_skipped_with_a_notice_when_the_source_is_swapped(workspace, table_of):
    table = table_of(customers(9))
    for column, value in (("visits", "2.5"), ("plan", "new"), ("joined", "2020-2-3"), ("member", "")):
        table = table.with_step(steps.EditCell(source=table.source.id, row=3, column=column, value=value))
    assert values(workspace.whole_frame(table).loc[3, ["visits", "plan", "member"]]) == [2.5, "new", None]
    swapped = table.but(source=table_of(customers(9, seed=1), "other.csv").source)
    pd.testing.assert_frame_equal(workspace.whole_frame(swapped), workspace.frame(swapped.upto(0)))
    assert workspace.effects(swapped)[0].remarks[0].startswith("Skipped")


def test_numbers_and_dates(run):
    frame = frame_of(x=[-1, 0, 18, None], when=dates("2024-01-06 06:00", "2024-12-30", None, "2024-01-01"))
    assert run(steps.Transform(columns=("x",)), frame)[1].startswith("“x” is zero or negative in 2 rows")
    after, said = run(steps.Transform(columns=("x",), keep=True, blank_unfit=True), frame)
    assert (values(after["log(x)"]), said) == ([None, None, np.log(18), None], "2 values of “x” became gaps.")
    assert values(run(steps.BinAt(column="x", edges=(18, 0)), frame)[0]["x (bin)"]) == [
        "< 0",
        "0 to < 18",
        "≥ 18",
        None,
    ]
    after, _ = run(steps.DateParts(column="when", parts=("week", "weekend")), frame)
    assert (values(after["when week"]), values(after["when weekend"])) == ([1, 1, None, 1], [True, False, None, False])
    assert run(steps.Cycle(column="when", span="day"), frame)[0]["when day sin"][0] == pytest.approx(1)
    assert run(steps.Cycle(column="x"), frame)[0]["x sin"][2] == pytest.approx(-1)


def test_groups_and_time_steps_agree_with_pandas(run):
    frame = to_frame(to_arrow(customers().astype({"plan": "category"})))
    measures = (steps.Measure(column="age"), steps.Measure(column="member", function="sum"))
    after, _ = run(steps.Aggregate(by=("plan",), measures=measures), frame)
    expected = frame.groupby("plan", dropna=False, observed=True).agg(
        a=("age", "size"), b=("age", "mean"), c=("member", "sum")
    )
    np.testing.assert_allclose(after.iloc[:, 1:].astype(float), expected.astype(float))
    assert values(after.plan) == values(expected.index)
    for unit, every, rule in (("hour", 7, "7h"), ("week", 1, "W-MON"), ("quarter", 1, "QS")):
        after, _ = run(steps.TimeSteps(column="joined", every=every, unit=unit, measures=measures[:1]), frame)
        expected = frame.resample(rule, on="joined", closed="left", label="left").age.agg(["size", "mean"])
        assert list(after.joined) == list(expected.index)
        np.testing.assert_allclose(after.iloc[:, 1:], expected)
    after, _ = run(steps.TimeSteps(column="joined", unit="year", by=("plan",)), frame)
    assert (len(after), after.rows.sum()) == (8, len(frame))


def test_pivot_undoes_melt_and_refuses_repeated_keys(run):
    wide = frame_of(id=["a", "b"], x=[1.0, 2.0], y=[3.0, None])
    long, _ = run(steps.Melt(columns=("x", "y")), wide)
    back = steps.Pivot(rows=("id",), names_from="variable", values_from="value")
    pd.testing.assert_frame_equal(run(back, long)[0], wide)
    twice = pd.concat([long, long.head(1)], ignore_index=True)
    assert run(back, twice)[1].startswith("2 rows share their “id” and “variable”")
    assert values(run(back.but(combine="sum"), twice)[0].x) == [2, 2]


KEYS = st.lists(st.tuples(st.sampled_from([1.0, 2.0, 3.0, np.nan]), st.sampled_from("ab")), max_size=8)


@given(KEYS, KEYS, st.sampled_from(["left", "inner", "outer"]))
def test_join_agrees_with_pandas_except_that_gaps_never_match(ours, theirs, how):
    left, right = (
        pd.DataFrame(rows, columns=["k", "j"]).astype({"k": float, "j": "category"}).assign(**{name: range(len(rows))})
        for rows, name in ((ours, "l"), (theirs, "r"))
    )
    joined = join_tables(left, right, {"k": "k", "j": "j"}, {"r": "r"}, how)
    expected = left.fillna({"k": -1}).astype({"j": str}).merge(right.fillna({"k": -2}).astype({"j": str}), how=how)
    assert joined.index.is_unique
    assert sorted(joined[["l", "r"]].fillna(-1).to_numpy().tolist()) == sorted(
        expected[["l", "r"]].fillna(-1).to_numpy().tolist()
    )


def test_join_and_append_count_what_they_do(run, workspace, table_of):
    other = table_of(pd.DataFrame({"id": [1, 1, 2, 9], "x": [5, 6, 7, 8]}), "prices.csv")
    frame, join = (
        frame_of(id=[1, 2, 3], x=[0, 0, 0]),
        steps.Join(other=other, on=(steps.Key(ours="id", theirs="id"),)),
    )
    after, said = run(join, frame)
    assert values(after["x (prices)"]) == [5, 6, 7, None]
    assert said.startswith("2 of 3 rows matched. Left gaps in 1 unmatched row. 1 row matched several, and became 2.")
    assert {title: len(rows) for title, rows in join.details(frame, after, workspace).items()} == {
        "Unmatched": 1,
        "Multiplied": 1,
        "Unused": 1,
    }
    assert "1 row would each match several" in run(join.for_new_rows(["id"]), frame)[1]
    assert "Change the type" in run(join, frame_of(id=["1"]))[1]
    after, said = run(steps.Append(other=other), frame_of(id=[4], z=pd.Categorical(["k"])))
    assert (values(after.z), values(after.x)) == (["k", *[None] * 4], [None, 5, 6, 7, 8])
    assert "gaps in “z”" in said


def test_what_would_not_fit_in_memory_is_refused_before_it_runs(run, table_of):
    many = pd.DataFrame({"id": np.ones(300_000, dtype=int)})
    join = steps.Join(other=table_of(many), on=(steps.Key(ours="id", theirs="id"),))
    assert "90,000,000,000 rows" in (said := run(join, many)[1])
    assert "“id”, 300,000 rows" in said
    assert "GB" in run(steps.TimeSteps(column="t", unit="second"), frame_of(t=dates("1700-01-01", "2200-01-01")))[1]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-2 ^ 2 + 값 * 2 ^ 2 ^ 0", [-1, -10, None]),
        ("round([a]]b] / 2) & '개'", ["1개", "0개", "3개"]),
        ('if(값 > 0 and not ismissing(t), "up", missing)', ["up", None, None]),
        ("if(값 > 0, log(값 / 1.5), fill(값, 7))", [0, -3, None]),
        ("1 / [a]]b]", [1, None, 0.2]),
        ("upper(left(t, 1)) & mid(t, 2, 1) & length(t)", ["Ab3", "가나2", None]),
        ('days("2024-01-01", d) + month(d + 31)', [2, 34, None]),
        ('d >= "2024-02-01" or oneof([a]]b], 5, 6)', [False, True, True]),
        ('max(값, 0, [a]]b]) + contains(t, "b")', [2.5, 0, None]),
    ],
)
def test_formula(run, formula, expected):
    frame = frame_of(
        **{
            "값": [1.5, -3, None],
            "a]b": [1, 0, 5],
            "t": ["abc", "가나", None],
            "d": dates("2024-01-01", "2024-02-01", None),
        }
    )
    after, said = run(steps.Formula(formula=formula), frame)
    assert values(after["result"]) == expected, said
    assert ("blank" in said) == (None in expected)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('os')", "no function"),
        ("x.real", "no meaning"),
        ("1 < x < 3", "and"),
        ("t + 1", "use &"),
        ("(" * 500, "too many parts"),
        ("x" + "+x" * 2000, "too many parts"),
        ("unit price", r"Put [ ]"),
        ("if(x, 1)", "Write it as"),
        ("y", "no column “y”"),
        ("days(t, t)", "needs dates"),
    ],
    ids=range(10),
)
def test_formula_refusals(run, formula, cause):
    assert cause in run(steps.Formula(formula=formula), frame_of(x=[1], t=["a"]))[1]


@given(st.text(min_size=1))
def test_any_name_can_be_written_in_a_formula(name):
    assert parse_formula(reference(name)) == ("column", name)


@given(st.text("x1.+-^(),[]\"' =<if", max_size=12))
def test_any_text_is_a_formula_or_is_refused(text):
    try:
        assert isinstance(parse_formula(text), tuple)
    except Refusal as refusal:
        assert str(refusal)


def test_editing_the_last_step_computes_only_that(workspace, table_of, monkeypatch):
    table = table_of(customers()).but(steps=(*[steps.Sort(columns=("age",))] * 8, steps.Sample()))
    workspace.frame(table)
    applied, apply = [], workspace.apply
    monkeypatch.setattr(workspace, "apply", lambda step, frame: applied.append(step) or apply(step, frame))
    for rows in range(1, 9):
        assert len(workspace.frame(table.with_step(steps.Sample(rows=rows), 8))) == rows
    assert len(applied) == 8


def test_new_rows_without_the_target_are_still_tidied():
    step = steps.Retype(columns=("target", "x"), to="number")
    assert step.for_new_rows(["x"]) == step.but(columns=("x",), blank_unfit=True)
    assert step.for_new_rows(["y"]) is None
    assert steps.DropGaps().for_new_rows(["x"]) is None


def test_an_edit_stays_while_the_file_gives_the_same_rows(workspace, table_of, tmp_path):
    table, path = table_of(customers(9)), tmp_path / "table.csv"
    table = table.with_step(steps.EditCell(source=table.source.id, row=3, column="plan", value="new"))

    def read_again(**options):
        return table.but(source=workspace.open(path, ImportOptions(**options)).source)

    again = read_again(types={"visits": "text"})
    assert again.key != table.key
    assert workspace.whole_frame(again).loc[3, "plan"] == "new"
    assert not read_again(header_row=0).steps[0].enabled
    assert not read_again(sample=5).steps[0].enabled
    customers(9, seed=1).to_csv(path, index=False)
    assert not read_again().steps[0].enabled


def test_two_numbers_in_a_cell_are_not_read_as_one(run):
    frame = frame_of(size=["10 20", "010 1234 5678", "1 020", "₩ 1\u00a0234 567.5", "- 5 %", None])
    after, _ = run(steps.Retype(columns=("size",), to="number", blank_unfit=True), frame)
    assert values(after["size"]) == [None, None, 1020, 1234567.5, -5, None]


def test_a_replacement_replays_without_the_column_that_its_word_was_for(run):
    step = steps.BlankValues(columns=("age", "outcome"), values=("-999", "unknown"))
    after, _ = run(step.for_new_rows(["age"]), frame_of(age=[30, -999]))
    assert values(after["age"]) == [30, None]


def test_a_first_look_at_an_append_keeps_the_tables_in_proportion(workspace, table_of, monkeypatch):
    monkeypatch.setattr("workbench.core.analyses.prepare.preview.GLANCED_ROWS", 100)
    ours, theirs = (table_of(pd.DataFrame({"x": [word] * rows}), word) for word, rows in (("a", 1000), ("b", 500)))
    preview = TableStepPreview(step=steps.Append(other=theirs), glance=True)
    finding = View(analysis=preview, table=ours).finding(workspace)
    assert finding.tables["After"]["x"].value_counts().to_dict() == {"a": 100, "b": 50}
    assert "random sample of 100 of 1,000 rows" in finding.basis


def test_labels_that_repeat_are_suggested_before_titles():
    frame = frame_of(title=[*"abcdefga"], genre=[*"xyxyxyxy"]).astype("category")
    scope = Scope(schema_of(frame))
    assert steps.Aggregate.suggest(scope).by == steps.ReplaceValues.suggest(scope).columns == ("genre",)
