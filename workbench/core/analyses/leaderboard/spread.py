"""The leaderboard as a table, and its scores' spread over the folds."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run, Standing
from workbench.core.evaluation.scoring.metrics import metrics_for
from workbench.core.figures.canvas import Canvas
from workbench.core.figures.shapes import label_rows
from workbench.core.lazy import np, pd
from workbench.core.words import number


@dataclass(frozen=True)
class Figures:
    """One column of the leaderboard."""

    title: str
    help: str
    values: list[float | None]


def run_of(subject: Subject) -> Run:
    if subject.run is None:
        raise Refusal("There is no model yet. Choose a target on the Model page and press Compare.")
    return subject.run


def figures(run: Run) -> list[Figures]:
    """The ranking metric and what qualifies it, and then the other metrics."""
    name, metric, rows = run.plan.metric, run.plan.ranked_by, run.board
    tested = [run.test_scores.get(row.name, {}).get(name) for row in rows]
    others = ((key, other) for key, other in metrics_for(run.plan.task).items() if key != name)
    return [
        Figures(metric.label, f"{metric.help} The mean over the folds.", [row.scores.get(name) for row in rows]),
        Figures("±", "The standard deviation over the folds.", [_deviation(row, name) for row in rows]),
        *([Figures("Test", f"{metric.label} on the sealed test set.", tested)] if run.test_scores else []),
        Figures(
            "Training", f"{metric.label} on up to 1,000 rows that it trained on.", [r.training_score for r in rows]
        ),
        Figures("Seconds", "To fit and score all folds, on one core.", [None if r.error else r.seconds for r in rows]),
        *(Figures(other.label, other.help, [row.scores.get(key) for row in rows]) for key, other in others),
    ]


def _folds(standing: Standing, metric: str) -> list[float]:
    return [value for value in standing.fold_scores.get(metric, ()) if value is not None]


def _deviation(standing: Standing, metric: str) -> float | None:
    if len(values := _folds(standing, metric)) < 2:
        return None
    mean = sum(values) / len(values)
    return (sum((value - mean) * (value - mean) for value in values) / (len(values) - 1)) ** 0.5


class Leaderboard(Analysis):
    """Each model's score on every fold. Where the dots of two models mingle, neither is clearly better."""

    kind = "leaderboard"
    label = "Leaderboard"
    group = "Comparison"
    needs_run = True

    def compute(self, subject: Subject) -> Finding:
        run = run_of(subject)
        table = pd.DataFrame({column.title: np.array(column.values, dtype=float) for column in figures(run)})
        table.insert(0, "Model", [row.name for row in run.board])
        table["Remark"] = [row.error or row.remark for row in run.board]
        shown = {row.name: folds for row in run.scored if (folds := _folds(row, run.plan.metric))}
        summary = "A small dot is one fold's score, and the large one is their mean." if shown else "No scores yet."
        chart = (shown, run.chosen, run.plan.ranked_by.label) if shown else None
        return Finding(summary, run.plan.validation(), chart, {"Scores": table})

    def draw(self, chart: tuple[dict[str, list[float]], str | None, str], canvas: Canvas) -> None:
        shown, chosen, label = chart
        axes = canvas.axes(label, grid="x")
        places = np.repeat(np.arange(len(shown)), [len(folds) for folds in shown.values()])
        means = np.array([np.mean(folds) for folds in shown.values()])
        axes.hlines(
            range(len(shown)), [*map(min, shown.values())], [*map(max, shown.values())], canvas.colours.grid, lw=5
        )
        axes.scatter(np.concatenate([*shown.values()]), places, 14, canvas.colours.faint, linewidths=0, zorder=2)
        shades = [canvas.colours.nth(int(name == chosen)) for name in shown]
        axes.scatter(means, range(len(shown)), 60, shades, zorder=3)
        label_rows(canvas, axes, list(shown))
        axes.set_ylim(len(shown) - 0.5, -0.5)
        for place, name in enumerate(shown):
            canvas.mark(axes, (-np.inf, np.inf), (place - 0.5, place + 0.5), f"{name}: {number(means[place])}")
