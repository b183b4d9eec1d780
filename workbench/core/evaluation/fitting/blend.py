"""A blend of the best models, built from their out-of-fold answers. Nothing is fitted again."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.core.evaluation.fitting.trainer import Entry
from workbench.core.evaluation.problem import Problem
from workbench.core.lazy import np
from workbench.core.models.combined import Blend

ROUNDS = 24
SPREAD = 40  # Few rows cannot tell near-equal models apart, so the weight is spread over them.
LEAST_WEIGHT = 0.05  # A smaller share does not pay for the time that its model takes.


def blend(problem: Problem, entries: Sequence[Entry], name: str, most: int = 6) -> Entry | None:
    """None where there is nothing to blend, or no other fold to choose the weights on."""
    from workbench.core.evaluation.fitting.bench import Fit
    from workbench.core.models.learner import Average, weighted_mean

    entries = [entry for entry in entries if not entry.error and entry.model.family != "none"]
    if len(entries) < 2 or len(problem.splits) < 2:
        return None
    products = np.array([_error_products(problem, entries, fold) for fold in range(len(problem.splits))])
    rows = len(problem.validated)
    overall = _weights(products.sum(axis=0), rows, most)
    by_fold = [_weights(np.delete(products, fold, 0).sum(axis=0), rows, most) for fold in range(len(products))]
    if np.count_nonzero(overall) < 2:
        return None
    used = np.flatnonzero(overall + sum(by_fold))
    fits = []
    for fold, weights in enumerate(by_fold):
        parts, shares = [entries[at].fits[fold] for at in np.flatnonzero(weights)], weights[weights > 0].tolist()
        answers = weighted_mean([part.answers for part in parts], shares)
        fits.append(Fit(answers, weighted_mean([p.recalled for p in parts], shares), sum(p.seconds for p in parts)))
        if len(fitted := [part.model for part in parts if part.model]) == len(parts):
            fits[-1].model = Average(fitted, shares, len(problem.plan.classes)).of_fitted()
    model = Blend(
        members=tuple(entries[at].model.but(name=entries[at].name) for at in used),
        weights=tuple(overall[used].tolist()),
        fold_weights=tuple(tuple(weights[used].tolist()) for weights in by_fold),
        reach=() if problem.plan.classes else tuple(_reach(entries[at], entries[overall.argmax()]) for at in used),
    )
    return Entry(name, model, any(entries[at].tuned for at in used), fits)


def _reach(entry: Entry, lead: Entry) -> float:
    return max(float(np.abs(own.answers - its.answers).max()) for own, its in zip(entry.fits, lead.fits, strict=True))


def _error_products(problem: Problem, entries: Sequence[Entry], fold: int) -> np.ndarray:
    """Products of each pair of models' errors, from which any blend's squared error follows without its rows."""
    truth = problem.y[problem.splits[fold][1]]
    if classes := len(problem.plan.classes):
        truth = truth[:, None] == np.arange(classes)
    errors = np.array([(entry.fits[fold].answers - truth).ravel() for entry in entries])
    with np.errstate(over="ignore", invalid="ignore"):
        return np.nan_to_num(errors @ errors.T, nan=1e300, posinf=1e300, neginf=1e300)


def _weights(products: np.ndarray, rows: int, most: int) -> np.ndarray:
    """Add, again and again, the model that helps most. A model may be added many times."""
    counts = np.zeros(len(products))
    products = products + np.eye(len(products)) * np.diag(products).min() * SPREAD / rows
    for _ in range(ROUNDS):
        losses = 2 * products @ counts + np.diag(products)
        if np.count_nonzero(counts) == most:
            losses[counts == 0] = np.inf
        counts[np.argmin(losses)] += 1
    counts[counts < min(ROUNDS * LEAST_WEIGHT, counts.max())] = 0
    return counts / counts.sum()
