"""Every operation of the product. Importing this is what lets a saved project name them."""

from workbench.core.analyses.discover import DISCOVER
from workbench.core.analyses.evaluate import EVALUATE
from workbench.core.analyses.explore import EXPLORE
from workbench.core.analyses.leaderboard import LEADERBOARD
from workbench.core.models import MODELS
from workbench.core.steps.feature import FEATURE_STEPS
from workbench.core.steps.table import TABLE_STEPS

__all__ = ["ANALYSES", "FEATURE_STEPS", "LEADERBOARD", "MODELS", "TABLE_STEPS"]

ANALYSES = {"Explore": EXPLORE, "Evaluate": EVALUATE, "Discover": DISCOVER}
