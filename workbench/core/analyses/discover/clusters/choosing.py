"""Views that help to choose the number of clusters, DBSCAN's radius, and where to cut the tree."""

from __future__ import annotations

from typing import Any

from workbench.core import progress
from workbench.core.analyses.base import Finding
from workbench.core.analyses.discover.clusters import fitting
from workbench.core.analyses.discover.clusters.clustering import (
    LINKAGES,
    SILHOUETTE_ROWS,
    ClusterView,
    method_settings,
    verdict,
)
from workbench.core.analyses.discover.plane import group_colour
from workbench.core.analyses.discover.sharing import computed, recast
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, number

TRIED_ROWS = 5000
LEAVES = 40


def _see(view: ClusterView, text: str, **changes: Any) -> Action:
    from workbench.core.analyses.discover.clusters.seeing import Clusters

    return Action(text=text, change=recast(view, Clusters, **changes))


class HowMany(ClusterView):
    """Each number of clusters is tried. Look for an elbow in the inertia, and a peak in the silhouette."""

    kind = "cluster_count"
    label = "How many clusters"
    hidden = ("names", "cut", "radius", "neighbours", "smallest")
    most: int = option(10, "Try up to", low=3, high=30)

    def compute(self, subject: Subject) -> Finding:
        tried = self.but(method="kmeans" if "dbscan" in self.method else self.method, cut=None)
        settings = method_settings(dict(tried))
        del settings["k"]
        key = (self.kind, self.preparation(self.chosen(subject)), settings, self.most)
        found = computed(subject, key, lambda: self._try(subject, settings), self.is_small(subject, 500))
        scores = found["scores"]
        if scores["Silhouette"].isna().all():
            raise Refusal("There are too few different rows to compare numbers of clusters.")
        best, elbow = int(scores["Silhouette"].idxmax()) + 1, fitting.knee_of(scores["Inertia"].to_numpy()) + 1
        peak = scores["Silhouette"].max()
        summary = f"Suggested for {tried.method_name}: {best} clusters, where the silhouette peaks at {peak:.2f}."
        summary += f" They are {verdict(peak)}. The elbow is at {elbow}."
        offers = [best, elbow]
        if "BIC" in scores:
            offers.append(int(scores["BIC"].idxmin()) + 1)
            summary += f" The BIC is lowest at {offers[-1]}."
        actions = [_see(tried, f"Use {count(k, 'cluster')}", k=k) for k in dict.fromkeys(offers) if k > 1]
        leads = {"Scores": lambda row: Lead(change=tried.but(k=row + 1))}
        chart = (scores, {"Inertia": elbow, "Silhouette": best}, leads["Scores"])
        return Finding(summary, found["said"], chart, {"Scores": scores}, dict(leads), actions=actions)

    def _try(self, subject: Subject, settings: dict[str, Any]) -> Bundle:
        from sklearn.metrics import pairwise_distances, silhouette_score

        _, matrix, said = self.measured(subject, TRIED_ROWS)
        matrix = matrix[sampled_places(len(matrix), TRIED_ROWS, self.seed)]
        some = sampled_places(len(matrix), SILHOUETTE_ROWS)
        distances, lines = pairwise_distances(matrix[some]), []
        tree = fitting.merge_tree(matrix, self.linkage) if settings["method"] == "agglomerative" else None
        for k in range(1, min(self.most, len(np.unique(matrix, axis=0))) + 1):
            progress.report("Trying numbers of clusters", k - 1, self.most)
            line: dict[str, float] = {"Clusters": k, "Inertia": np.nan, "Silhouette": np.nan}
            if settings["method"] == "mixture":
                model = fitting.gaussian_mixture(matrix, k, self.seed, starts=3)
                codes, line["BIC"] = fitting.by_size(model.predict(matrix)), model.bic(matrix)
            else:
                codes = (
                    fitting.find_clusters(matrix, k=k, **settings).codes if tree is None else fitting.cut_tree(tree, k)
                )
            line["Inertia"] = fitting.centres_of(matrix, codes)[1]
            if 1 < len(np.unique(codes[some])) < len(some):
                line["Silhouette"] = silhouette_score(distances, codes[some], metric="precomputed")
            lines.append(line)
        said += f" The silhouette is of a random {len(some):,}." if len(some) < len(matrix) else ""
        return {"scores": pd.DataFrame(lines), "said": said}

    def draw(self, chart: tuple[pd.DataFrame, dict[str, int], Any], canvas: Canvas) -> None:
        scores, marked, lead = chart
        for axes, name in zip(canvas.figure.subplots(1, scores.shape[1] - 1), scores.columns[1:], strict=True):
            axes.plot(scores["Clusters"], scores[name], marker="o")
            axes.set(xlabel="Number of clusters", title=name, xlim=(0.5, len(scores) + 0.5))
            axes.set_xticks(scores["Clusters"][:: 1 + len(scores) // 13])
            axes.grid(axis="y")
            if self.k <= len(scores):
                axes.axvline(self.k, color=canvas.colours.faint, linestyle=":")
            if k := marked.get(name):
                axes.plot(k, scores[name][k - 1], "o", markersize=14, fillstyle="none", color=canvas.colours.nth(1))
            for row, value in enumerate(scores[name]):
                tip = f"{count(row + 1, 'cluster')}: {number(value)}"
                canvas.mark(axes, (row + 0.5, row + 1.5), axes.get_ylim(), tip, lead(row))


class NeighbourDistances(ClusterView):
    """The k-distance plot, for DBSCAN. A good radius is where the curve bends upward. Drag the line to set it."""

    kind = "k_distance"
    label = "Radius for DBSCAN"
    hidden = ("names", "method", "k", "linkage", "cut", "smallest", "starts")
    radius: float | None = option(None, "Radius (eps)", "Rows this close are neighbours.", blank="Suggested", low=1e-12)
    neighbours: int = option(5, "Neighbours (min samples)", "A dense spot has this many rows.", low=2, high=200)

    def caption(self) -> str:
        return self.label

    def compute(self, subject: Subject) -> Finding:
        def measure() -> Bundle:
            _, matrix, said = self.measured(subject, fitting.FITTED_ROWS["dbscan"])
            some = fitting.fitted_rows(len(matrix), "dbscan", self.seed)
            return {"distances": np.sort(fitting.neighbour_distances(matrix[some], self.neighbours)), "said": said}

        key = (self.kind, self.preparation(self.chosen(subject)), self.neighbours, self.seed)
        found = computed(subject, key, measure, self.is_small(subject))
        distances = found["distances"]
        suggested = fitting.suggested_radius(distances)
        radius = self.radius or suggested
        summary = f"Suggested: {number(suggested)}, a little above the bend. At a radius of {number(radius)},"
        summary += f" {(distances <= radius).mean():.0%} of the rows are in dense spots."
        shares = np.arange(5, 101, 5)
        table = pd.DataFrame({"Rows within it (%)": shares, "Radius": np.percentile(distances, shares)})
        actions = [_see(self, "See DBSCAN's clusters", method="dbscan")]
        return Finding(summary, found["said"], (distances, radius), {"Distances": table}, actions=actions)

    def draw(self, chart: tuple[np.ndarray, float], canvas: Canvas) -> None:
        distances, radius = chart
        axes = canvas.axes("Rows, from the most crowded", f"Distance that holds {self.neighbours} rows", grid="y")
        axes.plot(np.arange(1, len(distances) + 1), distances)
        axes.axhline(radius, color=canvas.colours.nth(1), linestyle="--")
        canvas.handle(axes, "y", "radius")


class Dendrogram(ClusterView):
    """Rows merge into ever larger clusters, the closest first. Drag the line up or down to cut the tree."""

    kind = "dendrogram"
    label = "Dendrogram"
    hidden = ("names", "method", "radius", "neighbours", "smallest", "starts")
    stray_cut = {"method": "agglomerative"}
    k: int = option(3, "Number of clusters", low=1, high=30, editor="slider", when={"cut": None})
    linkage: Any = option("ward", "Linkage", "How the distance of two clusters is measured.", offer=LINKAGES)
    cut: float | None = option(None, "Cut at height", blank="By the number of clusters", low=0)

    def caption(self) -> str:
        return f"{self.label} ({LINKAGES[self.linkage]} linkage)"

    def compute(self, subject: Subject) -> Finding:
        def grow() -> Bundle:
            prepared, matrix, said = self.measured(subject, fitting.FITTED_ROWS["agglomerative"])
            some = fitting.fitted_rows(len(matrix), "agglomerative", self.seed)
            tree = fitting.merge_tree(matrix[some], self.linkage)
            return {"tree": tree, "rows": subject.frame.index.to_numpy()[prepared.positions[some]], "said": said}

        key = (self.kind, self.preparation(self.chosen(subject)), self.linkage, self.seed)
        found = computed(subject, key, grow, self.is_small(subject))
        tree, rows = found["tree"], found["rows"]
        if self.cut is None and self.k > len(rows):
            raise Refusal(f"{self.k} clusters cannot be made of {len(rows)} rows. Ask for fewer.")
        codes = fitting.cut_tree(tree, self.k, self.cut)
        sizes = np.bincount(codes)
        heights = np.array([tree[-1, 2] * 1.1, *tree[::-1, 2], 0])
        capped = self.cut is not None and self.cut < heights[len(sizes)]
        height = heights[len(sizes) - 1 : len(sizes) + 1].mean() if self.cut is None or capped else self.cut
        labels = fitting.cluster_labels(list(self.but(method="agglomerative").given_names), len(sizes))
        summary = f"A cut at {number(height)} leaves {count(len(sizes), 'cluster')}"
        summary += ", which is the most that a cut can." if capped else "."
        summary += f" The last {LEAVES} branches are drawn, each with its number of rows." if len(rows) > LEAVES else ""
        tables = {"Clusters": pd.DataFrame({"Cluster": labels, "Rows": sizes})}
        leads: Any = {"Clusters": lambda code: Lead(rows=lambda: rows[codes == code])}
        actions = [_see(self, "See these clusters", method="agglomerative")]
        return Finding(summary, found["said"], (tree, codes, rows, height), tables, leads, actions=actions)

    def draw(self, chart: tuple[np.ndarray, np.ndarray, np.ndarray, float], canvas: Canvas) -> None:
        from scipy.cluster import hierarchy

        tree, codes, rows, height = chart
        cluster = codes.tolist()  # Of each row, then of each merge; -1 above the cut.
        for left, right in tree[:, :2].astype(int).tolist():
            cluster.append(cluster[left] if cluster[left] == cluster[right] else -1)

        def leaf(node: int) -> str:
            if len(rows) <= LEAVES:
                return str(rows[node] + 1)
            return f"{int(tree[node - len(rows), 3]):,}" if node >= len(rows) else "1"

        axes = canvas.axes("Rows in each branch" if len(rows) > LEAVES else "Row", "Distance at which clusters merge")
        hierarchy.dendrogram(
            tree,
            LEAVES,
            "lastp",
            ax=axes,
            link_color_func=lambda node: group_colour(canvas, cluster[node]),
            leaf_label_func=leaf,
            leaf_rotation=90,
            leaf_font_size=8,
        )
        axes.axhline(height, color=canvas.colours.ink, linestyle="--", linewidth=1.2)
        axes.set_ylim(0, tree[-1, 2] * 1.12 or 1)
        canvas.handle(axes, "y", "cut")
