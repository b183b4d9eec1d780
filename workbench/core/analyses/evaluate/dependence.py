"""How the prediction follows one column, or two."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.asking import written
from workbench.core.analyses.evaluate.base import (
    PLOTTED,
    WHY,
    ModelView,
    capital,
    class_option,
    code_of,
    inputs,
    output_name,
    outputs,
)
from workbench.core.analyses.evaluate.drawing import along, dot_places, is_measured, legend, places
from workbench.core.analyses.evaluate.probing import (
    batches,
    folds_by_use,
    grid_of,
    plotted_columns,
    reporting,
    some_of,
    unseen_basis,
    varied,
    without,
)
from workbench.core.analyses.subject import Subject
from workbench.core.calls import build
from workbench.core.evaluation.run import Plan
from workbench.core.evaluation.scoring.metrics import score
from workbench.core.evaluation.trained import called
from workbench.core.figures.canvas import Canvas
from workbench.core.lazy import np, pd
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, number, quoted, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROWS, LINES, POINTS = 300, 60, 30
FITTED_ROWS, DOTS, CURVE_POINTS, MAP_POINTS, NAMED_CLASSES = 10_000, 1500, 200, 90, 10


class PartialDependence(ModelView):
    """The prediction as one column changes and all others stay. The bold line is the mean, and each thin one is a
    row (ICE)."""

    kind = "partial_dependence"
    label = "Partial dependence"
    group = WHY
    column: str = option("", "Column", offer=inputs(*PLOTTED), blank="The most telling")
    about_class: str = class_option()
    lines: bool = option(True, "A line for each row (ICE)")
    centred: bool = option(False, "Start every line at zero")

    def compute(self, subject: Subject) -> Finding:
        trained, (name,) = subject.trained, plotted_columns(subject, self.column)
        X, fold, code = trained.problem.X, folds_by_use(trained)[0], code_of(trained.plan, self.about_class)
        rows, grid = X.take(some_of(trained.problem.splits[fold][1], ROWS)), grid_of(X[name], POINTS)

        def vary() -> Bundle:
            model, parts = trained.fold_model(fold), batches(len(grid), len(rows), X.shape[1])
            found = reporting(self.label, lambda part: model.answers(varied(rows, {name: grid.take(part)})), parts)
            return {"answers": outputs(np.concatenate(found)).reshape(len(grid), len(rows), -1)}

        answers = subject.costly((self.kind, trained.run.chosen, name), vary)["answers"][:, :, code]
        mean, output = answers.mean(axis=1), output_name(trained.plan, code)
        low, high = (f"{number(mean[at], 3)} at {written(grid.iloc[at])}" for at in (mean.argmin(), mean.argmax()))
        summary = f"As “{name}” changes, the mean {output} runs from {low} to {high}."
        if np.allclose(mean, mean[0], rtol=1e-9, atol=0):
            summary = f"Changing “{name}” does not move the mean {output}."
        table = pd.DataFrame({"Value": grid, "Mean prediction": mean})
        chart = (grid, answers - answers[0] if self.centred else answers, rows[name], output)
        return Finding(summary, unseen_basis(trained, len(rows), [fold]), chart, {"Curve": table})

    def draw(self, chart: tuple[pd.Series, np.ndarray, pd.Series, str], canvas: Canvas) -> None:
        grid, answers, own, output = chart
        axes = canvas.axes(y=shorten(f"Change in the {output}" if self.centred else capital(output), 50), grid="y")
        x, colour = along(axes, grid), canvas.colours.nth(0)
        if self.lines:
            axes.plot(x, answers[:, some_of(np.arange(len(own)), LINES)], color=colour, linewidth=0.6, alpha=0.3)
        marker = "o" if len(grid) < POINTS / 2 else ""
        axes.plot(x, answers.mean(axis=1), color=canvas.colours.nth(4), linewidth=3, marker=marker)
        if is_measured(grid):
            at = places(own, grid)
            at, rug = at[(at >= x[0]) & (at <= x[-1])], axes.get_xaxis_transform()
            axes.plot(at, np.full(len(at), 0.012), "|", color=canvas.colours.faint, transform=rug)


@dataclass(frozen=True)
class Regions:
    plan: Plan
    grids: list[pd.Series]
    answers: np.ndarray  # For every pair of values; the first column changes fastest.
    rows: pd.DataFrame
    truth: np.ndarray


class DecisionRegions(ModelView):
    """What this kind of model makes of one or two columns alone: its fitted curve, or its regions. The dots are rows
    that it did not train on."""

    kind = "decision_regions"
    label = "Regions and curve"
    group = WHY
    x: str = option("", "Across", offer=inputs(*PLOTTED), blank="The most telling")
    y: str = option("", "Up", offer=inputs(*PLOTTED), when={"curve": False}, blank="The next most telling")
    curve: bool = option(False, "One column: the fitted curve")

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        problem, plan, fold = trained.problem, trained.plan, folds_by_use(trained)[0]
        names = plotted_columns(subject, *([self.x] if self.curve else [self.x, self.y]))
        training, validation = some_of(problem.splits[fold][0], FITTED_ROWS), some_of(problem.splits[fold][1], DOTS)
        grids = [grid_of(problem.X[name], MAP_POINTS if names[1:] else CURVE_POINTS, tail=0.001) for name in names]
        others = [name for name in plan.columns if name not in names]

        def fit() -> Bundle:
            X, rows = (without(trained, problem.X.take(side), others) for side in (training, validation))
            model = reporting(self.label, lambda y: build(trained.recipe(fold=fold)).fit(X, y), [problem.y[training]])[
                0
            ]
            mesh = np.meshgrid(*(np.arange(len(grid)) for grid in grids))
            changes = {name: grid.take(at.ravel()) for name, grid, at in zip(names, grids, mesh, strict=True)}
            found = score(plan.metric, problem.y[validation], model.answers(rows), plan.positive)
            return {"answers": model.answers(varied(X[:1], changes)), "score": np.array(found)}

        found = subject.costly((self.kind, trained.run.chosen, names), fit)
        scored = number(float(found["score"])) or "not defined"
        summary = f"Fitted on {quoted(names)} alone, its {plan.ranked_by.label} is {scored}."
        basis = f"{unseen_basis(trained, len(validation), [fold])} It was fitted on {count(len(training), 'row')}."
        chart = Regions(plan, grids, found["answers"], problem.X[names].take(validation), problem.y[validation])
        table = pd.MultiIndex.from_product(grids[::-1], names=["Up", "Across"][-len(grids) :]).to_frame(index=False)
        predicted = called(found["answers"], None, None)
        table["Prediction"] = np.array(plan.classes)[predicted] if plan.classes else predicted
        return Finding(summary, basis, chart, {"Predictions": table})

    def draw(self, chart: Regions, canvas: Canvas) -> None:
        axes, rng = canvas.axes(), np.random.default_rng(0)
        lines = [along(axes, grid, direction) for grid, direction in zip(chart.grids, "xy", strict=False)]
        dots = [dot_places(chart.rows[str(grid.name)], grid, rng) for grid in chart.grids]
        y = _map(chart, canvas, axes, lines, dots) if lines[1:] else _curve(chart, canvas, axes, lines[0], dots[0])
        canvas.points(axes, dots[0], y, chart.rows.index.to_numpy())


def _curve(chart: Regions, canvas: Canvas, axes: Axes, line: np.ndarray, x: np.ndarray) -> np.ndarray:
    plan, colours = chart.plan, canvas.colours
    style: dict[str, Any] = {"linewidth": 2.5} if is_measured(chart.grids[0]) else {"linestyle": "", "marker": "D"}
    if not plan.classes:
        axes.scatter(x, chart.truth, 14, colours.nth(0), alpha=0.55, linewidths=0)
        axes.plot(line, chart.answers, color=colours.nth(4), **style)
        axes.set_ylabel(shorten(plan.target, 40))
        return chart.truth
    y = -0.04 - 0.12 * (chart.truth + 0.5) / len(plan.classes)  # Each class has a line of dots below the curves.
    axes.scatter(x, y, 12, [colours.nth(code) for code in chart.truth], alpha=0.6, linewidths=0)
    named = list(enumerate(plan.classes[:NAMED_CLASSES]))
    legend(axes, [(axes.plot(line, chart.answers[:, c], color=colours.nth(c), **style)[0], name) for c, name in named])
    axes.set(ylabel="Probability", yticks=np.linspace(0, 1, 6))
    return y


def _map(chart: Regions, canvas: Canvas, axes: Axes, lines: list[np.ndarray], dots: list[np.ndarray]) -> np.ndarray:
    from matplotlib.colors import to_rgba_array

    plan, shape = chart.plan, (len(lines[1]), len(lines[0]))
    edges = [_edges(line) for line in lines]
    style: dict[str, Any] = {"s": 30 if len(chart.truth) < 200 else 14, "linewidths": 0.5}
    if plan.classes:
        shades = to_rgba_array([canvas.colours.nth(code) for code in range(len(plan.classes))])
        painted = shades[chart.answers.argmax(axis=1)]
        painted[:, 3] = 0.08 + 0.3 * chart.answers.max(axis=1) ** 2
        axes.pcolormesh(*edges, painted.reshape(*shape, 4), rasterized=True)
        axes.scatter(dots[0], dots[1], c=shades[chart.truth], edgecolors=canvas.colours.paper, **style)
        canvas.legend(plan.classes[:NAMED_CLASSES], list(shades[:NAMED_CLASSES]), plan.target)
    else:
        low, high = np.quantile(np.append(chart.truth, chart.answers), (0.005, 0.995))
        mesh = axes.pcolormesh(*edges, chart.answers.reshape(shape), vmin=low, vmax=high, rasterized=True)
        axes.scatter(dots[0], dots[1], c=chart.truth, vmin=low, vmax=high, edgecolors=canvas.colours.ink, **style)
        canvas.figure.colorbar(mesh, ax=axes, label=shorten(plan.target, 40)).ax.set_navigate(False)
    axes.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    return dots[1]


def _edges(centres: np.ndarray) -> np.ndarray:
    half = np.diff(centres) / 2 if len(centres) > 1 else np.array([0.5])
    return np.array([centres[0] - half[0], *(centres[:-1] + half), centres[-1] + half[-1]])
