"""Curves that need the model fitted again and again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pydantic import ValidationError

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import GOOD, ModelView, model_for
from workbench.core.analyses.evaluate.drawing import along, legend
from workbench.core.analyses.evaluate.probing import folds_by_use, reporting, some_of, unseen_basis
from workbench.core.analyses.subject import Subject
from workbench.core.calls import Call, build
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run, Standing
from workbench.core.evaluation.scoring.metrics import score
from workbench.core.evaluation.trained import Trained
from workbench.core.evaluation.tuning import sampling
from workbench.core.evaluation.tuning.search import Knob, configured, has_settings, knobs, tunable
from workbench.core.figures.canvas import Canvas
from workbench.core.lazy import np, pd
from workbench.core.models.base import Model, Span
from workbench.core.scope import Scope
from workbench.core.spec import Values, find, option
from workbench.core.store import Bundle
from workbench.core.words import count, number

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)
ALL_FOLDS_UP_TO, SCORED_ROWS, TUNED_ROWS, UNASKED_ROWS, UNASKED_SECONDS = 50_000, 20_000, 50_000, 20_000, 10
SETTINGS = 7
SIDES = ("Validation", "Training")
Trial = Callable[[int, int], tuple[Call, np.ndarray]]  # From a point and a fold, to a recipe and its training rows.


def quick_folds(trained: Trained) -> list[int]:
    """Every fold of a small table. A large one's scores vary so little that fewer do."""
    return folds_by_use(trained)[: max(1, ALL_FOLDS_UP_TO // len(trained.problem.unsealed))]


def button_for(trained: Trained, standing: Standing, text: str) -> str:
    return text if trained.plan.rows_used > UNASKED_ROWS or standing.seconds > UNASKED_SECONDS else ""


def _most_rows(trained: Trained, standing: Standing) -> int:
    """On a large table a model is compared on a sample of the training rows. More would change nothing."""
    single = [model for model in find(standing.model, Model) if not hasattr(model, "members")]
    return max(model.most_rows(trained.plan.setting) or trained.plan.rows_used for model in single)


def _refitted(trained: Trained, message: str, points: int, trial: Trial) -> Bundle:
    """The training rows, and the score on each side, for each point and fold. A fit that fails leaves a gap."""
    problem, plan, folds = trained.problem, trained.plan, quick_folds(trained)
    failures: list[Exception] = []

    def fit(task: tuple[int, int]) -> tuple[float, ...]:
        recipe, rows = trial(*task)
        sides = (some_of(side, SCORED_ROWS) for side in (problem.splits[task[1]][1], rows))
        try:
            model = build(recipe).fit(problem.X.take(rows), problem.y[rows])
            answered = [(problem.y[side], model.answers(problem.X.take(side))) for side in sides]
        except MemoryError:
            raise
        except Exception as error:  # Each library has errors of its own for too few rows, or an unfit setting.
            failures.append(error)
            return len(rows), np.nan, np.nan
        return len(rows), *(score(plan.metric, *pair, plan.positive) for pair in answered)

    results = np.array(reporting(message, fit, [(point, fold) for point in range(points) for fold in folds]))
    if np.isnan(results[:, 1]).all():
        raise Refusal(f"The model could not be scored. {failures[0] if failures else 'There are too few rows.'}")
    scored = sum(min(len(problem.splits[fold][1]), SCORED_ROWS) for fold in folds)
    return {"results": results.reshape(points, len(folds), 3), "basis": unseen_basis(trained, scored, folds)}


def _table(name: str, values: Sequence[Any] | np.ndarray, results: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame({name: values})
    for place, side in enumerate(SIDES, start=1):
        by_fold = pd.DataFrame(results[:, :, place])
        table[side], table[f"{side} spread"] = by_fold.mean(axis=1), by_fold.std(axis=1, ddof=0)
    return table


def _draw(table: pd.DataFrame, metric: str, canvas: Canvas) -> Any:
    axes, entries = canvas.axes(y=metric, grid="both"), []
    x = along(axes, table.iloc[:, 0])
    for side in SIDES:
        (line,) = axes.plot(x, table[side], marker="o")
        low, high = table[side] - table[f"{side} spread"], table[side] + table[f"{side} spread"]
        axes.fill_between(x, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
        entries.append((line, f"On {side.lower()} rows"))
    legend(axes, entries)
    return axes


def growing_order(positions: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """A random order whose every beginning holds the classes in proportion, however the file is sorted."""
    shuffled = np.random.default_rng(seed).permutation(positions)
    if y.dtype.kind == "f":
        return shuffled
    codes = y[shuffled]
    turn = pd.Series(codes).groupby(codes).cumcount().to_numpy() / np.bincount(codes)[codes]
    return shuffled[np.argsort(turn, kind="stable")]


class LearningCurve(ModelView):
    """The score as the model is given more rows. It shows whether more data would help."""

    kind = "learning_curve"
    label = "Learning curve"
    group = GOOD

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        problem, metric, standing = trained.problem, trained.plan.ranked_by, trained.run.standing()
        most = _most_rows(trained, standing)

        def trial(point: int, fold: int) -> tuple[Call, np.ndarray]:
            order = growing_order(problem.splits[fold][0], problem.y, trained.plan.setting.seed)[:most]
            return trained.recipe(fold=fold), np.sort(order[: max(round(len(order) * SHARES[point]), 4)])

        found = subject.costly(
            (self.kind, standing.name),
            lambda: _refitted(trained, self.label, len(SHARES), trial),
            button_for(trained, standing, "Draw the learning curve"),
        )
        results = found["results"]
        table = _table("Training rows", results[:, :, 0].mean(axis=1).round().astype(int), results)
        summary = _advice(table, results[-1, :, 1] - results[SHARES.index(0.5), :, 1], metric.label, metric.sign)
        capped = f" It ends at the {most:,} rows on which this model is compared." * (most < trained.plan.setting.rows)
        return Finding(summary, found["basis"] + capped, (table, metric.label), {"Scores": table})

    def draw(self, chart: tuple[pd.DataFrame, str], canvas: Canvas) -> None:
        _draw(*chart, canvas)


def _advice(table: pd.DataFrame, changes: np.ndarray, metric: str, sign: int) -> str:
    """Judged by what the last doubling of the rows gained, fold by fold."""
    half, whole = table.iloc[SHARES.index(0.5)], table.iloc[-1]
    gains = sign * changes[np.isfinite(changes)]
    if not len(gains):
        return "There are too few rows to draw the whole curve, so more would very likely help."
    moved = f"from {number(half['Validation'], 3)} to {number(whole['Validation'], 3)}"
    doubling = f"Doubling the training rows to {int(whole['Training rows']):,} took {metric} {moved}"
    noise = 2 * gains.std(ddof=1) / np.sqrt(len(gains)) if len(gains) > 1 else 0
    slight = 0.005 if sign > 0 else 0.01 * abs(whole["Validation"])
    if gains.mean() <= slight:
        return f"More rows would help little. {doubling}. Better columns, or another model, may do more."
    if gains.mean() <= noise:
        return f"More rows may help. {doubling}, but the folds disagree about it."
    return f"More rows would probably help. {doubling}."


def _knobs_of(run: Run, name: str) -> tuple[Standing, dict[str, Knob]]:
    standing = model_for(run, name, partial(has_settings, run))
    return standing, knobs(standing.model, run.plan.setting)


def _settings(values: Values, scope: Scope) -> dict[str, str]:
    found = _knobs_of(scope.run, values["of"])[1] if scope.run and tunable(values, scope) else {}
    return {path: knob.label for path, knob in found.items()}


class ValidationCurve(ModelView):
    """The score as one setting changes. Where the training score runs away from the other, the model is memorising."""

    kind = "validation_curve"
    label = "Validation curve"
    group = GOOD
    of: str = option("", "Model to vary", offer=tunable, blank="This one, if it has settings")
    setting: str = option("", "Setting", offer=_settings, blank="The main one")
    values: tuple[float, ...] = option((), "Values", "Numbers, with commas between.", blank="Automatic")

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(tunable({}, scope))

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        (standing, settings), metric = _knobs_of(trained.run, self.of), trained.plan.ranked_by
        name = self.setting if self.setting in settings else next(iter(settings))
        knob, values = settings[name], list(settings[name].ready)
        if numeric := isinstance(knob.ready, Span):
            spread = (sampling.along(Span(*values), share, knob.whole) for share in np.linspace(0, 1, SETTINGS))
            values = sorted({round(value) if knob.whole else float(value) for value in self.values or spread})
        try:
            variants = [configured(standing.model, trained.plan.setting, {name: value}) for value in values]
        except ValidationError as error:
            raise Refusal(f"{knob.label}: {error.errors()[0]['msg'].replace('Input', 'each value')}.") from None

        most = min(TUNED_ROWS, _most_rows(trained, standing))

        def trial(point: int, fold: int) -> tuple[Call, np.ndarray]:
            rows = some_of(trained.problem.splits[fold][0], most)
            return variants[point].recipe(trained.plan.setting, fold), rows

        found = subject.costly(
            (self.kind, standing.name, name, values),
            lambda: _refitted(trained, self.label, len(values), trial),
            button_for(trained, standing, "Draw the validation curve"),
        )
        shown = values if numeric else [knob.words(value) for value in values]
        table = _table(knob.label, shown, found["results"])
        best = table.loc[(table["Validation"] * metric.sign).idxmax()]
        at = number(best.iloc[0]) if numeric else f"“{best.iloc[0]}”"
        summary = (
            f"{standing.name} does best with “{knob.label}” at {at}: {metric.label} {number(best['Validation'])}. "
            "The best of several tries is a little optimistic."
        )
        sampled = most < trained.plan.setting.rows
        basis = found["basis"] + (f" Each fit had a random {count(most, 'training row')}." if sampled else "")
        return Finding(summary, basis, (table, metric.label), {"Scores": table})

    def draw(self, chart: tuple[pd.DataFrame, str], canvas: Canvas) -> None:
        axes, values = _draw(*chart, canvas), chart[0].iloc[:, 0]
        if values.dtype.kind in "if" and 0 < 20 * values.min() <= values.max():
            axes.set_xscale("log")
