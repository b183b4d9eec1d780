"""Which of the analyst's own columns the model leans on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import PLOTTED, WHY, ModelView
from workbench.core.analyses.evaluate.curves import button_for, quick_folds
from workbench.core.analyses.evaluate.dependence import PartialDependence
from workbench.core.analyses.evaluate.probing import (
    batches,
    folds_by_use,
    learners,
    mixed,
    reporting,
    some_of,
    telling_columns,
    unseen_basis,
    without,
)
from workbench.core.analyses.subject import Subject
from workbench.core.calls import build
from workbench.core.errors import Refusal
from workbench.core.evaluation.scoring.metrics import score
from workbench.core.evaluation.trained import Trained
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.figures.shapes import Part, bars
from workbench.core.frames import names_of
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, number, quoted

if TYPE_CHECKING:
    from workbench.core.models.learner import Learner, Predictor

METHODS = {
    "permutation": "Shuffling (permutation)",
    "drop": "Refitting (drop-column)",
    "impurity": "Trees' own (impurity)",
    "coefficient": "Coefficients",
}
ANSWERS, CELLS, MOST_COLUMNS, DRAWN = 24_000, 8_000_000, 50, 20
CLASS_ROWS, REFITTED_ROWS, THOROUGH = 20, 20_000, 10
SMALL_ROWS, SMALL_FOLDS = 1000, 5


class Importance(ModelView):
    """How much each column matters to the model. Columns that say the same thing share their importance, or hide each
    other's."""

    kind = "importance"
    label = "Column importance"
    group = WHY
    in_report = True
    method: Literal["permutation", "drop", "impurity", "coefficient"] = option(
        "permutation", "Measure by", offer=METHODS
    )
    thorough: bool = option(
        False,
        "Thorough",
        "Use every fold, and ten times the rows and columns. It takes longer.",
        when={"method": ("permutation", "drop")},
    )

    def compute(self, subject: Subject) -> Finding:
        trained, button = subject.trained, ""
        if self.method == "drop":
            button = button_for(trained, trained.run.standing(), "Refit without each column")
        key = (self.kind, trained.run.chosen, self.method, self.thorough)
        found = subject.costly(key, lambda: self._measure(subject), button)
        table = found["table"].sort_values("Importance", ascending=False, kind="stable", ignore_index=True)
        useful = table["Column"][table["Importance"] > 1e-12]
        summary = f"It leans most on {quoted(useful[:3])}." if len(useful) else "No column matters to this model."
        tables = {"Importance": table} | ({"Coefficients": found["weights"]} if "weights" in found else {})
        chart = (table[:DRAWN], found["measure"], names_of(trained.problem.X[table["Column"][:DRAWN]], *PLOTTED))
        drawn = f" The {DRAWN} highest are drawn." if len(table) > DRAWN else ""
        return Finding(summary, found["basis"] + drawn, chart, tables)

    def _measure(self, subject: Subject) -> Bundle:
        trained, scale = subject.trained, THOROUGH if self.thorough else 1
        if self.method in ("impurity", "coefficient"):
            return self._from_inside(trained)
        names = list(trained.plan.columns)
        if len(names) > MOST_COLUMNS * scale:
            names = telling_columns(subject)[: MOST_COLUMNS * scale]
        found = (_shuffled if self.method == "permutation" else _dropped)(trained, names, scale)
        if len(names) < len(trained.plan.columns):
            found["basis"] += f" Only the {len(names)} columns that go most with its predictions were tried."
        return found

    def _from_inside(self, trained: Trained) -> Bundle:
        from workbench.core.models.learner import plain

        fold, wanted = folds_by_use(trained)[0], "coef_" if self.method == "coefficient" else "feature_importances_"
        members = list(learners(trained.fold_model(fold)))
        able = [(weight, member) for weight, member in members if hasattr(plain(member.model_), wanted)]
        if not able:
            lacks = "coefficients" if self.method == "coefficient" else "trees"
            instead = Action(text="Measure by shuffling", change=self.but(method="permutation"))
            raise Refusal(f"{trained.run.chosen} has no {lacks}. Shuffling works for every model.", instead)
        basis = f"From the model as it was fitted for fold {fold + 1}."
        if self.method == "coefficient":
            rows = trained.problem.X.take(some_of(trained.problem.splits[fold][1], 2000))
            part = " Only its main linear part is counted." if len(members) > 1 else ""
            return _coefficients(trained, max(able, key=lambda pair: pair[0])[1], rows) | {"basis": basis + part}
        shares = sum(w * _credit(member, trained) @ plain(member.model_).feature_importances_ for w, member in able)
        table = pd.DataFrame({"Column": trained.plan.columns, "Importance": shares / (np.sum(shares) or 1)})
        basis += " Only its trees are counted." if len(able) < len(members) else ""
        basis += " It rests on training rows, and favours columns with many values."
        return {"table": table, "measure": "Share of what the trees' questions gained", "basis": basis}

    def draw(self, chart: tuple[pd.DataFrame, str, list[str]], canvas: Canvas) -> None:
        table, measure, plotted = chart

        def part(row: int, _: int) -> Part:
            name, spread = table["Column"][row], f" ± {number(table['Spread'][row], 2)}" if "Spread" in table else ""
            lead = Lead(change=PartialDependence(column=name)) if name in plotted else None
            return f"{name}: {number(table['Importance'][row])}{spread}", lead

        labels, values = table["Column"].tolist(), table["Importance"].round(12)
        decimals = max(0, 3 - int(np.ceil(np.log10(values.abs().max() if values.any() else 1))))
        bars(canvas, canvas.axes(measure), labels, values, part, write=lambda value: f"{value:z,.{decimals}f}")


