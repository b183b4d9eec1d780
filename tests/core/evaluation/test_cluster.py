"""Against a real scheduler and two worker processes on loopback."""

import os
import signal

import pytest

from tests.tables import customers
from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.fitting import cluster
from workbench.core.evaluation.tuning.search import Range, Search
from workbench.core.evaluation.tuning.tune import tune
from workbench.core.models.boosting import LightGBM
from workbench.core.models.linear import Linear
from workbench.core.models.trees import RandomForest

EXPERIMENT = Experiment(target="left", models=(Linear(), LightGBM(), RandomForest(), RandomForest(max_depth=3)))


def test_scores_equal_the_local_ones_though_a_worker_dies(workspace, table_of, monkeypatch):
    from distributed import Client, LocalCluster

    table = table_of(customers(300))
    local = compare(workspace, table, EXPERIMENT)
    search = Search(model="Logistic regression", method="grid", ranges=(Range(setting="C", values=(0.1, 1)),))
    tuned = tune(workspace, local, search)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as started, Client(started, set_as_default=False) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(report):
            if report.done and victims:
                os.kill(victims.pop(), signal.SIGTERM)

        monkeypatch.setenv(cluster.ADDRESS, started.scheduler_address)
        monkeypatch.setattr(progress, "listeners", [kill_one])
        monkeypatch.setattr(
            "workbench.core.evaluation.fitting.bench.Bench.fit", None
        )  # No fit may run in this process.
        remote = compare(workspace, table, EXPERIMENT)
        assert not victims
        assert [(row.name, row.fold_scores) for row in remote.board] == [(r.name, r.fold_scores) for r in local.board]
        assert [t.score for t in tune(workspace, remote, search).trials] == [t.score for t in tuned.trials]
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    with pytest.raises(Refusal, match="does not answer"):
        compare(workspace, table, EXPERIMENT)
