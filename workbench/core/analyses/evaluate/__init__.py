"""The catalogue of the Evaluate page."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.evaluate.confusion import Confusion
from workbench.core.analyses.evaluate.curves import LearningCurve
from workbench.core.analyses.evaluate.residuals import Residuals

EVALUATE: tuple[type[Analysis], ...] = (Confusion, Residuals, LearningCurve)
