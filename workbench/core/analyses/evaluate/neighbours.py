"""The training rows from which a nearest-neighbours model takes its answer for one row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.asking import Asked, RowView
from workbench.core.analyses.evaluate.base import PLOTTED, WHY, inputs, model_for, models
from workbench.core.analyses.evaluate.drawing import along, dot_places, legend
from workbench.core.analyses.evaluate.probing import fitted, grid_of, plotted_columns, some_of
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Plan, Standing
from workbench.core.evaluation.trained import Trained, called
from workbench.core.figures.canvas import Canvas
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, number, shorten, unused

DOTS, NAMED_CLASSES = 2000, 10


@dataclass(frozen=True)
class Around:
    plan: Plan
    rows: pd.DataFrame  # The row that was asked about, its neighbours, and then others.
    truth: np.ndarray  # Of all but the first.
    neighbours: int


def _has_neighbours(standing: Standing) -> bool:
    return standing.model.kind == "knn"


class NearestRows(RowView):
    """The training rows that a nearest-neighbours model finds most like one row, and takes its answer from."""

    kind = "nearest_rows"
    label = "Nearest neighbours"
    group = WHY
    x: str = option("", "Across", offer=inputs(*PLOTTED), blank="The most telling", rare=True)
    y: str = option("", "Up", offer=inputs(*PLOTTED), blank="The next most telling", rare=True)
    of: str = option("", "Neighbours of", offer=models(_has_neighbours), blank="This model, or the best", rare=True)

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.run and any(map(_has_neighbours, scope.run.scored)))

    def compute(self, subject: Subject) -> Finding:
        trained, asked = subject.trained, self.asked(subject)
        name, plan, problem = model_for(trained.run, self.of, _has_neighbours).name, trained.plan, trained.problem
        found = subject.costly((self.kind, name, self.row, self.values), lambda: _nearest(trained, name, asked))
        positions, distances = found["positions"], found["distances"]
        answer = called(found["answers"], plan.positive, trained.run.thresholds.get(name))[0]
        said = f"“{plan.classes[answer]}”" if plan.classes else number(answer)
        summary = (
            f"For {asked.name}, {name} answers {said}, from {count(len(positions), 'neighbour')}. "
            f"The nearest is {number(distances[0], 6)} away, in the units of the prepared columns."
        )
        table = trained.frame.loc[problem.X.index[positions], [plan.target, *plan.columns]].copy()
        table.insert(0, unused("Distance", table.columns), distances)
        names = plotted_columns(subject, self.x, self.y, model=name)
        drawn = np.append(positions, some_of(problem.unsealed, DOTS))
        rows = pd.concat([asked.row[names], problem.X[names].take(drawn)])
        basis = asked.basis + (
            " It trained on resampled rows, so these are the nearest real ones." * found["resampled"]
        )
        chart = Around(plan, rows, problem.y[drawn], len(positions))
        return Finding(summary, basis, chart, {"Neighbours": table}, raw=frozenset(["Neighbours"]), notes=asked.notes)

    def draw(self, chart: Around, canvas: Canvas) -> None:
        axes, colours, classes = canvas.axes(grid="both"), canvas.colours, chart.plan.classes
        at: list[np.ndarray] = []
        for (_, column), direction in zip(chart.rows.items(), "xy", strict=False):
            along(axes, grid := grid_of(column, 2), direction)
            at.append(dot_places(column, grid, np.random.default_rng(len(at))))
        x, y = at[0], at[1] if at[1:] else np.zeros(len(at[0]))
        near = slice(1, chart.neighbours + 1)
        shades = [colours.nth(code) for code in chart.truth] if classes else chart.truth
        dots = axes.scatter(x[1:], y[1:], 26 if len(x) < 300 else 11, shades, linewidths=0, alpha=0.75)
        rings = axes.scatter(x[near], y[near], 120, facecolors="none", edgecolors=colours.ink, linewidths=1.2)
        star = axes.scatter(x[0], y[0], 220, colours.nth(4), marker="*", edgecolors=colours.ink, zorder=3)
        legend(axes, [(star, "The row"), (rings, "Its neighbours")], markerscale=0.8)
        if classes:
            named = classes[:NAMED_CLASSES]
            canvas.legend(named, [colours.nth(code) for code in range(len(named))], chart.plan.target)
        else:
            canvas.figure.colorbar(dots, ax=axes, label=shorten(chart.plan.target, 40)).ax.set_navigate(False)
        others = slice(chart.neighbours + 1, None)
        canvas.points(axes, x[others], y[others], chart.rows.index.to_numpy()[others])


def _nearest(trained: Trained, name: str, asked: Asked) -> Bundle:
    from sklearn.neighbors import NearestNeighbors

    from workbench.core.models.learner import plain, sampled

    problem = trained.problem
    model: Any = fitted(trained, asked.fold, name)
    search, preparation = plain(model.model_), model.preparation_
    if not hasattr(search, "kneighbors"):
        raise Refusal(f"{name} keeps no neighbours, as its training rows have only one class.")
    training = np.arange(len(problem.y)) if asked.fold is None else problem.splits[asked.fold][0]
    if preparation.most_rows and len(training) > preparation.most_rows:
        training = training[sampled(problem.y[training], preparation.most_rows, preparation.seed)]
    if resampled := len(preparation.steps_) < len(preparation.steps):  # A step that acts on training rows only.
        search = NearestNeighbors(n_neighbors=min(search.n_neighbors, len(training)), metric=search.effective_metric_)
        search.fit(preparation.transform(problem.X.take(training)))
    distances, found = search.kneighbors(preparation.transform(asked.row))
    answers = model.answers(asked.row)
    return {"positions": training[found[0]], "distances": distances[0], "answers": answers, "resampled": resampled}
