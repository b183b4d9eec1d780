import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from tests.tables import customers
from workbench.core.calls import build
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.scoring import folds
from workbench.core.evaluation.scoring.sealed import after_opening, sealed_scores
from workbench.core.evaluation.trained import Trained
from workbench.core.models.boosting import LightGBM
from workbench.core.models.learner import Learner
from workbench.core.models.linear import Linear, Ridge
from workbench.core.models.network import Network
from workbench.core.models.simple import Baseline, Neighbours
from workbench.core.models.trees import DecisionTree, ExtraTrees
from workbench.core.workspace import Workspace

QUICK = (Baseline(), Linear(), DecisionTree(), LightGBM())
PLAIN = customers(700).drop(columns=["comment"])


@pytest.fixture
def run_on(workspace, table_of):
    return lambda frame, target, **options: compare(workspace, table_of(frame), Experiment(target=target, **options))


def scores_of(run, metric=None):
    return {row.name: row.fold_scores[metric or run.plan.metric] for row in run.board}


def test_scores_agree_with_scikit_learn(run_on):
    frame = PLAIN[["income", "visits", "spend"]]
    run = run_on(frame, "spend", models=(Linear(),), seal=False, seed=7)
    splitter = KFold(5, shuffle=True, random_state=7)
    expected = cross_val_score(LinearRegression(), frame[["income", "visits"]], frame.spend, cv=splitter)
    assert scores_of(run)["Linear regression"] == pytest.approx(expected)


def test_neither_cores_nor_the_spelling_of_classes_change_a_score(run_on, monkeypatch):
    models = (*QUICK, ExtraTrees(n_estimators=5), Network(max_iter=3))
    words = run_on(PLAIN.assign(left=PLAIN.left.map({"yes": "gone", "no": "stayed"})), "left", models=models, folds=3)
    monkeypatch.setenv("WORKBENCH_CORES", "1")
    digits = run_on(PLAIN.assign(left=(PLAIN.left == "yes").astype(int)), "left", models=models, folds=3)
    assert (words.plan.classes[words.plan.positive], digits.plan.positive) == ("gone", 1)
    assert [row.name for row in words.board] == [row.name for row in digits.board]
    for name, values in scores_of(words, "neg_log_loss").items():
        assert values == pytest.approx(scores_of(digits, "neg_log_loss")[name], abs=1e-6)


def test_sealed_rows_take_no_part_until_they_are_opened(run_on, workspace):
    run = run_on(PLAIN, "spend", models=QUICK)
    sealed = Trained(workspace, run).problem.sealed
    assert len(sealed) == run.plan.rows_sealed == 140
    spoiled = PLAIN.copy()
    spoiled.loc[sealed, ["spend", "income"]] *= -3
    other = run_on(spoiled, "spend", models=QUICK)
    assert (other.board[0].model, scores_of(other)) == (run.board[0].model, scores_of(run))
    with pytest.raises(Refusal, match="still sealed"):
        Trained(workspace, run).predictions(sealed=True)
    found = sealed_scores(workspace, run)
    assert found["r2"] == pytest.approx(run.score(), abs=0.1)
    (opened,) = after_opening((run,), run, found)
    assert (opened.opened, opened.test_scores[run.chosen]) == (1, found)
    assert compare(workspace, run.table, run.experiment.but(models=QUICK[:1]), [opened]).opened == 1


def test_sealed_rows_are_answered_before_the_final_model_sees_them(run_on, workspace, monkeypatch):
    run, fitted = run_on(PLAIN, "spend", models=(Linear(),)), []
    fit = Learner.fit
    monkeypatch.setattr(Learner, "fit", lambda model, X, y: fitted.append(len(X)) or fit(model, X, y))
    Trained(workspace, run).final_model()
    workspace.keep()
    found = sealed_scores(Workspace(workspace.store, patient=False), run)
    assert fitted == [560, 700]
    assert found["r2"] == pytest.approx(run.score(), abs=0.1)


def test_a_freak_row_does_not_carry_a_blend_away_with_its_straight_line(run_on, workspace):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 6)), columns=list("abcdef"))
    frame["y"] = frame.sum(axis=1) + 3 * frame.a.abs() + rng.normal(size=400)
    trained = Trained(workspace, run_on(frame, "y", models=(Linear(), LightGBM()), blend=True))
    rows = trained.problem.X.head(20)
    blend, line, trees = (trained.final_model(name) for name in ("Blend", "Linear regression", "LightGBM"))
    assert line.answers(freak := rows.assign(c=1000.0)).min() > 100
    assert np.abs(blend.answers(freak) - trees.answers(freak)).max() < 10
    np.testing.assert_allclose(blend.answers(rows), np.dot(blend.weights, [m.answers(rows) for m in blend.members_]))


