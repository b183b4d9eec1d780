import pytest

from tests.tables import customers
from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.trained import Trained
from workbench.core.evaluation.tuning.autotune import is_safer
from workbench.core.evaluation.tuning.search import Range, Search
from workbench.core.evaluation.tuning.tune import tune
from workbench.core.models.linear import Linear
from workbench.core.models.simple import Baseline, Neighbours
from workbench.core.models.trees import DecisionTree
from workbench.core.scope import Scope
from workbench.core.steps.feature.impute import Impute

MODELS = (Baseline(), DecisionTree(), Neighbours())


@pytest.fixture
def run(workspace, table_of):
    table = table_of(customers(200)[["age", "income", "plan", "left"]]).with_step(Impute())
    return compare(workspace, table, Experiment(target="left", models=MODELS, folds=3))


def ready(workspace, run, **options):
    return Search(**options).fill(Scope(workspace.schema(run.table), run=run))


def test_a_grid_reaches_feature_steps_and_warns_at_its_edge(workspace, run):
    ranges = (Range(setting="n_neighbors", values=(1, 3, 9)), Range(setting="0.strategy", choices=("mean", "median")))
    tuned = tune(workspace, run, Search(model="Nearest neighbours", method="grid", ranges=ranges))
    best = tuned.standing()
    assert len({str(trial.values) for trial in tuned.trials}) == 6
    assert tuned.score() == max(trial.score for trial in tuned.trials)
    assert (best.name, best.model.n_neighbors, best.tuned) == ("Nearest neighbours, tuned", 9, True)
    assert "optimistic" in best.remark
    assert "Try higher values" in tuned.notes[0].message
    assert compare(workspace, run.table, run.experiment.but(models=(best.model,))).score() == tuned.score()
    assert tuned.id != run.id
    assert all(row in tuned.board for row in run.board)


@pytest.mark.parametrize("method", ["random", "optuna"])
def test_a_search_is_the_same_on_any_cores(workspace, run, method, monkeypatch):
    search = ready(workspace, run, model="Decision tree", method=method, trials=12)
    first = tune(workspace, run, search)
    monkeypatch.setenv("WORKBENCH_CORES", "1")
    second = tune(workspace, run, search)
    assert [(t.values, t.score) for t in first.trials] == [(t.values, t.score) for t in second.trials]
    assert len(first.trials) == 12


def test_the_best_so_far_can_be_used_at_every_trial(workspace, run, monkeypatch):
    def use(report):
        assert len(Trained(type(workspace)(workspace.store), report.partial).stored["names"]) == len(run.board) + 1
        seen.append(report.partial.score("Decision tree, tuned"))

    seen = []
    monkeypatch.setattr(progress, "listeners", [use])
    tune(workspace, run, ready(workspace, run, model="Decision tree", method="random", trials=6))
    assert seen == sorted(seen)
    assert len(seen) == 6


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ((), "nothing to tune"),
        ((Range(setting="max_depth", low=0, high=4),), "cannot be below 1"),
        ((Range(setting="max_depth", low=5, high=4),), "ends before"),
    ],
)
def test_bad_ranges_are_refused(workspace, run, ranges, cause):
    with pytest.raises(Refusal, match=cause):
        tune(workspace, run, Search(model="Decision tree", ranges=ranges))


def test_a_search_that_gains_nothing_changes_no_choice(workspace, run):
    worse = Search(model="Nearest neighbours", method="grid", ranges=(Range(setting="n_neighbors", values=(1,)),))
    tuned = tune(workspace, run, worse)
    assert (tuned.chosen, tuned.notes[0].topic) == (run.chosen, "no_gain")


@pytest.mark.parametrize(
    ("leads", "tuned", "chosen"),
    [([0.01, -0.01, 0.005], True, "Ensemble"), ([0.05, 0.06, 0.05], True, "Top"), ([0.01, -0.01, 0.005], False, "Top")],
)
def test_an_ensemble_is_preferred_to_a_lucky_trial(run, leads, tuned, chosen):
    def row(name, scores, **more):
        return run.board[0].but(name=name, fold_scores={run.plan.metric: tuple(scores)}, **more)

    top = row("Top", [0.8 + lead for lead in leads], tuned=tuned)
    board = (top, row("Ensemble", [0.8] * 3), row("Baseline", [0.5] * 3, model=Baseline()))
    assert is_safer(run.but(board=board), "Ensemble") == (chosen == "Ensemble")


def test_auto_tune_tries_every_family_and_ends_with_an_ensemble(workspace, run):
    tuned = compare(workspace, run.table, run.experiment.but(models=(*MODELS, Linear()), budget=20))
    assert {trial.model for trial in tuned.trials if trial.values} >= {"Decision tree", "Nearest neighbours"}
    assert tuned.standing("Ensemble").tuned
    assert tuned.score() >= run.score("Decision tree")
