"""Generated tables that tests share."""

import numpy as np
import pandas as pd


def customers(rows=240, seed=0):
    """Every type of column, some gaps, a class target `left` and a number target `spend`."""
    rng = np.random.default_rng(seed)
    age, plan = rng.integers(18, 80, rows).astype(float), rng.choice(["basic", "plus", "기업"], rows)
    income = rng.lognormal(3, 0.5, rows).round(2)
    words = ["late delivery", "great service", "too costly", "would buy again", "slow reply", "nice staff"]
    return pd.DataFrame(
        {
            "age": np.where(rng.random(rows) < 0.1, np.nan, age),
            "income": income,
            "visits": rng.poisson(4, rows),
            "plan": np.where(rng.random(rows) < 0.05, None, plan),
            "member": rng.random(rows) < 0.4,
            "joined": pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(0, 700, rows), "D"),
            "comment": [" ".join(rng.choice(words, 4)) for _ in range(rows)],
            "spend": (income * 2 + age / 2 + rng.normal(0, 6, rows)).round(2),
            "left": np.where((age - 50) / 12 + (plan == "basic") + rng.normal(0, 1, rows) > 0.8, "yes", "no"),
        }
    )


def awkward():
    """Tables that every operation must handle, or refuse in plain words."""
    usual = customers(40)
    names = ["나이", "a_$_b_$", "_visits", "<b>plan</b>", "a|b", 'say "when", [now]', "{x}: y", "금액 (원)", "left"]
    return {
        "one row": usual.head(1),
        "one column": usual[["income"]],
        "all missing": usual.assign(age=np.nan, plan=None, joined=None),
        "constant": usual.assign(age=7, income=0.0, visits=1, plan="basic", member=True, spend=1.0),
        "infinite": usual.assign(age=[np.inf, -np.inf, *usual.age[2:]], income=[1e15, *usual.income[1:]]),
        "odd names": usual.assign(plan=usual.plan.replace({"basic": "_$x$", "plus": "<i>+"})).set_axis(names, axis=1),
    }
