"""The catalogue of feature steps, in the order of their menu."""

from workbench.core.steps.base import FeatureStep
from workbench.core.steps.feature.encode import OneHot
from workbench.core.steps.feature.impute import Impute
from workbench.core.steps.feature.scale import Scale

FEATURE_STEPS: tuple[type[FeatureStep], ...] = (Impute, OneHot, Scale)
