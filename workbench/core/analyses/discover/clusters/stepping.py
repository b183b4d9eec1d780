"""k-means and agglomerative merging, one step at a time."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from workbench.core.analyses.base import Finding
from workbench.core.analyses.discover.clusters.clustering import LINKAGES, ClusterView
from workbench.core.analyses.discover.clusters.fitting import merge_tree
from workbench.core.analyses.discover.clusters.seeing import draw_centre, shade_boundaries
from workbench.core.analyses.discover.matrix import Prepared
from workbench.core.analyses.discover.plane import Cloud, projection
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.spec import option
from workbench.core.words import count, number

STEPS = 40


class Stepping(ClusterView):
    step: int = option(0, "Step", low=0, high=STEPS, editor="slider")

    def caption(self) -> str:
        return f"{self.label} (step {self.step})"

    def few(self, subject: Subject, most: int) -> tuple[Prepared, dict[str, Any], Cloud, str]:
        """A sample that is small enough to follow by eye, its plane, its points, and how it was made."""

        def take() -> tuple[Prepared, dict[str, Any], Cloud, str]:
            whole = self.prepared(subject)
            some = sampled_places(len(whole.matrix), most, self.seed)
            part = replace(whole, matrix=whole.matrix[some].astype(float), positions=whole.positions[some])
            plane = projection(part)
            cloud = Cloud(plane["points"], plane["titles"], subject.frame.index.to_numpy()[part.positions])
            return part, plane, cloud, self.basis(subject, whole, most)

        return subject.remember((self.kind, self.preparation(self.chosen(subject)), self.seed), take)

    def walking(self, summary: str, basis: str, chart: Any, table: pd.DataFrame) -> Finding:
        step = min(self.step, len(table) - 1)
        moves = {"Back": step - 1, "Next step": step + 1}
        actions = [Action(text=text, change=self.but(step=to % len(table))) for text, to in moves.items()]
        leads: Any = {"Steps": lambda row: Lead(change=self.but(step=row))}
        return Finding(summary, basis, chart, {"Steps": table}, leads, actions=actions)


class KMeansSteps(Stepping):
    """k-means from one random start: rows join the nearest centre, centres move to the middle of their rows."""

    kind = "k_means_steps"
    label = "k-means step by step"
    hidden = ("names", "method", "linkage", "cut", "radius", "neighbours", "smallest", "starts")
    k: int = option(3, "Number of clusters", low=1, high=30, editor="slider")

    def compute(self, subject: Subject) -> Finding:
        from scipy.spatial.distance import cdist

        part, plane, cloud, basis = self.few(subject, 1000)
        matrix, distinct = part.matrix, np.unique(part.matrix, axis=0, return_index=True)[1]
        if self.k > len(distinct):
            raise Refusal(
                f"{self.k} clusters cannot be made of {count(len(distinct), 'different row')}. Ask for fewer."
            )
        first = np.random.default_rng(self.seed).choice(distinct, self.k, replace=False)
        both = np.column_stack([cloud.points, matrix])  # A centre's place on the plane is averaged along with it.
        centres, codes = both[first], np.full(len(matrix), -1)
        states, lines = [(centres, codes)], [("Random rows become the first centres.", np.nan)]
        while len(states) <= STEPS and not lines[-1][0].startswith("No row"):
            if len(states) % 2:
                before, codes = codes, cdist(matrix, centres[:, 2:]).argmin(axis=1)
                moved = int((codes != before).sum())
                said = (
                    f"Each row joins its nearest centre: {moved:,} changed." if moved else "No row changes: it is done."
                )
            else:
                means = [both[codes == code].mean(axis=0) if code in codes else centres[code] for code in range(self.k)]
                centres, said = np.array(means), "Each centre moves to the mean of its rows."
            states.append((centres, codes))
            lines.append((said, ((matrix - centres[codes, 2:]) ** 2).sum()))
        step = min(self.step, len(states) - 1)
        table = pd.DataFrame(lines, columns=["What happens", "Inertia"]).rename_axis("Step").reset_index()
        names = [f"Centre {code + 1}" for code in range(self.k)]
        coloured = replace(cloud, colour=states[step][1], groups=names, rest="Not yet placed")
        trail = np.array([centres for centres, _ in states[: step + 1]])
        summary = f"Step {step} of {len(states) - 1}. {lines[step][0]}"
        summary += f" The inertia is {number(lines[step][1])}." if step else ""
        return self.walking(summary, basis, (coloured, trail, plane), table)

    def draw(self, chart: tuple[Cloud, np.ndarray, dict[str, Any]], canvas: Canvas) -> None:
        cloud, trail, plane = chart
        axes = cloud.draw(canvas)
        axes.plot(trail[:, :, 0], trail[:, :, 1], color=canvas.colours.ink, linewidth=1, marker=".")
        shade_boundaries(canvas, axes, trail[-1, :, 2:], plane["basis"], plane["offset"])
        for code, centre in enumerate(trail[-1, :, :2]):
            draw_centre(canvas, axes, centre, code)


class MergingSteps(Stepping):
    """Agglomerative clustering of a few rows: each starts alone, and the two closest clusters merge at each step."""

    kind = "merging_steps"
    label = "Merging step by step"
    hidden = ("names", "method", "k", "cut", "radius", "neighbours", "smallest", "starts")
    linkage: Any = option("ward", "Linkage", "How the distance of two clusters is measured.", offer=LINKAGES)

    def compute(self, subject: Subject) -> Finding:
        part, _, cloud, basis = self.few(subject, 25)
        tree, rows = merge_tree(part.matrix, self.linkage), len(part.matrix)
        step = min(self.step, len(tree))
        members = [[row] for row in range(rows)]
        lines = [("Every row is a cluster of its own.", rows, np.nan)]
        for left, right, height, _ in tree:
            sides = members[int(left)], members[int(right)]
            members.append(sides[0] + sides[1])
            said = f"Clusters of {len(sides[0])} and {count(len(sides[1]), 'row')} merge."
            lines.append((said, lines[-1][1] - 1, height))
        merged = set(tree[:step, :2].ravel().tolist())
        groups = [members[node] for node in range(rows, rows + step) if node not in merged]
        table = pd.DataFrame(lines, columns=["What happens", "Clusters", "Distance"]).rename_axis("Step").reset_index()
        summary = f"Step {step} of {len(tree)}. {lines[step][0]} That leaves {count(lines[step][1], 'cluster')}."
        return self.walking(summary, basis, (cloud, groups), table)

    def draw(self, chart: tuple[Cloud, list[list[int]]], canvas: Canvas) -> None:
        from matplotlib.colors import to_rgb
        from scipy.spatial import ConvexHull

        cloud, groups = chart
        axes = cloud.draw(canvas)
        for group in groups:
            points = cloud.points[group]
            outline = points[ConvexHull(points, qhull_options="QJ").vertices] if len(points) > 3 else points
            newest = (np.array(to_rgb(canvas.colours.nth(1))) + to_rgb(canvas.colours.paper)) / 2
            colour = tuple(newest) if group is groups[-1] else canvas.colours.grid
            axes.fill(*outline.T, color=colour, linewidth=16, joinstyle="round", capstyle="round", zorder=1)
