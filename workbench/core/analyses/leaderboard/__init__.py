"""The charts of the Model page. They read only the run itself, so they can follow one that is under way."""

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.leaderboard.spread import Leaderboard
from workbench.core.analyses.leaderboard.trials import TrialMap, Trials

LEADERBOARD: tuple[type[Analysis], ...] = (Leaderboard, Trials, TrialMap)