def test_a_blend_is_weighed_on_other_folds_and_refits_to_the_same_answers(run_on, workspace):
    from workbench.core.evaluation.fitting.blend import blend
    from workbench.core.evaluation.fitting.trainer import Entry, training

    run = run_on(PLAIN, "left", models=QUICK)
    trained = Trained(workspace, run)
    problem, said = trained.problem, trained.predictions("Blend")
    training_rows, validation = problem.splits[2]
    refitted = build(trained.recipe("Blend", 2)).fit(problem.X.take(training_rows), problem.y[training_rows])
    np.testing.assert_allclose(refitted.answers(problem.X.take(validation)), said.answers[said.fold == 2], atol=1e-12)

    with training(problem) as trainer:
        entries = [trainer.start(Entry(model.label, model)) for model in QUICK]
        list(trainer.finished())
    before = blend(problem, entries, "Blend").model
    entries[2].fits[0].answers = np.eye(2)[problem.y[problem.splits[0][1]]]  # The tree is now perfect on one fold.
    after = blend(problem, entries, "Blend").model

    def shares(model, fold):
        return {m.name: weight for m, weight in zip(model.members, model.fold_weights[fold], strict=True) if weight}

    assert shares(after, 0) == shares(before, 0)
    assert shares(after, 1) != shares(before, 1)


@pytest.mark.parametrize("seed", range(3))
def test_noise_beats_no_baseline(run_on, seed):
    noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(200, 9))).add_prefix("x")
    run = run_on(noise.assign(x0=noise.x0 > 0), "x0", models=(*QUICK, Neighbours()))
    assert run.verdict.startswith("No model clearly beats the baseline")


def test_the_verdict_names_a_simple_tie_and_overfitting(run_on):
    tie = run_on(PLAIN, "left", models=(Baseline(), Linear(C=0.3), Ridge(alpha=1)), blend=False).verdict
    assert tie.startswith("Ridge is best, and clearly beats the baseline")
    assert "Logistic regression is simpler, and ties" in tie
    assert "It overfits" in run_on(PLAIN, "left", models=(Baseline(), ExtraTrees(min_samples_leaf=1))).verdict


def test_a_failing_model_keeps_its_row_and_one_model_can_enter_twice(run_on):
    run = run_on(PLAIN, "left", models=(Linear(automatic=False), Linear(C=0.01), Linear()), blend=False)
    assert [row.error is None for row in run.board] == [True, True, False]
    assert "is not a number" in run.board[2].error
    assert len({row.name for row in run.board}) == 3


def test_large_tables_are_sampled_openly_and_all_score_the_same_rows(run_on, workspace, monkeypatch):
    monkeypatch.setattr(folds, "MOST_VALIDATED", 1000)
    run = run_on(customers(9000)[["age", "income", "left"]], "left", models=(Linear(), Neighbours()), blend=False)
    assert run.standing("Nearest neighbours").remark == "Fitted on a sample of 4,000 rows."
    rows = [Trained(workspace, run).predictions(row.name).rows.tolist() for row in run.board]
    assert rows[0] == rows[1]
    assert len(rows[0]) == run.plan.rows_validated == 1000


def test_groups_stay_together_and_time_runs_forward(run_on, workspace):
    frame = PLAIN.assign(shop=np.arange(700) % 40)
    problem = Trained(workspace, run_on(frame, "left", models=QUICK[:1], split="group", by="shop")).problem
    assert frame.assign(fold=problem.fold).groupby("shop").fold.nunique().max() == 1
    problem = Trained(workspace, run_on(frame, "left", models=QUICK[:1], split="time", by="joined")).problem
    for training, validation in [*problem.splits, (problem.unsealed, problem.sealed)]:
        assert frame.joined[training].max() < frame.joined[validation].min()


def test_rows_with_no_time_neither_train_nor_score(run_on, workspace):
    frame = PLAIN.assign(joined=PLAIN.joined.mask(np.arange(700) % 4 == 0))
    run = run_on(frame, "left", models=QUICK[:1], split="time", by="joined")
    problem = Trained(workspace, run).problem
    used = np.concatenate([problem.unsealed, problem.sealed, *(side for split in problem.splits for side in split)])
    assert set(used) == set(np.flatnonzero(frame.joined.notna()))
    assert len(problem.sealed) == pytest.approx(105, abs=3)
    assert any(note.message.startswith("175 rows with no “joined”") for note in run.notes)


def odd_tables():
    small, rng = customers(60), np.random.default_rng(0)
    wide = pd.DataFrame(rng.normal(size=(30, 120))).add_prefix("gene ")
    return {
        "a class with one row": (small.assign(left=["rare", *small.left[1:]]), "left", "rare_class"),
        "20 rows and 3 classes": (small.head(20).assign(left=list("aaaaaaaaaaaaabbbbccc")), "left", "few_rows"),
        "no target, an ID, odd names and a lone category": (
            small.assign(spend=[np.nan, np.inf, *small.spend[2:]], plan=["lone", *small.plan[1:]])
            .assign(key=[f"k{n}" for n in range(60)])
            .rename(columns={"age": 'a,b:[c]{"d"}'}),
            "spend",
            "no_target",
        ),
        "more columns than rows": (wide.assign(y=wide["gene 0"] + rng.normal(size=30)), "y", None),
    }


@pytest.mark.parametrize("case", odd_tables())
def test_odd_tables_still_get_a_whole_leaderboard(run_on, case):
    frame, target, topic = odd_tables()[case]
    run = run_on(frame, target, folds=5 if topic == "few_rows" else 2)
    assert [row.error for row in run.board if row.error] == []
    assert len(run.board) >= 10
    assert run.score() is not None
    assert topic in [None, *(note.topic for note in run.notes)]
