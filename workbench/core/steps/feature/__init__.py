"""The catalogue of feature steps, in the order of their menu."""

from workbench.core.steps.base import FeatureStep
from workbench.core.steps.feature.all_rows import FitOnAllRows
from workbench.core.steps.feature.balance import Balance
from workbench.core.steps.feature.encode import Frequency, MergeRare, OneHot, Ordinal, TargetEncode, Tfidf
from workbench.core.steps.feature.impute import Impute
from workbench.core.steps.feature.numbers import Bin, Outliers, Pca, Polynomial, Scale
from workbench.core.steps.feature.on_columns import require_inputs
from workbench.core.steps.feature.select import (
    Eliminate,
    SelectBest,
    SelectByCorrelation,
    SelectByVariance,
    SelectFromModel,
    SelectStepwise,
)

__all__ = ["FEATURE_STEPS", "FitOnAllRows", "require_inputs"]

FEATURE_STEPS: tuple[type[FeatureStep], ...] = (
    *(Impute, Outliers),
    *(OneHot, Ordinal, TargetEncode, Frequency, Tfidf, MergeRare),
    *(Scale, Bin, Polynomial),
    *(SelectByVariance, SelectByCorrelation, SelectBest, SelectFromModel, Eliminate, SelectStepwise, Pca),
    Balance,
)
