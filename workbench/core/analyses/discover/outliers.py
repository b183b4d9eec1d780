"""The strangest rows, and the columns that make each strange."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

from workbench.core import progress
from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.clusters.fitting import gaussian_mixture, neighbour_search
from workbench.core.analyses.discover.inputs import Inputs
from workbench.core.analyses.discover.matrix import Prepared, prepared_matrix
from workbench.core.analyses.discover.plane import Cloud, mark_point, projection
from workbench.core.analyses.discover.sharing import computed
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import sampled_places, type_of
from workbench.core.lazy import np, pd
from workbench.core.parallel import cores
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, listing, number, unused

METHODS = {"forest": "Isolation forest", "lof": "Local outlier factor", "mixture": "Mixture density"}
REFERENCE_ROWS = 20_000
EXPLAINED = 200


class Detection(Inputs):
    method: Literal["forest", "lof", "mixture"] = option("forest", "Method", offer=METHODS)
    percent: float = option(2.0, "Rows to flag (%)", low=0, high=20, editor="slider")
    neighbours: int = option(
        20, "Neighbours", "Each row is compared with these.", low=2, high=200, when={"method": "lof"}
    )
    seed: int = option(0, "Random seed", low=0, high=2**31 - 1, rare=True)

    def detector(self) -> dict[str, Any]:
        return {"method": self.method, "neighbours": self.neighbours, "seed": self.seed}


class Outliers(Analysis, Detection):
    """The rows that are least like the rest, the strangest first. Being strange does not make a row wrong."""

    kind = "outliers"
    label = "Outliers"
    group = "Outliers and density"

    def compute(self, subject: Subject) -> Finding:
        frame, names = subject.frame, self.chosen(subject)
        key = (self.kind, self.preparation(names), self.detector())
        found = computed(subject, key, lambda: self._fit(subject), self.is_small(subject))
        scores, order, rows = found["scores"], found["order"], frame.index.to_numpy()[found["positions"]]
        flags = flagged(scores, self.percent)
        table = frame.take(found["positions"][order]).iloc[:, :60]
        added = {"Why": found["reasons"], "Flagged": flags[order], "Score": scores[order].round(4)}
        for name, values in added.items():
            table.insert(0, unused(name, table.columns), values)
        summary = f"{METHODS[self.method]} flags the strangest {count(int(flags.sum()), 'row')}."
        summary += f" First is row {rows[order[0]] + 1:,}: {found['reasons'][0]}."
        cloud = Cloud(found["points"], found["titles"], rows)
        title = "Strangest rows"
        leads: Any = {title: lambda place: Lead(rows=lambda: rows[order[[place]]])}
        actions = [AddOutliers.offer(self, frame, ["Outlier score", "Outlier"], columns=tuple(names))]
        chart, basis = (cloud, flags, order, found["reasons"]), found["said"] + cloud.remark
        return Finding(summary, basis, chart, {title: table}, leads, frozenset({title}), actions=actions)

    def _fit(self, subject: Subject) -> Bundle:
        progress.report("Scoring the rows")
        prepared = self.prepared(subject)
        scores = outlier_scores(prepared.matrix, **self.detector())
        order, said = np.argsort(-scores, kind="stable")[:EXPLAINED], self.basis(subject, prepared)
        if len(scores) > REFERENCE_ROWS:
            said += f" Each is compared with a random {REFERENCE_ROWS:,}."
        return {
            **projection(prepared),
            "scores": scores,
            "order": order,
            "reasons": list(_reasons(subject.frame, prepared, scores, order)),
            "positions": prepared.positions,
            "said": said,
        }

    def draw(self, chart: tuple[Cloud, np.ndarray, np.ndarray, list[str]], canvas: Canvas) -> None:
        cloud, flags, order, reasons = chart
        axes = cloud.draw(canvas)
        strange = np.union1d(np.flatnonzero(flags)[sampled_places(int(flags.sum()), 2000)], order[flags[order]])
        size = 9 if len(strange) < 100 else 4
        ring: dict[str, Any] = {"color": canvas.colours.nth(4), "markersize": size, "fillstyle": "none"}
        axes.plot(*cloud.points[strange].T, "o", label="Flagged", **ring)
        axes.legend(loc="upper right")
        for place, reason in list(zip(order, reasons, strict=True))[::-1]:
            if flags[place]:
                lead = Lead(rows=cloud.rows[[place]].copy)
                mark_point(canvas, axes, cloud.points[place], f"Row {cloud.rows[place] + 1:,}: {reason}", lead)


class AddOutliers(AddResult, Detection):
    """Add how strange each row is, and whether it is among the strangest."""

    kind = "add_outliers"
    label = "Add outlier scores"

    def source(self) -> str:
        return f"{METHODS[self.method].lower()} on {listing(self.columns, 3)}"

    def result(self, frame: pd.DataFrame) -> Result:
        preparation = self.preparation(self.usable(frame, list(self.columns)))
        return outlier_columns, {"percent": self.percent, "preparation": preparation, **self.detector()}


def outlier_columns(table: pd.DataFrame, percent: float, preparation: dict[str, Any], **detector: Any) -> pd.DataFrame:
    prepared = prepared_matrix(table, **preparation)
    scores = outlier_scores(prepared.matrix, **detector)
    return pd.DataFrame({"score": scores, "flag": pd.array(flagged(scores, percent), "boolean")}, prepared.positions)


def flagged(scores: np.ndarray, percent: float) -> np.ndarray:
    return scores > np.percentile(scores, 100 - percent)


def outlier_scores(matrix: np.ndarray, method: str, neighbours: int, seed: int) -> np.ndarray:
    """Higher is stranger."""
    from sklearn.ensemble import IsolationForest
    from sklearn.neighbors import LocalOutlierFactor

    if len(matrix) < 5:
        raise Refusal("Finding outliers needs at least 5 rows.")
    some = sampled_places(len(matrix), REFERENCE_ROWS, seed)
    if method == "forest":
        forest = IsolationForest(random_state=seed).fit(matrix[some])
        blocks = np.array_split(matrix, -(-len(matrix) // REFERENCE_ROWS))  # Each tree finds a block still in cache.
        with ThreadPoolExecutor(cores()) as pool:
            return -np.concatenate([*pool.map(lambda block: forest.score_samples(np.ascontiguousarray(block)), blocks)])
    if method == "mixture":
        return -best_mixture(matrix[some], seed).score_samples(matrix)
    # Copies of a row would make its density infinite, and every row near it an outlier.
    distinct, copy_of = np.unique(matrix[some], axis=0, return_inverse=True)
    if len(distinct) < 3:
        raise Refusal("The local outlier factor needs at least 3 different rows.")
    model = LocalOutlierFactor(
        min(neighbours, len(distinct) - 1), algorithm=neighbour_search(matrix), novelty=True
    ).fit(distinct)
    scores = -model.score_samples(matrix) if len(some) < len(matrix) else np.zeros(len(matrix))
    scores[some] = -model.negative_outlier_factor_[copy_of.ravel()]
    return scores


def best_mixture(matrix: np.ndarray, seed: int = 0) -> Any:
    """The lowest BIC of up to 6 components. A tiny component would make its own few outliers look usual."""
    with warnings.catch_warnings(action="ignore"):
        models = [gaussian_mixture(matrix, k, seed) for k in range(1, min(6, len(matrix) // 5 or 1) + 1)]
    sound = [model for model in models if model.weights_.min() >= max(0.03, 5 / len(matrix))] or models[:1]
    return min(sound, key=lambda model: model.bic(matrix))


def _reasons(frame: pd.DataFrame, prepared: Prepared, scores: np.ndarray, order: np.ndarray) -> Iterator[str]:
    """Where each row departs most from the usual rows nearest to it, which also shows an odd mix of usual values."""
    from sklearn.neighbors import NearestNeighbors

    some = sampled_places(len(scores), REFERENCE_ROWS)
    usual = prepared.matrix[some[scores[some] <= np.percentile(scores[some], 90)]]
    unit = usual.std(axis=0)
    unit = np.where(unit > 1e-9, unit, prepared.matrix[some].std(axis=0) + 1e-9)
    rows = prepared.matrix[order]
    model = NearestNeighbors(n_neighbors=min(20, len(usual))).fit(usual / unit)
    for place, row, near in zip(order, rows, model.kneighbors(rows / unit)[1], strict=True):
        typical = np.median(usual[near], axis=0)
        gaps, said = np.abs(row - typical) / unit, {}
        for feature in np.argsort(-gaps, kind="stable")[:3]:
            name = prepared.origins[feature]
            if gaps[feature] >= gaps.max() / 2 and name not in said:
                value = frame[name].iloc[prepared.positions[place]]
                expected = typical[feature] * prepared.spread[feature] + prepared.centre[feature]
                if pd.isna(value) or type_of(frame[name]) != "number":
                    said[name] = f"{name} is {'missing' if pd.isna(value) else str(value).removesuffix(' 00:00:00')}"
                else:
                    expected = round(expected, 4 - int(np.log10(unit[feature] * prepared.spread[feature])))
                    said[name] = f"{name} is {number(value)} where similar rows have {number(expected)}"
        yield "; ".join(said.values())
