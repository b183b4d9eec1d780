"""Runs of chosen models, and their views."""

from workbench.core.analyses.subject import View
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.trained import Trained
from workbench.core.figures.picture import Look
from workbench.core.figures.render import drawn


class Studied:
    def __init__(self, workspace, table, target, *models, **options):
        experiment = Experiment(target=target, models=models, **{"blend": False, "audit": False, **options})
        self.workspace, self.run = workspace, compare(workspace, table, experiment)
        assert len(self.run.scored) == len(self.run.board), [row.error for row in self.run.board]

    @property
    def trained(self):
        return Trained(self.workspace, self.run)

    def view(self, analysis):
        return View(analysis=analysis, table=self.run.table, run=self.run)

    def find(self, analysis):
        return self.view(analysis).finding(self.workspace)

    def marks(self, analysis):
        with drawn(self.view(analysis).drawing(self.find(analysis)), Look()) as canvas:
            return canvas.marks
