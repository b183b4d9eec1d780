import pytest

from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.tuning.search import Range, Search
from workbench.core.evaluation.tuning.tune import tune
from workbench.core.models.simple import Neighbours
from workbench.core.steps.feature import Pca

pytestmark = pytest.mark.course


def test_search_a_pipeline(workspace, shared):
    table = workspace.open(shared / "course" / "mnist_5k.csv.gz").but(automatic=False)
    piped = Neighbours(name="PCA", n_neighbors=10, features=(Pca(components=2, standardise=False),))
    target = workspace.schema(table).names()[-1]
    plain = {"seal": False, "audit": False, "blend": False}
    run = compare(workspace, table, Experiment(target=target, seed=13, models=(Neighbours(), piped), **plain))
    assert run.score("Nearest neighbours") == pytest.approx(0.9346, abs=5e-5)
    search = Search(model="PCA", method="grid", ranges=(Range(setting="0.components", values=(2, 5, 10)),))
    assert [trial.score for trial in tune(workspace, run, search).trials] == pytest.approx([0.44, 0.74, 0.90], abs=0.01)
