"""The options that define a clustering, its result, and the step that adds it to the table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from pydantic import model_validator

from workbench.core import progress
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.clusters.describing import describe
from workbench.core.analyses.discover.clusters.fitting import (
    centres_of,
    cluster_column,
    cluster_labels,
    condensed,
    find_clusters,
)
from workbench.core.analyses.discover.inputs import Inputs
from workbench.core.analyses.discover.matrix import Prepared
from workbench.core.analyses.discover.plane import projection
from workbench.core.analyses.discover.sharing import Sharing, computed
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Lead
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.spec import Values, key_of, option
from workbench.core.store import Bundle
from workbench.core.words import count, listing

METHODS = {
    "kmeans": "k-means",
    "agglomerative": "Agglomerative",
    "mixture": "Gaussian mixture",
    "dbscan": "DBSCAN",
    "hdbscan": "HDBSCAN",
}
LINKAGES = {"ward": "Ward", "average": "Average", "complete": "Complete", "single": "Single"}
SETTINGS = {
    "kmeans": ("k", "starts"),
    "agglomerative": ("k", "linkage"),
    "mixture": ("k",),
    "dbscan": ("radius", "neighbours"),
    "hdbscan": ("smallest",),
}
SILHOUETTE_ROWS = 2000


def method_settings(values: Values) -> dict[str, Any]:
    """The options that the chosen method reads."""
    names = SETTINGS[values["method"]] if values["cut"] is None else ("cut", "linkage")
    return {name: values[name] for name in ("method", *names, "seed")}


def naming_key(values: Values) -> str:
    """Names belong to one clustering: with another k or other columns they would label the wrong rows."""
    preparation = [values[name] for name in ("scale", "fill_gaps", "encode")]
    return key_of(sorted(values["columns"]), preparation, method_settings(values))


def _reads(name: str) -> Any:
    return lambda values, _: name in method_settings(values)


class Clustering(Inputs):
    stray_cut: ClassVar[dict[str, Any]] = {"cut": None}  # What gives way where a method has no tree to cut.
    method: Literal["kmeans", "agglomerative", "mixture", "dbscan", "hdbscan"] = option(
        "kmeans", "Method", "DBSCAN and HDBSCAN find the number themselves, and leave noise out.", offer=METHODS
    )
    k: int = option(3, "Number of clusters", low=1, high=30, editor="slider", when=_reads("k"))
    linkage: Literal["ward", "average", "complete", "single"] = option(
        "ward", "Linkage", "How the distance of two clusters is measured.", offer=LINKAGES, when=_reads("linkage")
    )
    cut: float | None = option(None, "Cut at height", "Clear it to set a number instead.", low=0, when=_reads("cut"))
    radius: float | None = option(
        None, "Radius (eps)", "Rows this close are neighbours.", blank="Suggested", low=1e-12, when=_reads("radius")
    )
    neighbours: int = option(
        5, "Neighbours (min samples)", "A dense spot has this many rows.", low=2, high=200, when=_reads("neighbours")
    )
    smallest: int | None = option(None, "Smallest cluster", blank="2% of the rows", low=2, when=_reads("smallest"))
    starts: int = option(10, "Starts", "The best of them is kept.", low=1, high=100, rare=True, when=_reads("starts"))
    seed: int = option(0, "Random seed", low=0, high=2**31 - 1, rare=True)

    @model_validator(mode="before")
    @classmethod
    def _only_trees_are_cut(cls, values: Any) -> Any:
        stray = isinstance(values, dict) and values.get("cut") is not None and values.get("method") != "agglomerative"
        return {**values, **cls.stray_cut} if stray else values

    @property
    def method_name(self) -> str:
        return f"{LINKAGES[self.linkage]} linkage" if self.method == "agglomerative" else METHODS[self.method]


class NamedClustering(Clustering):
    names: dict[str, tuple[str, ...]] = option(dict, "Names", "Largest cluster first.", editor="cluster_names")


class AddClusters(AddResult, Clustering):
    """Add each row's cluster as a column."""

    kind = "add_clusters"
    label = "Add clusters"
    labels: tuple[str, ...] = option((), "Names", "In the order in which they were given, with commas between.")
    anchors: dict[str, tuple[float, ...]] = {}  # Where the centres were when they were named, in each column's units.

    def source(self) -> str:
        clusters = f" ({count(self.k, 'cluster')})" if "k" in method_settings(dict(self)) else ""
        return f"{self.method_name}{clusters} on {listing(self.columns, 3)}"

    def result(self, frame: pd.DataFrame) -> Result:
        preparation = self.preparation(self.usable(frame, list(self.columns)))
        naming = {"names": list(self.labels), "anchors": {name: list(at) for name, at in self.anchors.items()}}
        return cluster_column, {**naming, "preparation": preparation, **method_settings(dict(self))}


