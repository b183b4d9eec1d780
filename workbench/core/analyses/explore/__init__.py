"""The catalogue of the Explore page."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.explore.distribution import Distribution
from workbench.core.analyses.explore.missing import MissingMatrix
from workbench.core.analyses.explore.profile import Profile

EXPLORE: tuple[type[Analysis], ...] = (Profile, MissingMatrix, Distribution)
