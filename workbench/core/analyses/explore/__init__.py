"""The catalogue of the Explore page."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.explore.bars import Counts, CrossTable, SummaryBars
from workbench.core.analyses.explore.classic import MissingnoChart, SeabornChart
from workbench.core.analyses.explore.column import OneColumn
from workbench.core.analyses.explore.distribution import Boxes, Distribution
from workbench.core.analyses.explore.fitting import QuickChart
from workbench.core.analyses.explore.gap_causes import GapPatterns, GapRelations
from workbench.core.analyses.explore.lines import OverTime
from workbench.core.analyses.explore.missing import MissingValues
from workbench.core.analyses.explore.profile import Profile
from workbench.core.analyses.explore.relations import Correlations, StrongestPairs, WithTarget
from workbench.core.analyses.explore.rows import SomeRows
from workbench.core.analyses.explore.scatter import PairPlot, Scatter

EXPLORE: tuple[type[Analysis], ...] = (
    *(Profile, OneColumn, SomeRows),
    *(MissingValues, GapPatterns, GapRelations),
    *(Correlations, StrongestPairs, WithTarget),
    *(QuickChart, Distribution, Boxes, Counts, SummaryBars, Scatter, OverTime, CrossTable, PairPlot),
    *(MissingnoChart, SeabornChart),
)
