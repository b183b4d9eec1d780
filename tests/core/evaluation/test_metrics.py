import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from workbench.core.evaluation.scoring.metrics import over_folds, score, scores


@given(st.integers(0, 10_000), st.integers(2, 4))
def test_classification_agrees_with_scikit_learn(seed, classes):
    rng = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), rng.integers(classes, size=60))
    answers = rng.integers(1, 6, (len(truth), classes)).astype(float)  # With ties.
    answers /= answers.sum(axis=1, keepdims=True)
    called, two = answers.argmax(axis=1), classes == 2
    how = {"average": "binary" if two else "macro", "zero_division": 0}
    ranked = (truth, answers[:, 1]) if two else (np.eye(classes)[truth], answers)
    expected = {
        "roc_auc": sk.roc_auc_score(*ranked),
        "average_precision": sk.average_precision_score(*ranked),
        "accuracy": sk.accuracy_score(truth, called),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, called),
        "precision": sk.precision_score(truth, called, **how),
        "recall": sk.recall_score(truth, called, **how),
        "f1": sk.f1_score(truth, called, **how),
        "neg_log_loss": sk.log_loss(truth, answers),
        "matthews_corrcoef": sk.matthews_corrcoef(truth, called),
    }
    assert scores(truth, answers, 1 if two else None) == pytest.approx(expected)
    assert {name: score(name, truth, answers, 1 if two else None) for name in expected} == pytest.approx(expected)


def test_regression_agrees_with_scikit_learn():
    truth, values = np.random.default_rng(0).normal(5, 2, (2, 50))
    assert scores(truth, values) == pytest.approx(
        {
            "r2": sk.r2_score(truth, values),
            "neg_root_mean_squared_error": sk.root_mean_squared_error(truth, values),
            "neg_mean_squared_error": sk.mean_squared_error(truth, values),
            "neg_mean_absolute_error": sk.mean_absolute_error(truth, values),
            "neg_mean_absolute_percentage_error": sk.mean_absolute_percentage_error(truth, values),
        }
    )


def test_what_cannot_be_computed_is_blank():
    never = scores(np.array([0, 0, 1]), np.array([[0.9, 0.1]] * 3), positive=1)
    assert (never["precision"], never["matthews_corrcoef"], never["recall"]) == (None, None, 0)
    assert scores(np.array([0.0, 1.0]), np.array([0.5, 0.5]))["neg_mean_absolute_percentage_error"] is None


def test_a_fold_with_one_value_has_no_r2():
    assert scores(np.full(7, 0.1), np.full(7, 0.2))["r2"] is None


def test_one_lucky_fold_does_not_stand_for_those_in_which_nothing_was_called():
    assert over_folds("matthews_corrcoef", [None, None, None, 0.8]) == 0.2
    assert over_folds("precision", [None, None]) is None
    assert over_folds("roc_auc", [None, 0.8]) == 0.8
