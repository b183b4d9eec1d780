"""The methods. Each gives codes from 0 by falling size, with -1 for noise. Scripts get this file's functions."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

from workbench.core.analyses.discover.matrix import Prepared, prepared_matrix, principal_axes
from workbench.core.errors import Refusal
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd

FITTED_ROWS = {"kmeans": 20_000, "mixture": 20_000, "dbscan": 20_000, "hdbscan": 10_000, "agglomerative": 5000}
NEIGHBOUR_PAIRS = 30_000_000
MOST_CLUSTERS = 50
WIDEST_MATRIX, CONDENSED_WIDTH = 200, 50


@dataclass(frozen=True)
class Grouping:
    codes: np.ndarray
    fitted: int  # How many rows the method saw. The rest were assigned.
    radius: float | None = None


def cluster_column(
    table: pd.DataFrame, names: list[str], anchors: dict[str, list[float]], preparation: dict[str, Any], **method: Any
) -> pd.DataFrame:
    prepared = prepared_matrix(table, **preparation)
    codes = find_clusters(prepared.matrix, **method).codes
    labels = [*cluster_labels(_following(names, anchors, prepared, codes), int(codes.max()) + 1), "Noise"]
    column = pd.Categorical.from_codes(codes % len(labels), labels).remove_unused_categories()
    return pd.DataFrame({"cluster": column}, prepared.positions)


def _following(names: list[str], anchors: dict[str, list[float]], prepared: Prepared, codes: np.ndarray) -> list[str]:
    """On other rows the clusters may change their order, so each name goes to the centre nearest to its old one."""
    from scipy.optimize import linear_sum_assignment

    places = [place for place, feature in enumerate(prepared.names) if feature in anchors]
    if not places or codes.max() < 0:
        return names
    old = (np.transpose([anchors[prepared.names[n]] for n in places]) - prepared.centre[places]) / prepared.spread[
        places
    ]
    new = centres_of(prepared.matrix, codes)[0][:, places]
    former, now = linear_sum_assignment(((old[:, None] - new) ** 2).sum(axis=2))
    moved = {code: names[was] for was, code in zip(former, now, strict=True) if was < len(names)}
    return [moved.get(code, "") for code in range(len(new))]


def centres_of(matrix: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, float]:
    """Each cluster's mean, and the sum of squared distances from them. Noise counts in neither."""
    shifted = codes.astype(np.intp) + 1
    sizes = np.bincount(shifted)[1:, None]
    centres = np.column_stack([np.bincount(shifted, column)[1:] for column in matrix.T]) / sizes
    members = matrix if codes.min() >= 0 else matrix[codes >= 0]
    squares = np.einsum("ij,ij->", members, members, dtype=float)
    return centres, max(0.0, float(squares - (sizes * centres**2).sum()))


def cluster_labels(names: list[str], clusters: int) -> list[str]:
    """The analyst's names, or numbers. No two are the same."""
    labels: list[str] = []
    for code, name in enumerate([*names, *[""] * clusters][:clusters]):
        label = name.strip() or f"Cluster {code + 1}"
        labels.append(f"{label} ({code + 1})" if label in (*labels, "Noise") else label)
    return labels


def condensed(matrix: np.ndarray) -> np.ndarray:
    """A very wide matrix on its first principal components. Every column counts, and distances cost far less."""
    if matrix.shape[1] <= WIDEST_MATRIX or len(matrix) <= WIDEST_MATRIX:
        return matrix
    some = matrix[sampled_places(len(matrix), 5000)]
    return matrix @ principal_axes(some.astype("float32"), CONDENSED_WIDTH)[0].T


def neighbour_search(matrix: np.ndarray) -> str:
    """In more than a few dimensions, a tree visits nearly every row, and far more slowly than a matrix product."""
    return "brute" if matrix.shape[1] > 7 else "auto"


def find_clusters(matrix: np.ndarray, method: str, seed: int = 0, **settings: Any) -> Grouping:
    from sklearn.exceptions import ConvergenceWarning

    if settings.get("k", 0) > len(matrix):
        raise Refusal(f"{settings['k']} clusters cannot be made of {len(matrix)} rows. Ask for fewer.")
    methods: dict[str, Any] = {
        "kmeans": _by_k_means,
        "mixture": _by_mixture,
        "dbscan": _by_dbscan,
        "hdbscan": _by_hdbscan,
        "agglomerative": _by_merging,
    }
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Fewer distinct rows than k.
        return methods[method](condensed(matrix), fitted_rows(len(matrix), method, seed), seed, **settings)


def fitted_rows(total: int, method: str, seed: int) -> np.ndarray:
    return sampled_places(total, FITTED_ROWS[method], seed)


def by_size(codes: np.ndarray) -> np.ndarray:
    sizes = np.bincount(codes + 1)[1:]
    return np.append(np.argsort(np.argsort(-sizes, kind="stable")), -1).astype("int32")[codes]


def _by_k_means(matrix: np.ndarray, some: np.ndarray, seed: int, k: int, starts: int) -> Grouping:
    """In a large table the starts compete on a sample, and the best one goes on with every row."""
    from sklearn.cluster import KMeans

    model = KMeans(k, n_init=starts, random_state=seed).fit(matrix[some])
    if len(some) < len(matrix):
        model = KMeans(k, init=model.cluster_centers_, n_init=1).fit(matrix)
    return Grouping(by_size(model.labels_), len(matrix))


