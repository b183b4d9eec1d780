"""A run as it grows: its ranked rows, and the answers that are stored with it."""

from __future__ import annotations

import math

from workbench.core.evaluation.fitting.trainer import Entry, Trainer
from workbench.core.evaluation.run import Run, Standing
from workbench.core.evaluation.scoring.verdict import simplicity, verdict
from workbench.core.evaluation.trained import Trained
from workbench.core.lazy import np
from workbench.core.store import write_bundle
from workbench.core.words import unused
from workbench.core.workspace import Workspace


class Board:
    def __init__(self, workspace: Workspace, run: Run, trainer: Trainer) -> None:
        """It starts with the rows that the run already has."""
        self.workspace, self.run, self.trainer = workspace, run, trainer
        self.answers: dict[str, np.ndarray] = {}
        self._entries: dict[str, Entry] = {}
        self._names = {standing.name for standing in run.board}

    def name(self, wanted: str) -> str:
        """Reserve a name that no other row has."""
        self._names.add(name := unused(wanted, self._names))
        return name

    def put(self, entry: Entry) -> Run:
        """Add a row, or replace the one of the same name."""
        rows = [*(row for row in self.run.board if row.name != entry.name), self.trainer.standing(entry)]
        if not entry.error:
            self.answers[entry.name], self._entries[entry.name] = self.trainer.answers(entry), entry
        self.run = self.run.but(board=tuple(sorted(rows, key=self._rank)))
        return self.run

    def settle(self, chosen: str | None = None) -> Run:
        """Store the answers, and return the run as it would stand if nothing more were added."""
        problem, names = self.trainer.problem, [standing.name for standing in self.run.scored]
        stored = {f"answers{place}": self.answers[name] for place, name in enumerate(names)}
        write_bundle(
            {"fold": problem.fold, "names": names, **stored}, self.workspace.store.kept(f"{self.run.id}.bundle")
        )
        run = self.run.but(chosen=chosen or next(iter(names), None), verdict=verdict(self.run, problem, self.answers))
        if run.chosen in self._entries and (fitted := self._entries[run.chosen].fits[problem.explained].model):
            Trained(self.workspace, run).adopt(fitted, problem.explained)
        return run

    def _rank(self, standing: Standing) -> tuple[object, ...]:
        """Equal scores are told apart by the quality of the probabilities, and then by simplicity."""
        plan, score = self.run.plan, standing.scores.get(self.run.plan.metric)
        first = math.inf if score is None else -float(f"{score:.12g}") * plan.ranked_by.sign
        loss = round(standing.scores.get("neg_log_loss") or 0, 6)
        return standing.error is not None, first, loss, simplicity(standing.model), standing.name
