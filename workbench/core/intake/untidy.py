"""A generated table of customers, as untidy as a real export. No one in it exists."""

import numpy as np
import pandas as pd

ROWS = 2400
PLANS = {"Basic": 19, "Plus": 39, "Family": 59, "Business": 119}
REGIONS = ["서울", "부산", "대구", "인천", "Overseas"]
REMARKS = {
    False: ["quick and friendly help", "good value for the price", "the app is easy to use", "would recommend it"],
    True: ["waited too long for a reply", "the bill was higher than agreed", "the app keeps failing", "too costly"],
}


def untidy_customers() -> str:
    """With title lines, codes, day-first dates, money signs, gaps, a sentinel, repeats, a leak and a totals row."""
    rng = np.random.default_rng(7)

    def sometimes(share: float, instead: object, values: object) -> pd.Series:
        return pd.Series(values, dtype=object).mask(rng.random(ROWS) < share, instead)

    plan = rng.choice(list(PLANS), ROWS, p=[0.42, 0.3, 0.18, 0.1])
    contract = rng.choice(["Monthly", "One year", "Two years"], ROWS, p=[0.55, 0.27, 0.18])
    days, calls = rng.integers(20, 1800, ROWS), rng.poisson(rng.gamma(1.5, 1.0, ROWS))
    age, months = rng.normal(42, 13, ROWS).clip(18, 85).astype(int), days // 30 + 1
    fee = (pd.Series(plan).map(PLANS).to_numpy() * rng.lognormal(0, 0.15, ROWS)).round(2)
    mood = (rng.normal(7.4, 1.6, ROWS) - 0.45 * calls).round().clip(1, 10).astype(int)
    risk = -1.7 + 1.5 * (contract == "Monthly") + 0.3 * calls - 0.5 * (mood - 7) - 0.03 * months + 0.6 * (age < 28)
    left, spent = rng.random(ROWS) < 1 / (1 + np.exp(-risk)), (fee * months).round(2)
    remarks = [", and ".join(rng.choice(REMARKS[bool(m < rng.normal(6, 2))], 2, replace=False)) for m in mood]
    table = pd.DataFrame(
        {
            "Customer ID": [f"{number:06}" for number in np.sort(rng.choice(90_000, ROWS, replace=False))],
            "Joined": (pd.Timestamp("2025-12-31") - pd.to_timedelta(days, "D")).strftime("%d/%m/%Y"),
            "Age": sometimes(0.06, "n/a", age),
            "Region": sometimes(0.03, "?", rng.choice(REGIONS, ROWS, p=[0.45, 0.2, 0.12, 0.15, 0.08])),
            "Plan": pd.Series(plan).mask(rng.random(ROWS) < 0.04, lambda plans: plans + " "),
            "Contract": contract,
            "Monthly fee": [f"${amount:,.2f}" for amount in fee],
            "Total spent": [f"${amount:,.2f}" for amount in spent],
            "Discount": sometimes(0.05, "-", rng.choice(["0%", "5%", "10%", "15%"], ROWS, p=[0.6, 0.2, 0.15, 0.05])),
            "Support calls": calls,
            "Satisfaction": sometimes(0.04, -999, mood),
            "Paperless": np.where(rng.random(ROWS) < 0.6, "TRUE", "FALSE"),
            "Comment": sometimes(0.55, None, remarks),
            "Exit survey": np.where(left, "Sent", "Not sent"),
            "Left": np.where(left, "Yes", "No"),
        }
    )
    rows = np.sort(np.concatenate([np.arange(ROWS), rng.choice(ROWS, 12, replace=False)]))
    totals = {
        "Customer ID": "Total",
        "Monthly fee": f"${fee[rows].sum():,.2f}",
        "Total spent": f"${spent[rows].sum():,.2f}",
    }
    table = pd.concat([table.astype(object).take(rows), pd.DataFrame([totals])])
    return "Customer export (generated practice data)\nAs of 31/12/2025\n\n" + table.to_csv(
        index=False, lineterminator="\n"
    )
