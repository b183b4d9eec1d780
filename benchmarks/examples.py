"""Every table step as it might be used on the generated table, with the same call in plain pandas."""

from collections.abc import Callable
from typing import Any

from workbench.core.lazy import np, pd
from workbench.core.steps import table as t
from workbench.core.steps.base import TableStep
from workbench.core.table import Table


def table_steps(table: Table) -> list[tuple[TableStep, Callable[[Any], Any]]]:
    mean, amount = (t.Measure(column="amount 0"),), "amount 1"
    items = table.but(id="items", steps=(t.Aggregate(by=("item",), measures=mean),))
    sizes = ["size 0", "size 1"]

    def replaced(f: Any, column: str, values: Any) -> Any:
        return f.assign(**{column: values})

    return [
        (t.Filter(conditions=(t.Condition(column=amount, test="gt", value="20"),)), lambda f: f[f[amount] > 20]),
        (t.Sort(columns=(amount,)), lambda f: f.sort_values(amount, kind="stable")),
        (t.Sample(rows=500), lambda f: f.sample(500)),
        (t.DropDuplicates(), lambda f: f.drop_duplicates()),
        (t.DropGaps(), lambda f: f.dropna()),
        (t.KeepColumns(columns=(amount, "y")), lambda f: f[[amount, "y"]]),
        (t.DropColumns(columns=(amount,)), lambda f: f.drop(columns=amount)),
        (t.Rename(column=amount, to="paid"), lambda f: f.rename(columns={amount: "paid"})),
        (t.Retype(columns=("count 1",), to="category"), lambda f: f.astype({"count 1": "category"})),
        (
            t.ReplaceValues(columns=("count 0",), pairs=(t.Replacement(old="0", new="1"),)),
            lambda f: f.replace({"count 0": {0: 1}}),
        ),
        (t.BlankValues(columns=("count 0",), values=("0",)), lambda f: f.replace({"count 0": {0: np.nan}})),
        (t.CleanText(columns=("item",), case="upper"), lambda f: f.assign(item=f["item"].str.strip().str.upper())),
        (t.Transform(columns=("size 0",), function="log"), lambda f: replaced(f, "size 0", np.log(f["size 0"]))),
        (
            t.EditCell(source=table.source.id, column=amount, value="3"),
            lambda f: replaced(f, amount, f[amount].mask(f.index == 0, 3)),
        ),
        (t.Formula(formula="[amount 1] / [size 0] + 1"), lambda f: f.assign(result=f[amount] / f["size 0"] + 1)),
        (t.SplitText(column="item"), lambda f: f.join(f["item"].str.split(n=1, expand=True))),
        (t.DateParts(column="day"), lambda f: f.assign(a=f.day.dt.year, b=f.day.dt.month, c=f.day.dt.weekday)),
        (
            t.Cycle(column="count 1", period=24),
            lambda f: f.assign(a=np.sin(f["count 1"] * np.pi / 12), b=np.cos(f["count 1"] * np.pi / 12)),
        ),
        (t.BinAt(column=amount, edges=(20, 60)), lambda f: f.assign(a=pd.cut(f[amount], [-np.inf, 20, 60, np.inf]))),
        (
            t.Aggregate(by=("shop",), measures=mean),
            lambda f: f.groupby("shop", observed=True)["amount 0"].agg(["size", "mean"]),
        ),
        (t.TimeSteps(column="day", unit="week"), lambda f: f[["day"]].resample("W", on="day").size()),
        (t.Melt(columns=tuple(sizes)), lambda f: f.melt([name for name in f if name not in sizes])),
        (
            t.Pivot(rows=("shop",), names_from="plan", values_from=amount, combine="mean"),
            lambda f: f.pivot_table(amount, "shop", "plan", observed=True),
        ),
        (
            t.Join(other=items, on=(t.Key(ours="item", theirs="item"),)),
            lambda f: f.merge(pd.DataFrame({"item": f["item"].unique(), "a": 1, "b": 2.0}), how="left"),
        ),
        (t.Append(other=table.but(id="again")), lambda f: pd.concat([f, f], ignore_index=True)),
    ]
