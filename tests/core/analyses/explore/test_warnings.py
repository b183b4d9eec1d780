"""Each warning is raised where it should be, and its button makes it go away."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import customers
from workbench.core.analyses.explore import Profile
from workbench.core.analyses.subject import View


def warnings_of(workspace, table, target=None):
    return View(analysis=Profile(), table=table, target=target).finding(workspace).notes


def clean():
    return customers(200)[["income", "visits", "member", "left", "comment"]]


FAULTS = {
    "constant": lambda t: t.assign(bad="x"),
    "empty": lambda t: t.assign(bad=None, last=t.visits[::-1].to_numpy()),
    "id_like": lambda t: t.assign(bad=range(1, 201)),
    "repeated_text": lambda t: t.assign(bad=["I would buy it again some day", "It was not worth the money"] * 100),
    "mostly_missing": lambda t: t.assign(bad=[1.5, 2.5, 4, *[None] * 197]),
    "skewed": lambda t: t.assign(bad=np.exp(np.random.default_rng(1).normal(size=200) * 1.3)),
    "alike": lambda t: t.assign(bad=t.income * 2.2 + t.visits / 100),
    "spelling": lambda t: t.assign(bad=["Seoul", "Seoul", "seoul", "부산 시", "부산시"] * 40),
    "infinite": lambda t: t.assign(bad=[np.inf, -np.inf, *t.income[:1:-1]]),
    "far_off": lambda t: t.assign(bad=[1e15, *t.income[:0:-1]]),
    "imbalanced": lambda t: t.assign(bad=["a"] * 195 + ["b"] * 5),
    "duplicates": lambda t: pd.concat([t, t.head(3)]),
    "wide": lambda t: t.assign(**{f"{2020 + n}년": np.roll(t.income, 7 * n + 7) for n in range(5)}),
}


def test_a_clean_table_has_none(workspace, table_of):
    assert warnings_of(workspace, table_of(clean())) == []


@pytest.mark.parametrize("topic", FAULTS)
def test_raised_and_mended(topic, workspace, table_of):
    table = table_of(FAULTS[topic](clean()))
    note = warnings_of(workspace, table)[0]
    assert note.topic == topic
    assert topic in ("duplicates", "wide") or note.columns[-1] == "bad"
    mended = table.with_step(note.actions[0].change)
    assert not workspace.effects(mended)[-1].broken
    assert topic not in [note.topic for note in warnings_of(workspace, mended)]


def test_the_commoner_spelling_wins(workspace, table_of):
    table = table_of(FAULTS["spelling"](clean()))
    mended = table.with_step(warnings_of(workspace, table)[0].actions[0].change)
    assert workspace.frame(mended).bad.value_counts()["Seoul"] == 120


def test_no_button_drops_the_target(workspace, table_of):
    table = table_of(FAULTS["alike"](clean()))
    assert warnings_of(workspace, table, target="bad")[0].actions[0].change.columns == ("income",)


def test_an_imbalanced_target_is_balanced(workspace, table_of):
    table = table_of(FAULTS["imbalanced"](clean()))
    assert warnings_of(workspace, table, target="bad")[0].actions[0].change.label == "Balance classes"


def test_the_most_important_come_first(workspace, table_of):
    frame = clean().assign(rare=["a"] * 195 + ["b"] * 5, same=1, gaps=[None, *clean().visits[:0:-1]])
    assert [note.topic for note in warnings_of(workspace, table_of(frame))] == ["constant", "imbalanced", "missing"]


@pytest.mark.parametrize(
    ("name", "wide"),
    [("wild/worldbank_women_in_parliament.csv", True), ("supervised/credit_card_default.csv", False)],
)
def test_real_wide_tables(name, wide, shared, workspace):
    assert ("wide" in [note.topic for note in warnings_of(workspace, workspace.open(shared / name))]) == wide
