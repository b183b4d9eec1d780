"""Asking a fitted model about rows: real ones that it has not seen, and ones made from them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.core import progress
from workbench.core.analyses.evaluate.base import PLOTTED, outputs
from workbench.core.analyses.subject import Subject
from workbench.core.differences import measures
from workbench.core.errors import Refusal
from workbench.core.evaluation.trained import Trained
from workbench.core.frames import sample, sampled_places, type_of
from workbench.core.lazy import np, pd
from workbench.core.models.base import Model
from workbench.core.parallel import each
from workbench.core.spec import find
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.models.learner import Learner, Predictor

T = TypeVar("T")
R = TypeVar("R")
MOST_LEVELS, BATCH_ROWS, BATCH_CELLS = 12, 10_000, 4_000_000


def some_of(positions: np.ndarray, most: int, seed: int = 0) -> np.ndarray:
    return positions if len(positions) <= most else np.sort(positions[sampled_places(len(positions), most, seed)])


def folds_by_use(trained: Trained) -> list[int]:
    """The folds, starting with the one that explanations use."""
    return sorted(range(len(trained.problem.splits)), key=lambda fold: abs(fold - trained.problem.explained))


def fitted(trained: Trained, fold: int | None, name: str | None = None) -> Predictor:
    return trained.final_model(name) if fold is None else trained.fold_model(fold, name)


def unseen_basis(trained: Trained, used: int, folds: Sequence[int]) -> str:
    total = sum(len(trained.problem.splits[fold][1]) for fold in folds)
    rows = count(total, "validation row")
    rows = f"the {rows}" if used == total else f"a random {used:,} of the {rows}"
    if len(folds) > 1:
        return f"From {rows} of {len(folds)} folds, each put to a model that did not train on it."
    return f"From {rows} of fold {folds[0] + 1}, put to the model that did not train on them."


def reporting(message: str, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Work through the items on all cores, with progress."""
    results: list[R] = []
    progress.report(message, 0, len(items))
    for result in each(work, items):
        results.append(result)
        progress.report(message, len(results), len(items))
    return results