def _losses(names: list[str], losses: np.ndarray, metric: str, how: str) -> Bundle:
    """`losses` has a row for each column, and a column for each try."""
    tries = pd.DataFrame(losses)
    if not tries.count().any():
        raise Refusal(f"{metric} cannot be computed on so few validation rows. Rank the models by another metric.")
    table = pd.DataFrame({"Column": names, "Importance": tries.mean(axis=1), "Spread": tries.std(axis=1, ddof=0)})
    return {"table": table, "measure": f"How much worse {metric} is {how}"}


def _shuffled(trained: Trained, names: list[str], scale: int) -> Bundle:
    problem, plan = trained.problem, trained.plan
    # One fold of a small table has too few rows to judge by, and its other folds are quick to fit.
    small = len(problem.unsealed) <= SMALL_ROWS and len(plan.columns) <= MOST_COLUMNS
    folds = folds_by_use(trained)[: None if scale > 1 else SMALL_FOLDS if small else 1]

    def fit(fold: int) -> Predictor:
        training = problem.splits[fold][0]
        return build(trained.recipe(fold=fold)).fit(problem.X.take(training), problem.y[training])

    models = [trained.fold_model(folds[0]), *reporting("Fitting the model", fit, folds[1:])]
    answers = min(ANSWERS, CELLS // len(plan.columns)) * scale // len(names) // len(folds)
    used, topped, losses = 0, False, []
    for fold, model in zip(folds, models, strict=True):
        validation = problem.splits[fold][1]
        rows = drawn = some_of(validation, min(max(answers // 3, 300), 2000 * scale))
        for code in range(len(plan.classes)):  # A score says little of a class that the sample hardly has.
            if (problem.y[drawn] == code).sum() < CLASS_ROWS and len(plan.classes) * CLASS_ROWS <= len(drawn):
                rows = np.union1d(rows, some_of(validation[problem.y[validation] == code], CLASS_ROWS))
        used, topped = used + len(rows), topped or len(rows) > len(drawn)
        losses.append(_shuffle_losses(trained, model, rows, names, min(max(answers // len(rows), 1), 10)))
    basis = unseen_basis(trained, used, folds) + (" Rare classes were topped up." if topped else "")
    return _losses(names, np.hstack(losses), plan.ranked_by.label, "with the column shuffled") | {"basis": basis}


def _shuffle_losses(trained: Trained, model: Predictor, rows: np.ndarray, names: list[str], repeats: int) -> np.ndarray:
    plan, rng = trained.plan, np.random.default_rng(0)
    X, y, own = trained.problem.X.take(rows), trained.problem.y[rows], np.tile(np.arange(len(rows)), repeats)
    shuffled = np.concatenate([rng.permutation(len(rows)) for _ in range(repeats)])

    def scored(some: np.ndarray) -> list[float]:
        made = mixed(X, lambda name: np.concatenate([shuffled if names[at] == name else own for at in some]))
        tries = np.split(model.answers(made), len(some) * repeats)
        return [score(plan.metric, y, answers, plan.positive) for answers in tries]

    worse = np.concatenate(reporting("Shuffling columns", scored, batches(len(names), len(own), X.shape[1])))
    return plan.ranked_by.sign * (score(plan.metric, y, model.answers(X), plan.positive) - worse).reshape(-1, repeats)


def _dropped(trained: Trained, names: list[str], scale: int) -> Bundle:
    problem, plan, most = trained.problem, trained.plan, REFITTED_ROWS * scale
    folds = folds_by_use(trained) if scale > 1 else quick_folds(trained)
    sides = {fold: [some_of(side, most) for side in problem.splits[fold]] for fold in folds}

    def refit(task: tuple[list[str], int]) -> float:
        dropped, (training, validation) = task[0], sides[task[1]]
        X, rows = (without(trained, problem.X.take(side), dropped) for side in (training, validation))
        model = build(trained.recipe(fold=task[1])).fit(X, problem.y[training])
        return score(plan.metric, problem.y[validation], model.answers(rows), plan.positive)

    tasks = [(dropped, fold) for dropped in ([], *([name] for name in names)) for fold in folds]
    scores = np.reshape(reporting("Refitting without each column", refit, tasks), (-1, len(folds)))
    found = _losses(names, plan.ranked_by.sign * (scores[0] - scores[1:]), plan.ranked_by.label, "without the column")
    means = pd.DataFrame(scores).mean(axis=1).to_numpy()
    found["table"]["Score without it"], found["table"]["Score with all"] = means[1:], means[0]
    basis = unseen_basis(trained, sum(len(validation) for _, validation in sides.values()), folds)
    sampled = len(problem.splits[folds[0]][0]) > most
    return found | {"basis": basis + (f" Each fit had a random {count(most, 'training row')}." if sampled else "")}


def _credit(member: Learner, trained: Trained) -> np.ndarray:
    """For each original column, its share in each prepared one."""
    place = {name: at for at, name in enumerate(trained.plan.columns)}
    credit = np.zeros((len(place), max(len(member.preparation_.origins_), 1)))
    for made, origins in enumerate(member.preparation_.origins_):
        known = [place[name] for name in origins if name in place]
        credit[known, made] = 1 / max(len(known), 1)
    return credit


def _coefficients(trained: Trained, member: Learner, rows: pd.DataFrame) -> Bundle:
    """A column counts by how much its terms vary from row to row, which does not depend on its units."""
    from workbench.core.models.learner import model_answers, plain

    plan, matrix, names = trained.plan, member.preparation_.transform(rows), member.preparation_.names_
    weights = np.atleast_2d(plain(member.model_).coef_).astype(float)
    title = "Coefficient"
    if len(weights) == 1:  # A wrapper may have rescaled the target, or swapped the classes.
        answers, sums = model_answers(member.model_, matrix, len(plan.classes)), matrix @ weights[0]
        if plan.classes:
            code = 1 if plan.positive is None else plan.positive
            weights *= -1 if _slope(sums, answers[:, code])[0] < 0 else 1
            title = f"Coefficient for “{plan.classes[code]}”"
        else:
            slope, straight = _slope(sums, answers)
            weights, title = (weights * slope, title) if straight else (weights, "Coefficient, on the model's scale")
    codes = getattr(member.model_, "classes_", ())
    titles = [title] if len(weights) == 1 else [f"For “{plan.classes[code]}”" for code in codes]
    terms = pd.DataFrame({"Term": names})
    if len(titles) == len(weights):
        terms[titles] = weights.T[: len(names)]
    if len(weights) == 1:
        numbers = set(names_of(rows, "number"))
        slopes = (
            _slope(rows[n].to_numpy(float), matrix[:, at]) if n in numbers else (1, 0) for at, n in enumerate(names)
        )
        units = np.array([slope if straight else np.nan for slope, straight in slopes])
        terms["For one unit of the column"] = weights[0, : len(names)] * units
    credit = _credit(member, trained)
    sizes = [(matrix[:, share > 0] @ (weights * share)[:, share > 0].T).std(axis=0).mean() for share in credit]
    table = pd.DataFrame({"Column": plan.columns, "Importance": sizes})
    return {"table": table, "weights": terms, "measure": "Typical size of the column's terms"}


def _slope(x: np.ndarray, y: np.ndarray) -> tuple[float, bool]:
    """The slope of y on x, and whether the points lie on that line."""
    known = np.isfinite(x)
    if not known.any() or not np.ptp(x[known]):
        return 1.0, False
    x, y = x[known] - x[known].mean(), y[known] - y[known].mean()
    slope = float(x @ y / (x @ x))
    return slope, bool(np.abs(y - slope * x).max() <= 1e-5 * np.abs(y).max())