def gaussian_mixture(matrix: np.ndarray, k: int, seed: int = 0, starts: int = 1) -> Any:
    from sklearn.mixture import GaussianMixture

    shape, floor = "full" if matrix.shape[1] <= 50 else "diag", 1e-6 * max(1.0, float(matrix.var(axis=0).max()) / 1e6)
    model = GaussianMixture(k, covariance_type=shape, reg_covar=floor, n_init=starts, random_state=seed)
    return model.fit(matrix.astype(float))


def _by_mixture(matrix: np.ndarray, some: np.ndarray, seed: int, k: int) -> Grouping:
    return Grouping(by_size(gaussian_mixture(matrix[some], k, seed, starts=3).predict(matrix)), len(some))


def neighbour_distances(matrix: np.ndarray, neighbours: int) -> np.ndarray:
    """How far each row must reach to have this many rows around it, itself included."""
    from sklearn.neighbors import NearestNeighbors

    if neighbours > len(matrix):
        raise Refusal(f"{len(matrix)} rows cannot have {neighbours} neighbours. Ask for fewer.")
    search = NearestNeighbors(n_neighbors=neighbours, algorithm=neighbour_search(matrix))
    return search.fit(matrix).kneighbors(matrix)[0][:, -1]


def knee_of(curve: np.ndarray) -> int:
    """Where a convex curve lies farthest below the line between its ends."""
    return int(np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve))


def suggested_radius(distances: np.ndarray) -> float:
    apart = np.sort(distances[distances > 1e-6 * distances.max()])
    if not len(apart):
        return 0.5
    usual = apart[: max(1, int(len(apart) * 0.99))]  # One far row would drag the knee to the very end.
    return float(f"{usual[knee_of(usual)] * 1.25:.3g}")  # At the knee itself, clusters still fray into pieces.


def _by_dbscan(matrix: np.ndarray, some: np.ndarray, seed: int, radius: float | None, neighbours: int) -> Grouping:
    from sklearn.cluster import DBSCAN
    from sklearn.metrics import pairwise_distances

    radius = radius or suggested_radius(neighbour_distances(matrix[some], neighbours))
    near = (pairwise_distances(matrix[sampled_places(len(matrix), 1000, seed)]) <= radius).mean()
    if near * len(some) ** 2 > NEIGHBOUR_PAIRS:  # DBSCAN holds every pair of neighbours at once.
        some = sampled_places(len(matrix), int((NEIGHBOUR_PAIRS / near) ** 0.5), seed)
    model = DBSCAN(radius, min_samples=neighbours, algorithm=neighbour_search(matrix)).fit(matrix[some])
    codes = _extended(matrix, some, by_size(model.labels_), model.core_sample_indices_, radius)
    return Grouping(codes, len(some), radius)


def _by_hdbscan(matrix: np.ndarray, some: np.ndarray, seed: int, smallest: int | None) -> Grouping:
    from sklearn.cluster import HDBSCAN

    size = round(smallest * len(some) / len(matrix)) if smallest else max(5, len(some) // 50)
    size = min(max(size, 2), len(some))
    codes = HDBSCAN(min_cluster_size=size, min_samples=min(size, 15), copy=True).fit_predict(matrix[some])
    return Grouping(_extended(matrix, some, by_size(codes)), len(some))


def merge_tree(matrix: np.ndarray, linkage: str) -> np.ndarray:
    from scipy.cluster import hierarchy

    return hierarchy.linkage(matrix, linkage)


def cut_tree(tree: np.ndarray, k: int, cut: float | None = None) -> np.ndarray:
    """Exactly k clusters, even where merges tie; or as many as a cut at that height leaves."""
    from scipy.cluster import hierarchy

    k = k if cut is None else min(1 + int((tree[:, 2] > cut).sum()), MOST_CLUSTERS)
    in_order = np.column_stack([tree[:, :2], np.arange(1, len(tree) + 1), tree[:, 3]])
    return by_size(hierarchy.fcluster(in_order, len(tree) + 1.5 - k, "distance") - 1)


def _by_merging(
    matrix: np.ndarray, some: np.ndarray, seed: int, linkage: str, k: int = 0, cut: float | None = None
) -> Grouping:
    return Grouping(_extended(matrix, some, cut_tree(merge_tree(matrix[some], linkage), k, cut)), len(some))


def _extended(
    matrix: np.ndarray, some: np.ndarray, codes: np.ndarray, anchors: Any = slice(None), reach: float = float("inf")
) -> np.ndarray:
    """Rows outside the sample join the nearest anchor in it, if that is within reach."""
    from sklearn.neighbors import NearestNeighbors

    found = np.full(len(matrix), -1, "int32")
    if len(some) < len(matrix) and (codes >= 0).any():
        search = NearestNeighbors(n_neighbors=1, algorithm=neighbour_search(matrix))
        distance, nearest = search.fit(matrix[some[anchors]]).kneighbors(matrix)
        found = np.where(distance[:, 0] <= reach, codes[anchors][nearest[:, 0]], found)
    found[some] = codes
    return found
