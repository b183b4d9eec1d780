"""Reshaping numbers by what the training rows show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep, blanked_infinities
from workbench.core.words import count, listing, number

SCALERS = {
    "standard": ("Standard: mean 0, spread 1", "StandardScaler"),
    "min_max": ("Min-max: from 0 to 1", "MinMaxScaler"),
    "robust": ("Robust: by median and IQR", "RobustScaler"),
    "power": ("Power: towards a bell shape", "PowerTransformer"),
    "quantile": ("Quantile: by rank, 0 to 1", "QuantileTransformer"),
}


class NumberStep(ColumnStep):
    group = "Numbers"
    also = ("boolean",)
    columns: tuple[str, ...] = option((), "Columns", offer=columns("number", *also), blank="All number columns")


class Scale(NumberStep):
    """Bring numbers to a common scale, so that no column counts more for its unit alone."""

    kind = "scale"
    label = "Scale"
    method: Literal["standard", "min_max", "robust", "power", "quantile"] = option(
        "standard", "Method", offer={name: words for name, (words, _) in SCALERS.items()}
    )

    def call(self, purpose: Purpose) -> Call:
        options = {"random_state": purpose.seed} if self.method == "quantile" else {}
        scaler = call(f"sklearn.preprocessing:{SCALERS[self.method][1]}", **options)
        sample = {"most_rows": 50_000} if self.method == "power" else {}
        return self.on_columns("numbers:Scaler", scaler=scaler, **sample)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        return blanked_infinities(fitted, before)


class Outliers(NumberStep):
    """Tame values far from the rest. The limits come from the training rows, and only those are ever dropped."""

    kind = "handle_outliers"
    label = "Handle outliers"
    group = "Gaps and outliers"
    rule: Literal["iqr", "z"] = option("iqr", "Find them by", offer={"iqr": "Interquartile range", "z": "Z-score"})
    ranges: float = option(1.5, "Ranges beyond the quartiles", when={"rule": "iqr"}, low=0.1, high=10)
    deviations: float = option(3.0, "Standard deviations", when={"rule": "z"}, low=0.5, high=10)
    action: Literal["clip", "mean", "median", "drop"] = option(
        "clip",
        "What to do",
        "The mean and the median are those of the other values.",
        offer={
            "clip": "Clip them to the limits",
            "mean": "Replace by the mean",
            "median": "Replace by the median",
            "drop": "Drop their training rows",
        },
    )

    def call(self, purpose: Purpose) -> Call:
        limits = {"rule": self.rule, "factor": self.ranges if self.rule == "iqr" else self.deviations}
        if self.action == "drop":
            return self.on_columns("numbers:OutlierDropper", **limits)
        return self.on_columns("numbers:OutlierTamer", **limits, action=self.action)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        limits = zip(fitted.columns_, fitted.limits_, strict=True)
        found = [int(((before[name] < low) | (before[name] > high)).sum()) for name, (low, high) in limits]
        yield f"Found {count(sum(found), 'outlier')} in {count(sum(map(bool, found)), 'column')}."
        if self.action == "drop":
            yield f"Dropped {count(len(before) - len(after), 'training row')}."

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        limits = pd.DataFrame(fitted.limits_, columns=["Lower limit", "Upper limit"]).replace([np.inf, -np.inf], np.nan)
        return {"Limits": pd.concat([pd.Series(fitted.columns_, name="Column"), limits], axis=1)}


class Bin(NumberStep):
    """Sort numbers into ranges of equal width, or with equally many rows. A value on an edge goes below it."""

    kind = "bin_evenly"
    label = "Bin by width or count"
    bins: int = option(5, "Bins", low=2, high=100)
    equal: Literal["count", "width"] = option("count", "Of equal", offer={"count": "Count", "width": "Width"})
    numbered: bool = option(False, "Number the bins", "From 0. Otherwise each is a category, named by its range.")

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("numbers:Binner", bins=self.bins, equal=self.equal, numbered=self.numbered)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        for name, edges in list(zip(fitted.columns_, fitted.edges_, strict=True))[:3]:
            fewer = f" Its values repeat, so it has only {count(len(edges) + 1, 'bin')}." * (len(edges) + 1 < self.bins)
            yield f"“{name}” is cut at {listing(number(edge, 6) for edge in edges) or 'no point'}.{fewer}"

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        rows = [(name, edge) for name, edges in zip(fitted.columns_, fitted.edges_, strict=True) for edge in edges]
        return {"Edges": pd.DataFrame(rows, columns=["Column", "Cut at"])}


class Polynomial(NumberStep):
    """Add powers and products of columns, with which a linear model can bend and can see columns act together."""

    kind = "polynomial_features"
    label = "Polynomials and interactions"
    makes = r".*( × .*|\^\d)"
    degree: int = option(2, "Degree", low=1, high=9)
    interaction_only: bool = option(False, "Products only, no powers")

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("numbers:Multiplier", degree=self.degree, interaction_only=self.interaction_only)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        yield f"Made {count(len(fitted.origins_), 'column')} out of {len(fitted.columns_):,}."


class Pca(NumberStep):
    """Replace many number columns by a few that hold most of their variation. A gap counts as the column's mean."""

    kind = "pca_features"
    label = "Principal components (PCA)"
    group = "Select"
    makes = r"PC\d+.*"
    by: Literal["count", "variance"] = option(
        "count", "Keep", offer={"count": "A number of components", "variance": "A share of the variance"}
    )
    components: int = option(2, "Components", when={"by": "count"}, low=1, high=1000)
    percent: float = option(95.0, "Variance to keep (%)", when={"by": "variance"}, low=1, high=99.99)
    standardise: bool = option(True, "Standardise first", "Otherwise the column with the largest unit decides.")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return None if column else cls()

    def call(self, purpose: Purpose) -> Call:
        components = self.components if self.by == "count" else self.percent / 100
        options = {"components": components, "standardise": self.standardise, "seed": purpose.seed}
        return self.on_columns("numbers:Projector", **options)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        made, inputs = count(len(fitted.shares_), "component"), count(len(fitted.columns_), "column")
        yield f"{fitted.shares_.sum():.1%} of the variance of {inputs} is kept in {made}."
        if gaps := sum(int(before[name].isna().sum()) for name in fitted.columns_):
            yield f"{count(gaps, 'gap')} counted as the mean."
        yield from blanked_infinities(fitted, before)

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        names, shares = list(fitted.origins_), fitted.shares_
        loadings = dict(zip(names[:20], fitted.loadings_, strict=False))
        return {
            "Variance": pd.DataFrame({"Component": names, "Share": shares, "Together": shares.cumsum()}),
            "Loadings": pd.DataFrame({"Column": fitted.columns_, **loadings}),
        }
