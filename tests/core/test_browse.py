import pandas as pd
import pytest

from workbench.core.browse import Browse
from workbench.core.steps.table.filter import Condition

FRAME = pd.DataFrame(
    {
        "city": pd.Categorical(["서울", "Busan", None, "Andong", "Busan"], ["서울", "Busan", "Andong"]),
        "amount": [12.5, None, 3.0, 82_101_234_567.0, 3.0],
        "day": pd.to_datetime(["2024-01-31", None, "2023-05-01", "2024-02-01", "2022-01-01"]),
        "note": pd.array(["a.c", "abc", None, "(x)", "BUS stop"], "string[pyarrow]"),
        "paid": pd.array([True, None, False, False, False], "boolean"),
    }
)


@pytest.mark.parametrize(
    ("browse", "positions"),
    [
        (Browse(search="bus"), [1, 4]),
        (Browse(search="서울"), [0]),
        (Browse(search="a.c"), [0]),
        (Browse(search="12.5"), [0]),
        (Browse(search="82101234567"), [3]),
        (Browse(search="2024-0"), [0, 3]),
        (Browse(search="00:00"), []),
        (Browse(search="true"), [0]),
        (Browse(sort="city"), [3, 1, 4, 0, 2]),
        (Browse(sort="amount", descending=True), [3, 0, 2, 4, 1]),
        (Browse(sort="day", part="head", rows=2), [4, 2]),
        (Browse(part="tail", rows=2), [3, 4]),
        (Browse(search="bus", conditions=(Condition(column="amount", test="missing"),)), [1]),
    ],
)
def test_positions(browse, positions):
    assert browse.positions(FRAME).tolist() == positions


def test_a_sample_follows_its_seed():
    frame = pd.DataFrame({"x": range(1000)})
    first, again, other = (Browse(part="sample", seed=seed).positions(frame).tolist() for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 20