@dataclass(frozen=True)
class Found:
    bundle: Bundle
    labels: list[str]
    rows: np.ndarray  # The row numbers that have a code.

    @property
    def codes(self) -> np.ndarray:
        return self.bundle["codes"]

    @property
    def sizes(self) -> list[int]:
        return self.bundle["sizes"]

    @property
    def noise(self) -> int:
        return len(self.rows) - sum(self.sizes)

    def lead(self, code: int) -> Lead:
        """To a cluster's rows. Noise is -1, and also stands after the last cluster."""
        return Lead(rows=lambda: self.rows[self.codes == (code if code < len(self.labels) else -1)])

    def table(self) -> pd.DataFrame:
        lines = list(zip(self.labels, self.sizes, self.bundle["traits"], strict=True))
        lines += [("Noise", self.noise, ["in no dense region"])] if self.noise else []
        return pd.DataFrame(
            [(name, size, f"{size / len(self.rows):.1%}", "; ".join(traits)) for name, size, traits in lines],
            columns=["Cluster", "Rows", "Share", "What sets it apart"],
        )


class ClusterView(Sharing, NamedClustering):
    group = "Clusters"
    shared = NamedClustering

    def caption(self) -> str:
        return f"{self.label} ({self.method_name})"

    @property
    def given_names(self) -> tuple[str, ...]:
        return self.names.get(naming_key(dict(self)), ())

    def measured(self, subject: Subject, sample: int | None = None) -> tuple[Prepared, np.ndarray, str]:
        """The prepared columns, the matrix on which distances are measured, and how both came about."""
        prepared = self.prepared(subject)
        matrix, said = condensed(prepared.matrix), self.basis(subject, prepared, sample)
        if matrix is not prepared.matrix:
            said += f" Distances are measured on their first {matrix.shape[1]} principal components."
        return prepared, matrix, said

    def found(self, subject: Subject) -> Found:
        key = ("clustering", self.preparation(self.chosen(subject)), method_settings(dict(self)))
        bundle = computed(subject, key, lambda: self._fit(subject), self.is_small(subject))
        index = subject.frame.index.to_numpy()
        rows = index[bundle["positions"]] if len(bundle["codes"]) < len(index) else index
        return Found(bundle, cluster_labels(list(self.given_names), len(bundle["sizes"])), rows)

    def members(self, subject: Subject, found: Found) -> Any:
        """Picks the rows that have a code out of a column's values."""
        return found.bundle["positions"] if len(found.rows) < len(subject.frame) else slice(None)

    def adding(self, subject: Subject) -> Action:
        found, anchors = self.found(subject).bundle, {}
        if self.given_names:
            anchors = dict(zip(found["prepared"], found["places"][: len(self.given_names)].T.tolist(), strict=True))
        naming = {"labels": self.given_names, "anchors": anchors}
        return AddClusters.offer(self, subject.frame, ["Cluster"], columns=tuple(self.chosen(subject)), **naming)

    def _fit(self, subject: Subject) -> Bundle:
        progress.report("Finding clusters")
        prepared, matrix, basis = self.measured(subject)
        grouping = find_clusters(matrix, **method_settings(dict(self)))
        codes = grouping.codes
        if grouping.fitted < len(codes):
            basis += f" Fitted on a random {grouping.fitted:,} rows; the rest joined the nearest cluster."
        partial = len(codes) < len(subject.frame)
        frame = subject.frame[list(dict.fromkeys(prepared.origins))]
        centres, inertia = centres_of(prepared.matrix, codes)
        some = sampled_places(len(codes), SILHOUETTE_ROWS)
        widths = silhouettes(matrix[some], codes[some])
        return {
            **projection(prepared),
            **describe(frame.take(prepared.positions) if partial else frame, codes),
            "codes": codes,
            "positions": prepared.positions if partial else prepared.positions[:0],
            "sizes": np.bincount(codes + 1)[1:].tolist(),
            "centres": centres,
            "prepared": prepared.names,
            "places": centres * prepared.spread + prepared.centre,
            "inertia": inertia,
            "silhouettes": widths,
            "radius": grouping.radius,
            "said": basis,
        }


def silhouettes(matrix: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """NaN for noise, and for all where there are not two clusters to compare."""
    from sklearn.metrics import silhouette_samples

    widths, inside = np.full(len(codes), np.nan), codes >= 0
    if 1 < len(np.unique(codes[inside])) < inside.sum():
        widths[inside] = silhouette_samples(matrix[inside], codes[inside])
    return widths


def mean_silhouette(widths: np.ndarray) -> float:
    return float("nan") if np.isnan(widths).all() else float(np.nanmean(widths))


def verdict(silhouette: float) -> str:
    steps = ((0.7, "far apart"), (0.5, "well separated"), (0.25, "close together, and partly overlap"))
    return next((words for above, words in steps if silhouette > above), "hardly separated, and may not be real groups")
