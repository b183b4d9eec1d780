"""What a run leaves behind: its stored predictions, and its models fitted again from their recipes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.core import progress
from workbench.core.calls import Call, build
from workbench.core.errors import Refusal
from workbench.core.evaluation.problem import Problem, problem_of
from workbench.core.evaluation.run import Run
from workbench.core.lazy import np, pd
from workbench.core.models.saving import load_model, save_model
from workbench.core.parallel import each
from workbench.core.spec import key_of
from workbench.core.store import Bundle, read_bundle, write_bundle
from workbench.core.versions import versions
from workbench.core.words import count
from workbench.core.workspace import NeedsWork, Workspace

if TYPE_CHECKING:
    from workbench.core.models.learner import Predictor


@dataclass(frozen=True)
class Predictions:
    """One model's answers for rows that it did not train on. Every view of its quality reads these."""

    rows: np.ndarray  # Row numbers in the table.
    positions: np.ndarray  # Positions in the problem's X.
    fold: np.ndarray
    truth: np.ndarray  # Values, or class codes.
    answers: np.ndarray  # Values, or a probability for each class.
    predicted: np.ndarray  # Values, or class codes under the saved threshold.
    basis: str  # Says which rows these are.


def called(answers: np.ndarray, positive: int | None, threshold: float | None) -> np.ndarray:
    if answers.ndim == 1:
        return answers
    if positive is None or threshold is None:
        return (answers[:, 1] > answers[:, 0]).astype(int) if answers.shape[1] == 2 else answers.argmax(axis=1)
    return np.where(answers[:, positive] >= threshold, positive, 1 - positive)


class Trained:
    """Wherever a model's name may be left out, it is the chosen one."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run, self.plan = workspace, run, run.plan

    @cached_property
    def stored(self) -> Bundle:
        path = self.workspace.store.kept(f"{self.run.id}.bundle")
        return self.workspace.remember(path.name, lambda: read_bundle(path))

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The whole table, as the run saw it."""
        return self.workspace.frame(self.run.table)

    @cached_property
    def problem(self) -> Problem:
        key = f"problem {self.run.id}"
        return self.workspace.remember(key, lambda: problem_of(self.frame, self.plan, self.stored["fold"]))

    def recipe(self, name: str | None = None, fold: int | None = None) -> Call:
        return self.run.standing(name).model.recipe(self.plan.setting, fold)

    def predictions(self, name: str | None = None, sealed: bool = False) -> Predictions:
        name, problem = self.run.standing(name).name, self.problem
        if sealed:
            if name not in self.run.revealed:
                raise Refusal(f"The test set is still sealed for {name}. Open it on the Model page.")
            positions, answers = problem.sealed, self.sealed_answers(name)
            basis = f"From the sealed test set, {count(len(positions), 'row')} that took no part in any choice."
        else:
            positions, answers = problem.validated, self.stored[f"answers{self.stored['names'].index(name)}"]
            basis = (
                f"From {count(len(positions), 'validation row')}, each predicted by a model that did not train on it."
            )
        predicted = called(answers, self.plan.positive, self.run.thresholds.get(name))
        rows = problem.X.index.to_numpy()[positions]
        return Predictions(rows, positions, problem.fold[positions], problem.y[positions], answers, predicted, basis)

    def sealed_answers(self, name: str | None = None) -> np.ndarray:
        """Answers for the sealed rows, by the model as it was compared but fitted on all the others. Stored once."""
        path = self.workspace.store.kept(f"{self.run.id}-sealed-{key_of(self.run.standing(name).name)}.bundle")
        if not path.exists():
            recipe = self.run.standing(name).model.recipe(self.plan.setting.but(final_effort=None))
            model = self._fit(recipe, self.problem.unsealed)
            write_bundle({"answers": model.answers(self.problem.X.take(self.problem.sealed))}, path)
        return read_bundle(path)["answers"]

    def fold_model(self, fold: int = 0, name: str | None = None) -> Predictor:
        """The model as it was scored on a fold: it has not seen problem.splits[fold][1]."""
        return self._model(self.recipe(name, fold), fold)

    def final_model(self, name: str | None = None) -> Predictor:
        """The model fitted on every row that has a target, which is the one that scores new rows."""
        if self.plan.rows_sealed and not self._path(self.recipe(name), None).exists():
            self.sealed_answers(name)  # They are on record before this model sees a sealed row.
        return self._model(self.recipe(name), None)

    def adopt(self, model: Predictor, fold: int) -> None:
        """Keep the chosen model as a comparison fitted it, so that explaining it need not fit it again."""
        self.workspace.remember(self._path(self.recipe(None, fold), fold).name, lambda: model)

    def _path(self, recipe: Call, fold: int | None) -> Path:
        """Only final models are saved with a project. A file is not promised to load under other library versions."""
        owner = self.run.id if fold is None else f"fold{fold}-{self.run.id}"
        return self.workspace.store.cached(f"{owner}-{key_of(repr(recipe), versions())}.skops")

    def _model(self, recipe: Call, fold: int | None) -> Predictor:
        path = self._path(recipe, fold)

        def fit_or_load() -> Predictor:
            if path.exists():
                return load_model(path)
            model = self._fit(recipe, np.arange(len(self.problem.y)) if fold is None else self.problem.splits[fold][0])
            save_model(model, path)
            self.workspace.store.trim()
            return model

        return self.workspace.remember(path.name, fit_or_load)

    def _fit(self, recipe: Call, positions: np.ndarray) -> Predictor:
        from workbench.core.models.learner import Average

        if not self.workspace.patient:
            raise NeedsWork(key_of(self.run.id, repr(recipe), len(positions)))
        progress.report("Fitting the model")
        X, y, model = self.problem.X, self.problem.y, build(recipe)
        if len(positions) < len(y):
            X, y = X.take(positions), y[positions]
        list(each(lambda part: part.fit(X, y), model.members if isinstance(model, Average) else [model]))
        return model.of_fitted() if isinstance(model, Average) else model
