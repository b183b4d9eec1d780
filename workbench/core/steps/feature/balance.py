"""Giving a rare class its say."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.lazy import pd
from workbench.core.spec import option
from workbench.core.steps.base import FeatureStep, Purpose
from workbench.core.steps.feature.on_columns import FITTED
from workbench.core.words import count

METHODS = {
    "weights": "Weigh rare classes more",
    "under": "Drop rows of common classes",
    "over": "Repeat rows of rare classes",
    "smote": "Make rows in between (SMOTE)",
}


class Balance(FeatureStep):
    """Even out the classes, in the training rows only. Models are still scored on the rows as they are."""

    kind = "balance"
    label = "Balance classes"
    group = "Classes"
    needs_target = True
    method: Literal["weights", "under", "over", "smote"] = option("weights", "Method", offer=METHODS)
    ratio: float = option(
        1.0,
        "Smallest class against the largest",
        "1 makes them equal.",
        when={"method": ("under", "over", "smote")},
        low=0.05,
        high=1,
        editor="slider",
    )
    neighbours: int = option(5, "Neighbours", when={"method": "smote"}, low=1, high=50)

    def call(self, purpose: Purpose) -> Call:
        if self.task(purpose) != "classification":
            raise Refusal("The target is a number, so there are no classes to balance. Switch that step off.")
        if self.method == "weights":
            return call(f"{FITTED}.balancers:ClassWeigher")
        return call(f"{FITTED}.balancers:Resampler", self.method, self.ratio, self.neighbours, seed=purpose.seed)

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
        if self.method == "weights":
            yield "No row changes. In training, each class weighs the same in all."
        else:
            change = count(abs(len(after) - len(before)), "training row")
            yield f"{'Dropped' if self.method == 'under' else 'Added'} {change}."
