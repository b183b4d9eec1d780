"""The Prepare page's words are true of automatic preparation."""

import numpy as np

from tests.tables import customers
from workbench.core.analyses.prepare import automatic as words
from workbench.core.models import automatic


def test_each_column_is_described_as_it_is_treated(workspace, table_of):
    table = table_of(customers()[["age", "plan", "joined"]].assign(shop=[f"s{n % 30}" for n in range(240)]))
    said = {treatment: columns for treatment, columns, _ in words.in_words(workspace.schema(table))}
    assert said == {"Numbers": "age", "Categories": "plan", "Many-valued categories": "shop", "Dates": "joined"}
    assert words.FEW_LEVELS == automatic.FEW_LEVELS
    linear, trees = (automatic.Automatic(family, classes=2) for family in ("linear", "trees"))
    for fitted in (linear, trees):
        fitted.fit_transform(workspace.frame(table), np.arange(240) % 2)
    assert {"age is missing", "plan = basic", "shop", "shop = s0", "joined (weekday)"} <= set(linear.names_)
    assert (trees.origins_.count("plan"), trees.origins_.count("shop")) == (1, 1)
