"""Every model is scored, survives saving with no pickle, and exports to a script that gives the same score."""

import json

import numpy as np
import pytest

from tests.contract.exported import run_exported
from tests.tables import customers
from workbench.core.catalogues import MODELS
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.trained import Trained
from workbench.core.workspace import Workspace
from workbench.export.script import script_for

CASES = [pytest.param(kind, task, id=f"{kind.kind}-{task}") for kind in MODELS for task in kind.tasks]


@pytest.mark.parametrize(("kind", "task"), CASES)
def test_model(kind, task, workspace, table_of, capsys):
    target = "left" if task == "classification" else "spend"
    run = compare(workspace, table_of(customers(120)), Experiment(target=target, models=(kind(),), folds=2))
    assert run.board[0].error is None
    trained = Trained(workspace, run)
    answers = trained.final_model().answers(trained.problem.X)
    workspace.keep()
    loaded = Trained(Workspace(workspace.store, patient=False), run).final_model()
    np.testing.assert_array_equal(loaded.answers(trained.problem.X), answers)
    run_exported(script_for(workspace, run))
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["score"] == pytest.approx(run.score(), abs=1e-6)
