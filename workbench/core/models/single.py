"""The models that stand alone, simplest first."""

from workbench.core.models.base import Model
from workbench.core.models.boosting import GradientBoosting, LightGBM
from workbench.core.models.linear import Discriminant, ElasticNet, Lasso, Linear, Ridge
from workbench.core.models.margins import KernelSVM, LinearSVM
from workbench.core.models.network import Network
from workbench.core.models.simple import Baseline, NaiveBayes, Neighbours
from workbench.core.models.trees import DecisionTree, ExtraTrees, RandomForest

SINGLE_MODELS: tuple[type[Model], ...] = (
    *(Baseline, Linear, Ridge, Lasso, ElasticNet, Discriminant, LinearSVM, DecisionTree, NaiveBayes, Neighbours),
    *(RandomForest, ExtraTrees, GradientBoosting, LightGBM, KernelSVM, Network),
)
