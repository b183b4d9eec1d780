"""Next month's file, for runs and tables that are more than a plain comparison."""

import pandas as pd
import pytest

from tests.tables import customers
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.tuning.search import Range, Search
from workbench.core.evaluation.tuning.tune import tune
from workbench.core.intake.source import ImportOptions
from workbench.core.models.linear import Linear
from workbench.core.models.simple import Baseline, Neighbours
from workbench.core.project import Project
from workbench.core.replay import replay, swap_source
from workbench.core.steps.table.combine import Join, Key

COLUMNS = ["age", "visits", "plan", "left"]
EXPERIMENT = Experiment(target="left", models=(Baseline(), Linear(), Neighbours()), folds=2)


@pytest.fixture
def replayed(workspace, tmp_path):
    def replayed(project, table, frame):
        frame.to_csv(tmp_path / "next.csv", index=False)
        swap = swap_source(workspace, project, table, tmp_path / "next.csv", ImportOptions())
        return swap.applied(project, replay(workspace, swap))

    return replayed


def test_a_tuned_model_keeps_its_settings(workspace, table_of, replayed):
    table = table_of(frame := customers(120)[COLUMNS])
    search = Search(model="Nearest neighbours", method="grid", ranges=(Range(setting="n_neighbors", values=(3, 11)),))
    run = tune(workspace, compare(workspace, table, EXPERIMENT), search)
    project = Project().with_table(table).with_run(run)
    assert replayed(project, table, frame).run.score() == pytest.approx(run.score())
    for seed in (1, 2):  # The second month starts from the first one's replay.
        project = replayed(project, project.table, customers(100, seed)[COLUMNS])
        row = project.run.standing()
        assert (row.name, row.model.n_neighbors, row.tuned) == (run.chosen, run.standing().model.n_neighbors, True)
        assert project.run.plan.rows_used == 100


def test_auto_tune_searches_again(workspace, table_of, replayed):
    table = table_of(customers(120)[COLUMNS])
    run = compare(workspace, table, EXPERIMENT.but(budget=1.5))
    project = replayed(Project().with_table(table).with_run(run), table, customers(100, 1)[COLUMNS])
    assert project.is_current(project.run)
    assert (project.run.experiment.budget, project.run.plan.rows_used) == (run.experiment.budget, 100)
    assert project.run.score() is not None


def test_a_table_that_joins_the_replaced_one_is_compared_again(workspace, table_of, replayed):
    prices = table_of(pd.DataFrame({"plan": ["basic", "plus", "기업"], "price": [1.5, 2.5, 9.5]}), "prices.csv")
    join = Join(other=prices, on=(Key(ours="plan", theirs="plan"),), how="inner")
    table = table_of(frame := customers(120)[COLUMNS]).with_step(join)
    project = Project().with_table(prices).with_table(table).with_run(compare(workspace, table, EXPERIMENT))
    assert {source.id for source in project.sources()} == {prices.source.id, table.source.id}
    after = replayed(project, prices, pd.DataFrame({"plan": ["basic", "plus"], "price": [3.5, 4.5]}))
    after = after.but(table_id=table.id)
    assert set(workspace.frame(after.table).price) == {3.5, 4.5}
    assert after.is_current(after.run)
    assert after.run.plan.rows_used == frame.plan.isin(["basic", "plus"]).sum()
