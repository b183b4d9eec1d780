"""The catalogue of the Discover page."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.discover.baskets.rules import Rules
from workbench.core.analyses.discover.clusters.choosing import Dendrogram, HowMany, NeighbourDistances
from workbench.core.analyses.discover.clusters.seeing import Clusters
from workbench.core.analyses.discover.clusters.stepping import KMeansSteps, MergingSteps
from workbench.core.analyses.discover.clusters.understanding import AgainstLabel, Profiles, Silhouette
from workbench.core.analyses.discover.density import Density
from workbench.core.analyses.discover.dimensions import TSNE, Components, Variance
from workbench.core.analyses.discover.outliers import Outliers
from workbench.core.analyses.discover.picture import SegmentPicture
from workbench.core.analyses.discover.recommend.views import CompareRecommenders, Recommend, SimilarItems, SimilarUsers
from workbench.core.analyses.discover.regression.views import RegressionTable, ResidualPlots

DISCOVER: tuple[type[Analysis], ...] = (
    *(Clusters, HowMany, Profiles, AgainstLabel, Silhouette, Dendrogram, NeighbourDistances),
    *(KMeansSteps, MergingSteps, SegmentPicture),
    *(Components, Variance, TSNE),
    *(Outliers, Density),
    *(RegressionTable, ResidualPlots),
    Rules,
    *(Recommend, SimilarUsers, SimilarItems, CompareRecommenders),
)
