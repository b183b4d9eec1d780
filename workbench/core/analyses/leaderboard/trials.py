"""How a search went."""

from __future__ import annotations

from typing import Any, Self

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.leaderboard.spread import run_of
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.figures.canvas import Canvas
from workbench.core.figures.shapes import heatmap
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope
from workbench.core.spec import Values, option
from workbench.core.words import count, number

OPTIMISTIC = "Every trial is scored on the same folds, so the best of them looks a little better than it is."
MOST_STEPS = 8


def _trials(subject: Subject) -> tuple[Run, np.ndarray]:
    run = run_of(subject)
    scores = np.array([trial.score for trial in run.trials], dtype=float)
    if np.isnan(scores).all():
        raise Refusal("Choose Tune or Auto-tune on the Model page. Their trials show here.")
    return run, scores


def _said(values: Values) -> str:
    return "; ".join(f"{name}: {value if isinstance(value, str) else number(value)}" for name, value in values.items())


class Trials(Analysis):
    """Every trial's score, and the best so far. Once the line is flat, more trials are unlikely to help."""

    kind = "trials"
    label = "Trials"
    group = "Tuning"
    needs_run = True

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.run and scope.run.trials)

    def compute(self, subject: Subject) -> Finding:
        run, scores = _trials(subject)
        metric, trials = run.plan.ranked_by, run.trials
        order = np.argsort(-scores * metric.sign, kind="stable")
        table = pd.DataFrame({"Trial": np.arange(1, len(trials) + 1), metric.label: scores})
        if len({trial.model for trial in trials}) > 1:
            table = table.assign(Model=[t.model for t in trials], Settings=[_said(t.values) for t in trials])
        else:
            table = table.join(pd.DataFrame([trial.values for trial in trials]), rsuffix=" (setting)")
        if any(trial.error for trial in trials):
            table["Failed because"] = [trial.error or "" for trial in trials]
        best = trials[order[0]]
        summary = (
            f"The best of {count(len(trials), 'trial')} is number {order[0] + 1}, with {metric.label} "
            f"{number(best.score)}: {best.model} ({_said(best.values) or 'usual settings'})."
        )
        return Finding(summary, OPTIMISTIC, (run, scores), {"Trials": table.take(order)})

    def draw(self, chart: tuple[Run, np.ndarray], canvas: Canvas) -> None:
        run, scores = chart
        sign, places = run.plan.ranked_by.sign, np.arange(1, len(scores) + 1)
        axes = canvas.axes("Trial", run.plan.ranked_by.label, grid="y")
        gains = scores * sign
        best, usual = np.nanmax(gains), np.nanquantile(gains, 0.3)
        floor = max(np.nanmin(gains), best - 4 * (best - usual))  # A few hopeless trials would flatten the rest.
        shade = canvas.colours.faint
        axes.scatter(places[gains >= floor], scores[gains >= floor], 16, shade, linewidths=0, label="A trial")
        if (below := gains < floor).any():
            marker = "v" if sign > 0 else "^"
            axes.scatter(
                places[below], np.full(below.sum(), floor * sign), 22, shade, marker=marker, label="Off the scale"
            )
        axes.step(places, np.fmax.accumulate(gains).clip(floor) * sign, where="post", label="Best so far")
        axes.locator_params(axis="x", integer=True)
        axes.legend(loc="lower right" if sign > 0 else "upper right")


def tuned_settings(_values: Values, scope: Scope) -> dict[str, str]:
    """Those of the best trial's model."""
    run = scope.run
    tried = [trial for trial in run.trials if trial.values and trial.score is not None] if run else []
    best = max(tried, key=lambda trial: (trial.score or 0) * run.plan.ranked_by.sign) if run and tried else None
    return {name: name for name in best.values} if best else {}


class TrialMap(Analysis):
    """The best score for each pair of values of two settings."""

    kind = "trial_map"
    label = "Two settings"
    group = "Tuning"
    needs_run = True
    across: str = option("", "Across", offer=tuned_settings)
    down: str = option("", "Down", offer=tuned_settings)

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return len(tuned_settings({}, scope)) > 1

    def fill(self, scope: Scope) -> Self:
        names = list(tuned_settings({}, scope))
        across = next((name for name in (self.across, *names) if name in names), "")
        return self.but(across=across, down=next((n for n in (self.down, *names) if n in names and n != across), ""))

    def compute(self, subject: Subject) -> Finding:
        run, scores = _trials(subject)
        metric, gains = run.plan.ranked_by, scores * run.plan.ranked_by.sign
        both = [
            at for at, t in enumerate(run.trials) if {self.across, self.down} <= set(t.values) and t.score is not None
        ]
        if not both:
            raise Refusal("Choose two settings that were tuned together.")
        model = run.trials[max(both, key=gains.__getitem__)].model
        both = [at for at in both if run.trials[at].model == model]
        (across, columns), (down, rows) = (
            _steps([run.trials[at].values[n] for at in both]) for n in (self.across, self.down)
        )
        cells = np.full((len(rows), len(columns)), np.nan)
        np.fmax.at(cells, (down, across), gains[both])
        table = pd.DataFrame(cells * metric.sign, columns=columns)
        table.insert(0, f"{self.down} ↓, {self.across} →", rows)
        summary = f"Each cell is the best {metric.label} among the trials of {model} there. A blank one was not tried."
        return Finding(summary, OPTIMISTIC, (cells * metric.sign, rows, columns, metric.label), {"Scores": table})

    def draw(self, chart: tuple[np.ndarray, list[str], list[str], str], canvas: Canvas) -> None:
        cells, rows, columns, label = chart
        axes = canvas.axes(self.across, self.down)

        def part(row: int, column: int) -> tuple[str, None]:
            return f"{self.across} {columns[column]}, {self.down} {rows[row]}: {number(cells[row, column])}", None

        heatmap(canvas, axes, cells, rows, columns, part, (np.nanmin(cells), np.nanmax(cells)), number, label)


def _steps(values: list[Any]) -> tuple[np.ndarray, list[str]]:
    """Each value's place, and the places' labels. Many different numbers share a few ranges."""
    distinct, places = np.unique(values, return_inverse=True)
    if distinct.dtype.kind != "f":
        return places, distinct.tolist()
    if len(distinct) <= MOST_STEPS:
        return places, [f"{value:g}" for value in distinct]
    parts = np.array_split(distinct, min(MOST_STEPS, max(3, round(len(distinct) ** 0.5))))
    return np.searchsorted([part[-1] for part in parts], values), [f"{part[0]:g}–{part[-1]:g}" for part in parts]
