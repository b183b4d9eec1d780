"""Scoring new rows with a run's chosen model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from workbench.core import intake, progress
from workbench.core.errors import Refusal
from workbench.core.evaluation.prediction.intervals import USUAL_COVERAGE, Intervals
from workbench.core.evaluation.prediction.new_rows import NewRows
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.scoring.folds import encode_target, has_target
from workbench.core.evaluation.trained import Trained, called
from workbench.core.frames import names_of, to_arrow, type_of
from workbench.core.intake.source import ImportOptions
from workbench.core.lazy import np, pa, pd
from workbench.core.notes import Note
from workbench.core.outputs import Output
from workbench.core.parallel import cores, each
from workbench.core.words import count, quoted, unused
from workbench.core.workspace import Workspace

UNSEEN = "unseen_categories"
BATCH_CELLS = 2_000_000
FEWEST_SHARED_ROWS = 2000  # Fewer are not worth a core of their own.


class Scorer:
    """Makes the columns that are added to rows. It counts the unseen categories that it meets."""

    def __init__(self, trained: Trained, coverage: float = USUAL_COVERAGE) -> None:
        self.trained, self.plan, self.coverage = trained, trained.plan, coverage
        self.threshold = trained.run.thresholds.get(trained.run.standing().name)
        self.flagged = 0
        self._unseen: dict[str, None] = {}

    @cached_property
    def intervals(self) -> Intervals:
        def calibrate() -> Intervals:
            said = self.trained.predictions()
            return Intervals.of(said.predicted, said.truth, self.coverage)

        run = self.trained.run
        return self.trained.workspace.remember(f"intervals {run.id} {self.coverage} {run.chosen}", calibrate)

    @cached_property
    def _levels(self) -> dict[str, pd.Index]:
        from workbench.core.models.automatic import is_prose

        X = self.trained.problem.X
        labelled = (name for name in names_of(X, "category", "text") if not is_prose(X[name]))
        return {name: pd.Index(X[name].dropna().unique().tolist(), dtype=object) for name in labelled}

    def answers(self, rows: pd.DataFrame) -> np.ndarray:
        model, X = self.trained.final_model(), rows[list(self.plan.columns)]
        size = max(1, min(BATCH_CELLS // X.shape[1], max(FEWEST_SHARED_ROWS, -(-len(X) // cores()))))
        if len(X) <= size:
            return model.answers(X)
        return np.concatenate(list(each(model.answers, (X.iloc[at : at + size] for at in range(0, len(X), size)))))

    def columns(self, rows: pd.DataFrame, answers: np.ndarray | None = None) -> pd.DataFrame:
        answers = self.answers(rows) if answers is None else answers
        predicted = called(answers, self.plan.positive, self.threshold)
        if self.plan.classes:
            made = {"prediction": self._labels().take(predicted)}
            made |= {f"probability_{name}": answers[:, code] for code, name in enumerate(self.plan.classes)}
        else:
            low, high = self.intervals.around(predicted)
            made = {"prediction": predicted, "prediction_low": low, "prediction_high": high}
        return pd.DataFrame(made | ({UNSEEN: self._flags(rows)} if self._levels else {}), index=rows.index)

    def notes(self) -> list[Note]:
        notes = []
        if self.flagged:
            message = (
                f"Found categories new to the model in {count(self.flagged, 'row')}, in {quoted(self._unseen)}. "
                f"Such rows are scored, and flagged in the column “{UNSEEN}”."
            )
            notes.append(Note(topic="unseen_category", message=message, columns=tuple(self._unseen)))
        if not self.plan.classes and np.isnan(self.intervals.reach).any():
            message = f"There are too few validation rows for {self.coverage:.0%} intervals, so they are left blank."
            notes.append(Note(topic="no_intervals", message=message))
        return notes

    def _labels(self) -> pd.api.extensions.ExtensionArray:
        """The classes, in the type that the target has."""
        names, kind = pd.Series(self.plan.classes, dtype="string"), type_of(self.trained.frame[self.plan.target])
        return (pd.to_numeric(names) if kind == "number" else names == "True" if kind == "boolean" else names).array

    def _flags(self, rows: pd.DataFrame) -> pd.api.extensions.ExtensionArray:
        """For each row, the names of its columns that hold an unseen category."""
        flags = np.full(len(rows), "", dtype=object)
        for name, known in self._levels.items():
            codes, values = pd.factorize(rows[name])
            unseen = np.append(known.get_indexer(pd.Index(values.tolist(), dtype=object)) < 0, False)[codes]
            if unseen.any():
                flags[unseen] = [f"{flag}; {name}" if flag else name for flag in flags[unseen]]
                self._unseen[name] = None
        self.flagged += int((flagged := flags != "").sum())
        return pd.array(np.where(flagged, flags, None), dtype="string")  # type: ignore[call-overload]


def rows_to_score(trained: Trained, path: Path | None, options: ImportOptions) -> Iterator[tuple[pd.DataFrame, ...]]:
    """Batches as they were given, and as the model takes them. With no path, the table's rows that have no target."""
    if path:
        yield from NewRows(trained.workspace, trained.run).read(path, options)
        return
    frame, plan = trained.frame, trained.plan
    positions = np.flatnonzero(~has_target(encode_target(frame[plan.target], list(plan.classes))))
    if not len(positions):
        raise Refusal(f"Choose a file to score: every row of this table already has “{plan.target}”.")
    size = max(1, BATCH_CELLS // frame.shape[1])
    for start in range(0, len(positions), size):
        progress.report("Scoring rows", start, len(positions))
        yield (batch := frame.take(positions[start : start + size])), batch


def apart_from(given: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The given columns, of which any that has an added one's name makes way for it."""
    taken = [*given.columns, *added.columns]
    return given.rename(columns={name: unused(name, taken) for name in added.columns if name in given.columns})


def predict_file(
    workspace: Workspace,
    run: Run,
    path: Path | None,
    options: ImportOptions,
    out: Path,
    coverage: float = USUAL_COVERAGE,
) -> list[Note]:
    scorer = Scorer(Trained(workspace, run), coverage)

    def scored() -> Iterator[pa.Table]:
        for given, ready in rows_to_score(scorer.trained, path, options):
            added = scorer.columns(ready)
            yield to_arrow(pd.concat([apart_from(given, added), added], axis=1), rows=False)

    intake.write(scored(), out)
    return scorer.notes()


class SavePredictions(Output):
    kind = "save_predictions"
    label = "Saving the predictions"
    run: Run
    path: str = ""
    options: ImportOptions = ImportOptions()
    coverage: float = USUAL_COVERAGE

    def write(self, workspace: Workspace, path: Path) -> None:
        if self.path and path.exists() and path.samefile(self.path):
            raise Refusal(f"“{path.name}” is the file that is being scored. Save the predictions under another name.")
        predict_file(workspace, self.run, Path(self.path) if self.path else None, self.options, path, self.coverage)
