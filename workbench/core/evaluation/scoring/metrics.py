"""The metrics, under scikit-learn's scorer names.

They are computed here, and tested against scikit-learn, because its input checks take longer than most of the fits
on a small table. With more than two classes, precision, recall, F1, ROC AUC and average precision are macro means.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.lazy import np
from workbench.core.steps.base import Task


@dataclass(frozen=True)
class Metric:
    label: str
    task: Task
    help: str
    higher_is_better: bool = True

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1


def _classes(label: str, help: str, higher_is_better: bool = True) -> Metric:
    return Metric(label, "classification", help, higher_is_better)


def _error(label: str, help: str) -> Metric:
    return Metric(label, "regression", f"{help} Lower is better.", higher_is_better=False)


METRICS = {
    "roc_auc": _classes("ROC AUC", "How well it ranks the rows: 0.5 is chance, and 1 is perfect."),
    "accuracy": _classes("Accuracy", "The share of rows that it gets right."),
    "balanced_accuracy": _classes("Balanced accuracy", "Accuracy with every class counting the same."),
    "precision": _classes("Precision", "Of the rows that it calls positive, the share that are."),
    "recall": _classes("Recall", "Of the positive rows, the share that it finds."),
    "f1": _classes("F1", "Precision and recall in one number."),
    "average_precision": _classes("Average precision", "Precision over all thresholds; suits a rare class."),
    "neg_log_loss": _classes("Log loss", "How far off its probabilities are. Lower is better.", False),
    "matthews_corrcoef": _classes("MCC", "The correlation of answers with the truth: 0 is chance, and 1 is perfect."),
    "r2": Metric("R²", "regression", "The share of the variation that it explains: 0 is no better than the average."),
    "neg_root_mean_squared_error": _error("RMSE", "The typical error, with large ones counting more."),
    "neg_mean_squared_error": _error("MSE", "The mean of the squared errors."),
    "neg_mean_absolute_error": _error("MAE", "The average size of an error."),
    "neg_mean_absolute_percentage_error": _error("MAPE", "The average error as a share of the true value."),
}
Scores = dict[str, float | None]  # Errors are positive. None is a metric that cannot be computed.


def metrics_for(task: Task) -> dict[str, Metric]:
    return {name: metric for name, metric in METRICS.items() if metric.task == task}


def scores(truth: np.ndarray, answers: np.ndarray, positive: int | None = None, called: Any = None) -> Scores:
    """Every metric. `answers` are values, or one probability for each class; `called` overrides the likeliest class."""
    with np.errstate(all="ignore"):
        if answers.ndim == 1:
            found = _regression(truth, answers)
        else:
            called = answers.argmax(axis=1) if called is None else called
            found = _ranking(truth, answers, positive) | label_scores(
                confusion(truth, called, answers.shape[1]), positive
            )
            found["neg_log_loss"] = _log_loss(truth, answers)
    return {name: float(found[name]) if np.isfinite(found[name]) else None for name in METRICS if name in found}


def score(metric: str, truth: np.ndarray, answers: np.ndarray, positive: int | None = None) -> float:
    """One metric, or NaN."""
    with np.errstate(all="ignore"):
        if answers.ndim == 1:
            return float(_regression(truth, answers)[metric])
        if metric == "neg_log_loss":
            return _log_loss(truth, answers)
        if metric in ("roc_auc", "average_precision"):
            return float(_ranking(truth, answers, positive)[metric])
        return float(label_scores(confusion(truth, answers.argmax(axis=1), answers.shape[1]), positive)[metric])


def over_folds(metric: str, values: Sequence[float | None]) -> float | None:
    """The mean over the folds on which the metric can be computed.

    A fold in which the model called only one class counts as zero, as in scikit-learn: skipping it would flatter.
    """
    known = [value for value in values if value is not None and np.isfinite(value)]
    if not known:
        return None
    return float(np.sum(known) / len(values if metric in ("precision", "matthews_corrcoef") else known))


def confusion(truth: np.ndarray, called: np.ndarray, classes: int) -> np.ndarray:
    """Counts, with a row for each true class."""
    return np.bincount(truth.astype(int) * classes + called, minlength=classes**2).reshape(classes, classes)


def label_scores(counts: np.ndarray, positive: int | None) -> dict[str, float]:
    """The metrics that follow from a confusion matrix, NaN where they are undefined."""
    right, actual, called = np.diag(counts), counts.sum(axis=1).astype(float), counts.sum(axis=0).astype(float)
    rows, present = actual.sum(), (actual + called) > 0

    def summed_up(by_class: np.ndarray) -> float:
        return by_class[positive] if positive is not None else np.nan_to_num(by_class[present]).mean()

    with np.errstate(all="ignore"):
        return {
            "accuracy": right.sum() / rows,
            "balanced_accuracy": (right / actual)[actual > 0].mean(),
            "precision": summed_up(right / called),
            "recall": summed_up(right / actual),
            "f1": summed_up(2 * right / (actual + called)),
            "matthews_corrcoef": (right.sum() * rows - actual @ called)
            / np.sqrt((rows**2 - called @ called) * (rows**2 - actual @ actual)),
        }


def _regression(truth: np.ndarray, values: np.ndarray) -> dict[str, float]:
    errors = np.abs(truth - values)
    squared, spread = (errors**2).mean(), truth.var()
    return {
        "r2": 1 - squared / spread if spread and np.ptp(truth) else np.nan,  # Equal values can have a speck of spread.
        "neg_root_mean_squared_error": np.sqrt(squared),
        "neg_mean_squared_error": squared,
        "neg_mean_absolute_error": errors.mean(),
        "neg_mean_absolute_percentage_error": (errors / np.abs(truth)).mean() if truth.all() else np.nan,
    }


def _log_loss(truth: np.ndarray, probabilities: np.ndarray) -> float:
    least = np.finfo(float).eps
    return float(-np.log(probabilities[np.arange(len(truth)), truth].clip(least, 1 - least)).mean())


def _ranking(truth: np.ndarray, probabilities: np.ndarray, positive: int | None) -> dict[str, float]:
    judged = [positive] if positive is not None else np.flatnonzero(np.bincount(truth))
    area, precision = np.mean([_areas(truth == code, probabilities[:, code]) for code in judged], axis=0)
    return {"roc_auc": area, "average_precision": precision}


def _areas(hits: np.ndarray, probabilities: np.ndarray) -> tuple[float, float]:
    """The areas under the ROC and the precision-recall curve."""
    if hits.all() or not hits.any():
        return np.nan, np.nan
    order = np.argsort(-probabilities)
    ends = np.append(np.flatnonzero(np.diff(probabilities[order])), len(hits) - 1)
    found = np.cumsum(hits[order])[ends]
    recall, false_rate = np.append(0, found / found[-1]), np.append(0, (ends + 1 - found) / (len(hits) - found[-1]))
    return float(np.trapezoid(recall, false_rate)), float(np.diff(recall) @ (found / (ends + 1)))
