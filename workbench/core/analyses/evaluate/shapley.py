"""SHAP values for any model, by sampling orders of the columns.

One walk starts at a reference row and takes on the explained row's values, a column at a time, crediting each column
with the change in the answer. Its credits add up to the difference of the two answers. Every explained row walks from
the same reference rows, so its mean credits add up exactly to its answer minus their mean answer.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence

from workbench.core.analyses.evaluate.base import outputs
from workbench.core.analyses.evaluate.probing import batches, mixed, reporting
from workbench.core.lazy import np, pd


def walks_for(references: int, players: int, each: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For each walk, its reference row and each player's turn. Where there are few orders, all are walked."""
    if math.factorial(players) <= each:
        turns = np.tile(list(itertools.permutations(range(players))), (references, 1))
    else:  # An order and its reverse cancel much of each other's chance.
        forward = rng.random((references * (each // 2), players)).argsort(axis=1)
        turns = np.stack([forward, players - 1 - forward], axis=1).reshape(-1, players)
    return np.repeat(np.arange(references), len(turns) // references), turns


def shapley(
    answers: Callable[[pd.DataFrame], np.ndarray],
    rows: pd.DataFrame,
    references: pd.DataFrame,
    names: Sequence[str],
    orders: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The values, by row, player and output, and the base. The players are `names`, then all other columns as one."""
    player = dict.fromkeys(rows.columns, len(names)) | {name: place for place, name in enumerate(names)}
    players, rng = max(player.values()) + 1, np.random.default_rng(0)
    plans = [walks_for(len(references), players, orders, rng) for _ in range(len(rows))]
    start, turns = (np.concatenate(part) for part in zip(*plans, strict=True))
    end = np.repeat(np.arange(len(rows)), len(start) // len(rows)) + len(references)
    both = pd.concat([references, rows], ignore_index=True)
    known, steps = outputs(answers(both)), np.arange(1, players)

    def walk(some: np.ndarray) -> np.ndarray:
        def positions(name: str) -> np.ndarray:
            return np.where(turns[some, player[name], None] < steps, end[some, None], start[some, None]).ravel()

        path = [known[start[some], None], known[end[some], None]]
        if players > 1:
            path.insert(1, answers(mixed(both, positions)).reshape(len(some), players - 1, -1))
        return np.take_along_axis(np.diff(np.concatenate(path, axis=1), axis=1), turns[some, :, None], axis=1)

    credits = np.concatenate(reporting("Explaining", walk, batches(len(start), players - 1, rows.shape[1])))
    return credits.reshape(len(rows), -1, players, known.shape[1]).mean(axis=1), known[: len(references)].mean(axis=0)
