import pytest

from tests.tables import customers
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.models.linear import Linear
from workbench.core.models.simple import Baseline
from workbench.core.project import Project
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.store import Store
from workbench.core.workspace import Workspace


@pytest.fixture(scope="package")
def compared(tmp_path_factory):
    """A workspace, and a project with a step and a run, whose names are Korean or look like markup and code."""
    folder = tmp_path_factory.mktemp("compared")
    names = {"age": "나이", "income": "=1+1", "plan": "<script>alert(1)</script>", "left": "이탈"}
    customers().drop(columns=["comment", "joined", "spend"]).rename(columns=names).to_csv(
        folder / "고객.csv", index=False
    )
    workspace = Workspace(Store(folder / "store"))
    step = Filter(conditions=(Condition(column="visits", test="ge", value="2"),))
    table = workspace.open(folder / "고객.csv").with_step(step)
    experiment = Experiment(target="이탈", ignore=("member",), models=(Baseline(), Linear()), folds=3, seed=7)
    run = compare(workspace, table, experiment)
    return workspace, Project(experiments={table.id: experiment}).with_table(table).with_run(run)
