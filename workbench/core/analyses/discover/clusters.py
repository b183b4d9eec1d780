"""Groups of similar rows."""

from __future__ import annotations

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import names_of, require
from workbench.core.lazy import np, pd
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.store import Bundle


class Clusters(Analysis):
    """Groups of rows that are alike, found by k-means."""

    kind = "clusters"
    label = "Clusters"
    group = "Clusters"
    columns: tuple[str, ...] = option((), "Columns", offer=columns("number"), blank="All number columns")
    k: int = option(3, "Clusters", low=2, high=20, editor="slider")

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        names = list(self.columns) or names_of(frame, "number")
        require(frame, names, "number")
        if len(names) < 2 or len(frame) < self.k:
            raise Refusal(f"This needs two number columns, and at least {self.k} rows.")
        found = subject.costly((self.kind, names, self.k), lambda: _k_means(frame[names], self.k))
        sizes = pd.DataFrame({"Cluster": range(1, self.k + 1), "Rows": np.bincount(found["labels"], minlength=self.k)})
        chart = (found["plane"], found["labels"], frame.index.to_numpy())
        return Finding(
            f"{self.k} clusters, on scaled columns.", rows_used(len(frame), len(frame)), chart, {"Sizes": sizes}
        )

    def draw(self, chart: tuple[np.ndarray, ...], canvas: Canvas) -> None:
        plane, labels, rows = chart
        axes = canvas.axes("First component", "Second component")
        for cluster in range(self.k):
            axes.plot(*plane[labels == cluster][:5000].T, ".", alpha=0.7, label=f"Cluster {cluster + 1}")
        axes.legend(loc="upper right")
        canvas.points(axes, plane[:, 0], plane[:, 1], rows)


def _k_means(frame: pd.DataFrame, k: int) -> Bundle:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    from workbench.core.models.automatic import Automatic

    matrix = Automatic("linear").fit_transform(frame)
    return {"labels": KMeans(k, random_state=0).fit_predict(matrix), "plane": PCA(2).fit_transform(matrix)}
