import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from tests.tables import awkward, customers
from workbench.core.differences import differences, differences_table


def typed(rows, seed):
    return customers(rows, seed).astype({"plan": "category", "left": "category", "comment": "string"})


@pytest.mark.parametrize("rows", [1, 5, 60, 2000])
def test_two_draws_of_the_same_data_do_not_differ(rows):
    old = typed(2000, 0)
    assert [found for seed in range(1, 4) for found in differences(old, typed(rows, seed))] == []


def test_each_kind_of_change_is_named_and_ranked():
    old, new = typed(1000, 0), typed(500, 1)
    new = new.drop(columns="spend").assign(
        extra=1,
        visits=new.visits.astype(str),
        income=new.income * 3,
        age=new.age.mask(np.arange(500) % 2 == 0),
        plan=new.plan.cat.add_categories("trial").mask(np.arange(500) < 4, "trial"),
        member=np.arange(500) % 10 > 0,
        joined=new.joined + pd.Timedelta(days=200),
    )
    found = differences(old, new)
    assert [(each.column, each.topic) for each in found] == [
        ("spend", "gone"),
        ("visits", "type"),
        ("income", "distribution"),
        ("member", "distribution"),
        ("age", "gaps"),
        ("joined", "distribution"),
        ("plan", "categories"),
        ("extra", "new"),
    ]
    assert found[2].size == pytest.approx(ks_2samp(old.income, new.income).statistic)
    assert found[3].size == pytest.approx(0.9 - old.member.mean())
    assert found[2].sentence.startswith("“income” is higher")
    assert found[5].sentence.startswith("“joined” is later")
    assert found[6].sentence == "“plan” has a new value in 4 rows: “trial”."
    assert differences_table(found)["Column"].tolist() == [each.column for each in found]


def test_awkward_tables_equal_themselves_and_compare_with_any_other():
    usual = typed(200, 0)
    for frame in (*awkward().values(), usual.head(0)):
        assert differences(frame, frame) == []
        assert all(0 <= found.size <= 1 for found in (*differences(usual, frame), *differences(frame, usual)))
