import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import apriori, association_rules

from tests.tables import customers
from workbench.core.analyses.discover.baskets.mining import find_rules, read_baskets
from workbench.core.analyses.discover.baskets.rules import Rules
from workbench.core.errors import Refusal

ITEMS = ["우유", "bread", "red wine", "eggs", "jam", "tea"]
HOLDS = pd.DataFrame(np.random.default_rng(0).random((120, 6)) < 0.4, columns=ITEMS)
HOLDS = HOLDS.assign(jam=HOLDS["bread"] & (HOLDS.index % 4 > 0))[lambda t: t.any(axis=1)].reset_index(drop=True)
LISTS = [[item for item in ITEMS if row[item]] for _, row in HOLDS.iterrows()]
LONG = pd.DataFrame(
    [(f"A{n}", item, 2.5) for n, items in enumerate(LISTS) for item in items], columns=["order", "product", "price"]
)
LAYOUTS = {
    "long": pd.concat([LONG, LONG.head(9)]),
    "wide": HOLDS.astype(int).rename_axis("id").reset_index(),
    "wide quantities": HOLDS * np.arange(1, 7),
    "wide marks": HOLDS.map({True: "O", False: "X"}.get),
    "text": pd.DataFrame({"order": range(len(LISTS)), "bought": [", ".join(items) for items in LISTS]}),
    "text of lists": pd.DataFrame({"order": range(len(LISTS)), "bought": map(str, LISTS)}),
    "lines": pd.DataFrame(LISTS).add_prefix("slot "),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_recognised_and_agrees_with_mlxtend(layout, viewer):
    look, view = viewer(LAYOUTS[layout]), Rules(support=0.05, confidence=0.3, one_right=False)
    assert look.view(view).analysis.form == layout.split()[0]
    expected = association_rules(apriori(HOLDS, 0.05, use_colnames=True), min_threshold=0)
    expected = expected[expected["confidence"] >= 0.3 - 1e-12]
    found = {
        (row.If, row.Then): (row.Support, row.Confidence, row.Lift) for row in look(view).tables["Rules"].itertuples()
    }
    assert len(found) == len(expected) > 20
    for rule in expected.itertuples():
        sides = tuple(", ".join(sorted(side)) for side in (rule.antecedents, rule.consequents))
        assert found[sides] == pytest.approx((rule.support, rule.confidence, rule.lift))


@given(st.lists(st.sets(st.sampled_from(["a", "b c", "가", "1"]), min_size=1), min_size=2, max_size=70))
def test_a_rule_counts_the_baskets_that_hold_it(lists):
    baskets = read_baskets(pd.DataFrame({"x": [" ; ".join(sorted(items)) for items in lists]}), "text", ["x"], ";")
    for rule in find_rules(baskets, 0, 0, 4, False).itertuples():
        wanted = {baskets.items[item] for item in rule.left + rule.right}
        assert rule.Baskets == sum(wanted <= items for items in lists) > 0


def test_filter_rows_and_suggestions(viewer):
    look, view = viewer(LONG), Rules(support=0.2, confidence=0.6, about_item="JAM", side="right", longest=2)
    finding = look(view)
    assert finding.tables["Rules"][["If", "Then"]].to_numpy().tolist() == [["bread", "jam"]]
    orders = {f"A{n}" for n in HOLDS.index[HOLDS["jam"]]}
    assert set(finding.leads["Rules"](0).rows()) == set(LONG.index[LONG["order"].isin(orders)])
    after = look.added(view)
    assert set(after["order"][after["Suggested item"] == "jam"]) == {
        f"A{n}" for n in HOLDS.index[HOLDS["bread"] & ~HOLDS["jam"]]
    }


def test_a_table_of_customers_is_not_taken_for_orders(viewer):
    frame = customers().assign(order_channel=lambda t: t.left + " way", product_tier=lambda t: t.plan + " tier")
    look = viewer(frame)
    assert look.view(Rules()).analysis.form == "values"
    assert "plan = 기업" in look(Rules()).tables["Items"]["Item"].tolist()


def test_no_rule_and_too_many(viewer):
    finding = viewer(LONG)(Rules(support=0.9))
    assert "no rule at this support" in finding.summary
    assert finding.actions[0].change.support == 0.45
    look = viewer(pd.DataFrame(np.random.default_rng(0).random((60, 60)) < 0.7).add_prefix("thing "))
    with pytest.raises(Refusal, match="would explode") as refused:
        look(Rules(support=0.001))
    assert len(look(refused.value.actions[0].change).tables["Rules"])
