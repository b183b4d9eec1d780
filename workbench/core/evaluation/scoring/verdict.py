"""What a leaderboard comes to, in plain sentences."""

from __future__ import annotations

from collections.abc import Mapping

from workbench.core.evaluation.problem import Problem
from workbench.core.evaluation.run import Run, Standing
from workbench.core.evaluation.scoring.metrics import score
from workbench.core.lazy import np
from workbench.core.models import MODELS
from workbench.core.models.base import Model
from workbench.core.words import number

CLEAR = 2.6  # Standard errors. The best of a dozen models stands two above chance too often.
OVERFIT = 0.25  # The share of a model's lead on its training rows that it may lose on others.
RESAMPLES, RESAMPLED_ROWS = 40, 2000


def simplicity(model: Model) -> int:
    return MODELS.index(type(model)) if type(model) in MODELS else len(MODELS)


def verdict(run: Run, problem: Problem, answers: Mapping[str, np.ndarray]) -> str:
    ranked = [standing for standing in run.scored if run.score(standing.name) is not None]
    metric = run.plan.ranked_by
    if not ranked:
        return f"{metric.label} cannot be computed on these folds." if run.scored else "No model could be fitted."
    baseline = next((standing for standing in ranked if standing.model.kind == "baseline"), None)
    best = next((standing for standing in ranked if standing is not baseline), None)
    if best is None:
        return "Only the baseline was scored."
    top = f"{metric.label} {number(run.score(best.name), 3)}"
    lead = float(_gaps(run, best, baseline).mean()) if baseline else 0.0
    if baseline:
        top += f" against the baseline's {_rounded(run, baseline)}"
        if lead <= CLEAR * _luck(run, problem, answers, best, baseline):
            return (
                f"No model clearly beats the baseline, which ignores every column. {best.name} has {top}, "
                "and chance could give that. These columns say little about the target, or the rows are too few."
            )
    said = [f"{best.name} is best{', and clearly beats the baseline' if baseline else ''}: {top}."]
    simpler = [s for s in ranked if s is not baseline and simplicity(s.model) < simplicity(best.model)]
    if tied := [standing for standing in simpler if _ties(_gaps(run, best, standing), lead)]:
        simplest = min(tied, key=lambda standing: simplicity(standing.model))
        said.append(f"{simplest.name} is simpler, and ties with it ({number(run.score(simplest.name), 3)}).")
    elif simpler:
        said.append("No simpler model ties with it.")
    if baseline and best.training_score is not None:
        lost = (best.training_score - (run.score(best.name) or 0)) * metric.sign
        trained = f"{number(best.training_score, 3)} on its own training rows"
        if lost > OVERFIT * (lead + lost):
            said.append(f"It overfits ({trained}), so go by the first figure, not that one.")
        else:
            said.append(f"It does not overfit much ({trained}).")
    if best.tuned:
        said.append("Its score is optimistic, because it was tuned on the folds that score it.")
    return " ".join(said)


def ties_with_best(run: Run, standing: Standing) -> bool:
    best, last = run.scored[0], next((row for row in run.scored if row.model.kind == "baseline"), run.scored[-1])
    return _ties(_gaps(run, best, standing), float(_gaps(run, best, last).mean()))


def _rounded(run: Run, baseline: Standing) -> str:
    """A baseline's R² is zero but for the chance of the folds."""
    found = run.score(baseline.name) or 0
    return number(round(found, 2) + 0.0 if run.plan.metric == "r2" else found, 3)


def _gaps(run: Run, better: Standing, worse: Standing) -> np.ndarray:
    """How far one model leads another on each fold."""
    ahead, behind = (np.array(standing.fold_scores[run.plan.metric], dtype=float) for standing in (better, worse))
    gaps = (ahead - behind) * run.plan.ranked_by.sign
    return gaps[np.isfinite(gaps)] if np.isfinite(gaps).any() else np.zeros(1)


def _ties(gaps: np.ndarray, lead: float) -> bool:
    """Within two standard errors, widened because folds share their training rows (Nadeau and Bengio)."""
    folds = len(gaps)
    error = gaps.std(ddof=1) * (1 / folds + 1 / (folds - 1)) ** 0.5 if folds > 1 else 0
    return bool(gaps.mean() <= max(min(2 * error, lead * 0.05), lead * 0.005))  # Being erratic is no way to tie.


def _luck(run: Run, problem: Problem, answers: Mapping[str, np.ndarray], best: Standing, baseline: Standing) -> float:
    """The standard error of the lead: over the folds or over resampled rows, whichever is greater."""
    plan, truth, rng = run.plan, problem.y[problem.validated], np.random.default_rng(0)
    size, leads = min(len(truth), RESAMPLED_ROWS), []
    for rows in rng.integers(len(truth), size=(RESAMPLES, size)):
        ours, theirs = (score(plan.metric, truth[rows], answers[s.name][rows], plan.positive) for s in (best, baseline))
        leads.append(ours - theirs)
    known, gaps = np.array(leads)[np.isfinite(leads)], _gaps(run, best, baseline)
    by_rows = known.std() * (size / len(truth)) ** 0.5 if len(known) else 0
    return float(max(by_rows, gaps.std(ddof=1) / len(gaps) ** 0.5 if len(gaps) > 1 else 0))
