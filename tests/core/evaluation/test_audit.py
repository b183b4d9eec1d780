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


def test_the_only_column_is_kept_and_named(audit):
    excluded, notes = audit(pd.DataFrame({"x": np.arange(50) / 3, "y": np.arange(50) * 2.0}), "y")
    assert not excluded
    assert "No other column" in notes[0].message