def batches(items: int, rows_each: int, columns: int) -> list[np.ndarray]:
    """The items in groups whose rows a model can answer in one call: a call costs much more than a row."""
    size = max(1, min(BATCH_ROWS, BATCH_CELLS // columns) // max(rows_each, 1))
    return np.array_split(np.arange(items), -(-items // size))


def mixed(X: pd.DataFrame, positions: Callable[[str], np.ndarray]) -> pd.DataFrame:
    """Made-up rows, in which each column is taken from rows of its own."""
    return pd.DataFrame({name: column.array.take(positions(str(name))) for name, column in X.items()}, copy=False)


def varied(rows: pd.DataFrame, changes: Mapping[str, pd.Series]) -> pd.DataFrame:
    """All the rows with the first value of each change, then all with the second, and so on."""
    steps = len(next(iter(changes.values())))
    made = rows.take(np.tile(np.arange(len(rows)), steps)).reset_index(drop=True)
    for name, values in changes.items():
        made[name] = values.array.take(np.repeat(np.arange(steps), len(rows)))
    return made


def like(column: pd.Series, values: Iterable[Any]) -> pd.Series:
    """Values in a column's own type. None is a gap."""
    made, dtype = pd.Series([None if pd.isna(v) else v for v in values], name=column.name, dtype=object), column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        unseen = pd.Index(made.dropna().unique()).difference(dtype.categories)
        return made.astype(pd.CategoricalDtype(dtype.categories.append(unseen)) if len(unseen) else dtype)
    if type_of(column) == "number":
        numbers = made.astype(float)
        whole = dtype.kind == "i" and ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
        return numbers.astype("int64") if whole else numbers
    return made.astype("boolean" if dtype.kind == "b" else dtype)


def grid_of(column: pd.Series, points: int, tail: float = 0.05) -> pd.Series:
    """Values to try: evenly over a column's range without its tails, or its commonest ones."""
    column = sample(column.to_frame(), 50_000).iloc[:, 0]
    if type_of(column) not in ("number", "date"):
        tally = column.value_counts()
        values: Any = sorted(tally[tally > 0].index[:MOST_LEVELS])
    else:
        values = np.unique(known := measures(column))
        if len(values) > points:
            low, high = np.quantile(known, (tail, 1 - tail))
            values = np.linspace(low, high, points) if low < high else np.linspace(values[0], values[-1], points)
            values = np.unique(values.round()) if (known % 1 == 0).all() else values
        if type_of(column) == "date":
            values = pd.to_datetime(values, unit="s")
    if not len(values):
        raise Refusal(f"“{column.name}” has no values. Choose another column.")
    return like(column, values)


def by_association(X: pd.DataFrame, positions: np.ndarray, values: np.ndarray) -> list[str]:
    """The columns, by how much of the values' variance each accounts for alone. It is rough, and asks no model."""
    chosen = some_of(np.arange(len(positions)), max(500, min(5000, 1_000_000 // X.shape[1])))
    centred = outputs(values[chosen].astype(float))[:, :10]
    centred, strength = centred - centred.mean(axis=0), {}
    for name, column in X.take(positions[chosen]).items():
        codes = pd.factorize(column, sort=column.dtype.kind in "iufM")[0] + 1
        if column.dtype.kind in "iufM" and codes.max() > 8:
            codes = np.where(codes > 0, codes * 8 // (codes.max() + 1) + 1, 0)
        sizes = np.bincount(codes)
        between = sum((np.bincount(codes, part) ** 2 / np.maximum(sizes, 1)).sum() for part in centred.T)
        strength[str(name)] = between - (np.count_nonzero(sizes) - 1) * centred.var(axis=0).sum()
    return sorted(strength, key=lambda name: -strength[name])


def telling_columns(subject: Subject, name: str | None = None) -> list[str]:
    """The model's columns, those that go most with its answers first."""
    trained = subject.trained

    def rank() -> list[str]:
        said = trained.predictions(name)
        return by_association(trained.problem.X, said.positions, said.answers)

    return subject.remember(("telling", trained.run.standing(name).name), rank)


def plotted_columns(subject: Subject, *named: str, model: str | None = None) -> list[str]:
    """The named columns, with the most telling ones in place of blanks. There may be too few to go round."""
    X = subject.trained.problem.X
    if absent := [name for name in named if name and name not in X.columns]:
        raise Refusal(f"The model does not use “{absent[0]}”. Choose another column.")
    ranked = [] if all(named) else telling_columns(subject, model)
    if len(named) > 1:  # On two axes, columns with few values would pile the dots up.
        ranked = sorted(ranked[:10], key=lambda name: X[name].head(1000).nunique() <= MOST_LEVELS) + ranked[10:]
    spare = (name for name in ranked if name not in named and type_of(X[name]) in PLOTTED and X[name].count())
    chosen = list(dict.fromkeys(filter(None, (name or next(spare, "") for name in named))))
    if not chosen:
        raise Refusal("The model has no column of numbers, dates or categories to draw.")
    return chosen


def without(trained: Trained, X: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """The rows, for a model that must not learn from some columns. Where a step may name them, they are constant."""
    stepped = any(part.steps(trained.plan.setting) for part in find(trained.run.standing().model, Model))
    if not stepped and len(names) < X.shape[1]:
        return X.drop(columns=list(names))
    source = trained.problem.X
    known = {name: int(source[name].notna().to_numpy().argmax()) for name in names}
    blanked = X.copy(deep=False)
    for name, position in known.items():
        blanked[name] = source[name].array.take(np.full(len(X), position))
    return blanked


def learners(model: Predictor, weight: float = 1.0) -> Iterator[tuple[float, Learner]]:
    """The single models that make up this one, each with its share of the answer."""
    from workbench.core.models.learner import Average, Learner

    if isinstance(model, Learner):
        yield weight, model
    elif isinstance(model, Average):
        for member, share in zip(model.members_, model.weights, strict=True):
            yield from learners(member, weight * share)
