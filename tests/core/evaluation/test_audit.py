import numpy as np
import pandas as pd
import pytest

from tests.tables import customers
from workbench.core.evaluation.audit.audit import audited
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.models.linear import Linear

BASE = customers(400).drop(columns=["comment"])
RNG = np.random.default_rng(1)


@pytest.fixture
def audit(workspace, table_of):
    def audit(data, target, **options):
        table = table_of(data) if isinstance(data, pd.DataFrame) else workspace.open(data)
        problem, notes = audited(workspace, table, Experiment(target=target, **options))
        excluded = {excluded.column for excluded in problem.plan.excluded}
        assert not excluded & set(problem.X.columns)
        return excluded, [note for note in notes if not note.message.startswith("Left out")]

    return audit


@pytest.mark.parametrize("target", ["left", "spend"])
def test_an_honest_table_raises_nothing(audit, target):
    assert audit(BASE, target) == (set(), [])


@pytest.mark.parametrize(
    ("target", "added"),
    [
        ("left", {"code": [f"C-{n}" for n in range(400)]}),
        ("left", {"n": RNG.permutation(400) + 1000}),
        ("left", {"고객번호": RNG.choice(10**8, 400, replace=False)}),
        ("left", {"country": "KR", "empty": np.nan}),
        ("left", {"gone": (BASE.left == "yes").astype(int)}),
        ("left", {"gone": BASE.left.where(RNG.random(400) < 0.8)}),
        ("left", {"exit": np.where(BASE.left == "yes", "closed", None)}),
        ("spend", {"won": BASE.spend * 1300}),
        ("spend", {"logged": np.log(BASE.spend)}),
        ("spend", {"band": pd.qcut(BASE.spend, 4, labels=list("dacb"))}),
        ("spend", {"food": (part := RNG.uniform(0, 20, 400).round(2)), "rest": (BASE.spend - part).round(2)}),
        ("spend", {"items": (items := RNG.integers(1, 9, 400)), "price": BASE.spend / items}),
        ("spend", {"food": part.round(), "rest": (BASE.spend - part).round()}),
        ("spend", {"food": np.where(np.arange(400) % 40, part, 999), "rest": BASE.spend - part}),
        ("spend", {"food": np.where(part > 2, part, np.nan), "rest": BASE.spend - part}),
        (
            "spend",
            {
                "card": BASE.spend.where(items < 4),
                "cash": BASE.spend.where(items > 6),
                "gift": BASE.spend.where((items >= 4) & (items <= 6)),
            },
        ),
        ("left", {"order_id": np.append(np.arange(375), np.arange(25)) * 7}),
        ("left", {"order_id": 10**18 + RNG.permutation(400)}),
    ],
)
def test_left_out_with_a_way_back(audit, target, added):
    table = BASE.assign(**added)
    assert audit(table, target)[0] == set(added)
    assert audit(table, target, keep=tuple(added))[0] == set()


@pytest.mark.parametrize(
    ("file", "target", "excluded"),
    [
        ("course/titanic.csv", "survived", {"alive"}),
        ("course/iris.csv", "species", set()),
        ("supervised/bike_sharing_hour.csv", "cnt", {"instant", "casual", "registered"}),
        ("supervised/mushrooms.csv", "type", {"veil_type"}),
        ("supervised/mice_protein.csv", "class", {"MouseID", "Genotype", "Treatment", "Behavior"}),
        ("supervised/diamonds.csv", "price", set()),
    ],
)
def test_real_tables(audit, shared, file, target, excluded):
    assert audit(shared / file, target)[0] == excluded


def people():
    person = RNG.integers(60, size=400)
    return BASE.assign(person=[f"p{n}" for n in person], spend=RNG.normal(0, 9, 60)[person] + RNG.normal(0, 4, 400))


@pytest.mark.parametrize(
    ("table", "topic"),
    [
        (BASE.assign(guess=BASE.spend + RNG.normal(0, 1, 400)), "leakage"),
        (pd.concat([BASE, BASE.head(150)]), "repeated_rows"),
        (people(), "entities"),
        (BASE.sort_values("joined"), "time_order"),
    ],
)
def test_a_suspect_is_named_and_its_rerun_says_both_scores(workspace, table_of, table, topic):
    table = table_of(table)
    first = compare(workspace, table, Experiment(target="spend", models=(Linear(),)))
    assert not first.plan.excluded
    (note,) = [note for note in first.notes if note.topic == topic]
    second = compare(workspace, table, note.actions[0].change, [first])
    assert topic not in [note.topic for note in second.notes]
    assert f"{first.score():.3g}" in second.notes[0].message
    assert f"{second.score():.3g}" in second.notes[0].message


def doubts(audit, table, target):
    excluded, notes = audit(table, target)
    assert not excluded
    return [(note.topic, *note.columns) for note in notes if note.topic != "few_rows"]


def test_the_parts_of_a_count_that_is_taken_for_classes(audit):
    answers = {name: np.random.default_rng(seed).integers(2, size=400) for seed, name in enumerate("abc")}
    assert audit(BASE.assign(**answers, right=sum(answers.values())), "right")[0] == set("abc")


@pytest.mark.parametrize("every", [50, 13])
def test_a_copy_with_typos(audit, every):
    typed = BASE.spend.where(np.arange(400) % every > 0, BASE.spend * 100)
    assert doubts(audit, BASE.assign(typed=typed), "spend") == [("leakage", "typed")]


def test_the_number_that_a_rare_class_was_cut_from(audit):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 3)), columns=["점수", "b", "c"])
    assert doubts(audit, table.assign(불량=table["점수"] > 2.35), "불량") == [("leakage", "점수")]


@pytest.mark.parametrize(("name", "rows", "each"), [("patient", 400, 5), ("user_id", 400, 2), ("user_id", 60_000, 3)])
def test_entities_under_a_number(audit, name, rows, each):
    rng = np.random.default_rng(0)
    who = rng.permutation(rows) // each
    table = pd.DataFrame({name: who, "x": rng.normal(size=rows), "ill": (rng.random(rows) < 0.4)[who]})
    assert doubts(audit, table, "ill") == [("entities", name)]


def test_no_false_alarm(audit):
    rng = np.random.default_rng(0)
    assert not doubts(audit, BASE.assign(store_id=rng.integers(30, size=400)), "spend")
    claims = np.where(rng.random(400) < 0.05, rng.uniform(1, 900, 400), 0)
    assert not doubts(audit, BASE.assign(claim=claims), "claim")
    growing = pd.DataFrame({name: rng.uniform(1, 9, 20).cumsum() for name in ("roads", "people")})
    assert not doubts(audit, growing.assign(rain=rng.random(20)), "people")


def test_a_copy_among_eight_rows(audit):
    table = pd.DataFrame(np.random.default_rng(0).random((8, 3)), columns=list("aby"))
    assert audit(table.assign(won=table.y * 1300), "y")[0] == {"won"}
    assert doubts(audit, table.assign(y=list("pqqpqppq"), flag=[1, 0, 0, 1, 0, 1, 1, 0]), "y") == [("leakage", "flag")]


def test_the_folds_that_few_dates_allow_are_counted_as_they_fell(audit):
    _, (note,) = audit(BASE.assign(year=2020 + np.arange(400) // 134), "spend", split="time", by="year")
    assert "values of “year” for 5 folds, so 2 were used" in note.message


def test_the_only_column_is_kept_and_named(audit):
    excluded, notes = audit(pd.DataFrame({"x": np.arange(50) / 3, "y": np.arange(50) * 2.0}), "y")
    assert not excluded
    assert "No other column" in notes[0].message
