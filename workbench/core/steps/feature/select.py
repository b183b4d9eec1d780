"""Keeping the columns that matter."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import ColumnType
from workbench.core.lazy import pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.on_columns import ColumnStep
from workbench.core.words import count, listing

TESTS = {"f": "F-test", "chi2": "Chi-squared", "mutual_information": "Mutual information"}
JUDGES = {
    "linear": "Linear or logistic regression",
    "lasso": "Lasso",
    "tree": "Decision tree",
    "forest": "Random forest",
}
Judge = Literal["linear", "lasso", "tree", "forest"]


class Selection(ColumnStep):
    group = "Select"
    types: ClassVar[tuple[ColumnType, ...]] = ("number", "boolean")
    measure: ClassVar[str] = "Score"  # The heading of the ranking's numbers.
    columns: tuple[str, ...] = option((), "Among", "The others are kept.", offer=columns(*types), blank="All numbers")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return None if column else cls()

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        kept = list(fitted.origins_)
        yield f"Kept {len(kept):,} of {count(len(fitted.columns_), 'column')}{': ' * bool(kept)}{listing(kept, 12)}."

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        names = fitted.ranking_
        fates = ["kept" if name in fitted.origins_ else "dropped" for name in names]
        ranking = {"Rank": range(1, len(names) + 1), "Column": names, self.measure: fitted.scores_, "Result": fates}
        return {"Ranking": pd.DataFrame(ranking)}


class SelectByVariance(Selection):
    """Drop the columns that hardly vary."""

    kind = "select_variance"
    label = "Drop low variance"
    measure = "Variance"
    threshold: float = option(0.0, "Keep a variance above", "0 drops only the constant columns.", low=0, high=1e12)

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("selectors:VarianceSelector", threshold=self.threshold)


class SelectByCorrelation(Selection):
    """Of columns that say nearly the same, keep only the first."""

    kind = "select_correlation"
    label = "Drop correlated columns"
    measure = "Strongest correlation with an earlier column"
    threshold: float = option(0.95, "Drop from a correlation of", low=0.05, high=1, editor="slider")

    def call(self, purpose: Purpose) -> Call:
        return self.on_columns("selectors:CorrelationSelector", threshold=self.threshold)


class TargetSelection(Selection):
    needs_target = True
    types: ClassVar[tuple[ColumnType, ...]] = ("number", "boolean", "category", "date")
    columns: tuple[str, ...] = option(
        (), "Among", "The others are kept.", offer=columns(*types), blank="All but free text"
    )
    by: Literal["count", "percentile"] = option(
        "count", "Keep", offer={"count": "A number of columns", "percentile": "A percentile"}
    )
    keep: int = option(5, "Columns to keep", when={"by": "count"}, low=1, high=2000)
    percent: float = option(50.0, "Best columns to keep (%)", when={"by": "percentile"}, low=1, high=99)

    def selector(self, name: str, purpose: Purpose, **options: Any) -> Call:
        self.task(purpose)
        keep = self.keep if self.by == "count" else self.percent / 100
        return self.on_columns(f"selectors:{name}", keep=keep, classes=purpose.classes, seed=purpose.seed, **options)


class SelectBest(TargetSelection):
    """Score each column alone against the target, and keep the best."""

    kind = "select_best"
    label = "Select the best"
    test: Literal["f", "chi2", "mutual_information"] = option("f", "Score by", offer=TESTS)

    @property
    def slow(self) -> bool:
        return self.test == "mutual_information"

    def call(self, purpose: Purpose) -> Call:
        if self.test == "chi2" and self.task(purpose) == "regression":
            raise Refusal("Chi-squared needs a target of classes. Choose another test.")
        return self.selector("ScoreSelector", purpose, test=self.test)


class ModelSelection(TargetSelection):
    measure = "Importance"
    model: Judge = option("linear", "Model", offer=JUDGES)
    standardise: bool = option(
        True,
        "Standardise first",
        "Otherwise a column's weight depends on its unit.",
        when={"model": ("linear", "lasso")},
    )

    @property
    def slow(self) -> bool:
        return True

    def stand_in(self) -> SelectBest:
        return SelectBest(columns=self.columns, by=self.by, keep=self.keep, percent=self.percent)

    def with_model(self, method: str, purpose: Purpose) -> Call:
        seed, classify = {"random_state": purpose.seed}, self.task(purpose) == "classification"
        ending, linear = "Classifier" if classify else "Regressor", "sklearn.linear_model"
        if self.model == "tree":
            model = call(f"sklearn.tree:DecisionTree{ending}", min_samples_leaf=5, **seed)
        elif self.model == "forest":
            model = call(f"sklearn.ensemble:RandomForest{ending}", 50, min_samples_leaf=3, max_features="sqrt", **seed)
        elif classify:
            sparse = {"l1_ratio": 1.0, "solver": "saga", **seed} if self.model == "lasso" else {}
            model = call(f"{linear}:LogisticRegression", max_iter=200, **sparse)
        else:
            model = call(f"{linear}:LassoCV", cv=3) if self.model == "lasso" else call(f"{linear}:LinearRegression")
        return self.selector("ModelSelector", purpose, model=model, method=method, standardise=self.standardise)


class SelectFromModel(ModelSelection):
    """Fit one model, and keep the columns that it leans on most."""

    kind = "select_from_model"
    label = "Select from a model"
    model: Judge = option("forest", "Model", offer=JUDGES)

    def call(self, purpose: Purpose) -> Call:
        return self.with_model("once", purpose)


class Eliminate(ModelSelection):
    """Fit a model, drop the column that it leans on least, and go on until few enough are left."""

    kind = "select_rfe"
    label = "Recursive elimination (RFE)"
    measure = "Importance when last fitted"

    def call(self, purpose: Purpose) -> Call:
        return self.with_model("eliminate", purpose)


class SelectStepwise(ModelSelection):
    """Add the column that helps a model's cross-validated score most, or remove the one missed least, in turn."""

    kind = "select_stepwise"
    label = "Forward or backward selection"
    measure = "Model's score when it was last tried"
    direction: Literal["forward", "backward"] = option(
        "forward", "Direction", offer={"forward": "Forward: add columns", "backward": "Backward: remove columns"}
    )

    def call(self, purpose: Purpose) -> Call:
        return self.with_model(self.direction, purpose)
