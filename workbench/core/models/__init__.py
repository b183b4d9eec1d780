"""The catalogue of models, simplest first."""

from workbench.core.models.base import Model
from workbench.core.models.combined import Stacking, Voting
from workbench.core.models.single import SINGLE_MODELS

MODELS: tuple[type[Model], ...] = (*SINGLE_MODELS, Voting, Stacking)
