"""Makes the project of the present format that every later release must open: python -m tests.storage.make_fixture

Once a format is released its fixture is never made again. A new format gets a new one beside it.
"""

import json
import tempfile
from pathlib import Path

from tests.tables import customers
from workbench.core.analyses.explore.distribution import Distribution
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.trained import Trained
from workbench.core.models.linear import Linear
from workbench.core.models.trees import DecisionTree
from workbench.core.project import Project
from workbench.core.report import Added
from workbench.core.steps.feature.impute import Impute
from workbench.core.steps.table.columns import DropColumns
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs.tasks import save_project
from workbench.storage.project_file import FORMAT

FIXTURES = Path(__file__).parent / "fixtures"


def small_project(workspace, file):
    """Generated customers, with table steps, a feature step, a run whose model is fitted, and an item of the report."""
    customers(120).to_csv(file, index=False)
    table = workspace.open(file).but(
        steps=(
            DropColumns(columns=("comment", "joined")),
            Filter(conditions=(Condition(column="visits", test="ge", value="2"),)),
        ),
        features=(Impute(columns=("age",)),),
    )
    return project_of(workspace, table)


def project_of(workspace, table):
    experiment = Experiment(target="left", folds=3, models=(Linear(), DecisionTree()), blend=False)
    run = compare(workspace, table, experiment)
    Trained(workspace, run).final_model()
    project = Project(experiments={table.id: experiment}).with_table(table).with_run(run)
    return project.but(report=project.report.adding(Added(table_id=table.id, analysis=Distribution(column="income"))))


def first_answers(workspace, run):
    trained = Trained(workspace, run)
    return trained.final_model().answers(trained.problem.X.head(5))[:, 1].tolist()


def main():
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Store(Path(folder) / "store"))
        table = small_project(workspace, Path(folder) / "customers.csv").table
        project = project_of(workspace, table.but(source=table.source.but(path="customers.csv")))
        save_project(workspace, project, FIXTURES / f"format-{FORMAT}.wbench")
        expected = {
            "shape": workspace.frame(table).shape,
            "scores": {standing.name: project.run.score(standing.name) for standing in project.run.board},
            "answers": first_answers(workspace, project.run),
        }
        (FIXTURES / f"format-{FORMAT}.json").write_text(json.dumps(expected, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
