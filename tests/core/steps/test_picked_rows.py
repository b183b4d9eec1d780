import pandas as pd

from workbench.core.spec import from_json, to_json
from workbench.core.steps.table import PickRows, Sort


def test_picked_rows_follow_their_numbers_and_only_in_their_own_file(workspace, table_of):
    table = table_of(pd.DataFrame({"x": [10, 11, 12, 13]})).with_step(Sort(columns=("x",), descending=True))
    step = PickRows(source=table.source.id, rows=(0, 2))
    assert from_json(to_json(step)) == step
    for picked, left in (
        (step, [12, 10]),
        (step.but(drop=True), [13, 11]),
        (step.but(source="other"), [13, 12, 11, 10]),
    ):
        assert workspace.frame(table.with_step(picked)).x.tolist() == left
