"""The catalogue of the Evaluate page."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.evaluate.confusion import Confusion
from workbench.core.analyses.evaluate.curves import LearningCurve, ValidationCurve
from workbench.core.analyses.evaluate.dependence import DecisionRegions, PartialDependence
from workbench.core.analyses.evaluate.importance import Importance
from workbench.core.analyses.evaluate.neighbours import NearestRows
from workbench.core.analyses.evaluate.ranking import Calibration, Lift, PrecisionRecall, Roc
from workbench.core.analyses.evaluate.residuals import OverTime, PredictedActual, Residuals
from workbench.core.analyses.evaluate.scoring import Drift, ScoreRows
from workbench.core.analyses.evaluate.shap import ShapSummary, Waterfall
from workbench.core.analyses.evaluate.threshold import Threshold
from workbench.core.analyses.evaluate.tree import Tree
from workbench.core.analyses.evaluate.weak import WeakSegments, WorstRows
from workbench.core.analyses.evaluate.what_if import WhatIf

EVALUATE: tuple[type[Analysis], ...] = (
    *(Confusion, Roc, PrecisionRecall, Calibration, Lift, Threshold),
    *(PredictedActual, Residuals, OverTime, LearningCurve, ValidationCurve),
    *(WeakSegments, WorstRows),
    *(Importance, PartialDependence, ShapSummary, Waterfall, DecisionRegions, Tree, NearestRows),
    *(WhatIf, ScoreRows, Drift),
)
