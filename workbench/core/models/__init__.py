"""The catalogue of models, simplest first."""

from workbench.core.models.base import Model
from workbench.core.models.boosting import LightGBM
from workbench.core.models.linear import Linear
from workbench.core.models.simple import Baseline, Neighbours
from workbench.core.models.trees import DecisionTree, ExtraTrees, RandomForest

MODELS: tuple[type[Model], ...] = (Baseline, Linear, DecisionTree, Neighbours, RandomForest, ExtraTrees, LightGBM)
