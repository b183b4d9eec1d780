"""Generated tables of any size: twenty columns of every type, about 130 bytes a row, and a target `y`."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import WORK

PART = 500_000


def orders(rows: int, seed: int, extra: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)

    def labels(stem: str, many: int) -> np.ndarray:
        return np.array([f"{stem} {n}" for n in range(many)])[(rng.random(rows) ** 3 * many).astype(int)]

    table = pd.DataFrame(
        {
            **{f"size {n}": rng.normal(100, 15, rows).round(3) for n in range(5 + extra)},
            **{f"amount {n}": rng.gamma(1.2, 40, rows).round(2) for n in range(5)},
            **{f"count {n}": rng.poisson(3 * 9**n, rows) for n in range(4)},
            **{name: labels(name, many) for name, many in (("plan", 3), ("region", 15), ("shop", 60), ("item", 2500))},
            "day": np.datetime64("2021-01-01") + rng.integers(1400, size=rows),
        }
    )
    pull = (table["size 0"] - 100) / 15 * np.where(table.plan == "plan 0", 1, -0.6) + np.cos(table["size 1"] / 8)
    table["y"] = np.where(pull + np.log1p(table["amount 0"]) + rng.normal(size=rows) > 4, "yes", "no")
    for name in ("size 2", "amount 0", "region"):
        table[name] = table[name].mask(rng.random(rows) < 0.06)
    return table


def generated(rows: int, columns: int = 20) -> Path:
    path = WORK / f"{rows}x{columns}.csv"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        for start in range(0, rows, PART):
            part = orders(min(PART, rows - start), start, columns - 20)
            part.to_csv(draft, mode="a" if start else "w", header=not start, index=False)
        draft.rename(path)
    return path
