"""The catalogue of the Discover page."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.discover.clusters import Clusters

DISCOVER: tuple[type[Analysis], ...] = (Clusters,)
