"""What the clusters are like, how well each row fits its own, and how they compare with a known label."""

from __future__ import annotations

from typing import Any, Self

from workbench.core.analyses.base import Finding
from workbench.core.analyses.discover.clusters.clustering import (
    SILHOUETTE_ROWS,
    ClusterView,
    Found,
    mean_silhouette,
    verdict,
)
from workbench.core.analyses.discover.plane import commonest_codes, group_colour
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.figures.shapes import Part, heatmap
from workbench.core.frames import require, sampled_places
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.words import count, shorten, unused

DRAWN_CLUSTERS = 12
DRAWN_FEATURES = 14
MOST_LABELS = 20


def _with_clusters(found: Found, fewest: int) -> Found:
    if len(found.labels) < fewest:
        what = "There is only one cluster" if found.labels else "Every row is noise"
        raise Refusal(f"{what}, so there is nothing to compare. Change the method or its options.")
    return found


class Profiles(ClusterView):
    """What sets each cluster apart: its averages in the columns' own units, shaded by how unusual they are."""

    kind = "cluster_profiles"
    label = "What sets them apart"

    def compute(self, subject: Subject) -> Finding:
        found = _with_clusters(self.found(subject), 2)
        heads = [unused("Column", found.labels), *found.labels, unused("All rows", found.labels)]
        lines = [[name, *means] for name, means in zip(found.bundle["features"], found.bundle["means"], strict=True)]
        tables = {"In words": found.table(), "Averages": pd.DataFrame(lines, columns=heads)}
        summary = f"The clusters differ most in {lines[0][0]}. Red is above the average of all rows, and blue below."
        if len(found.labels) > DRAWN_CLUSTERS or len(lines) > DRAWN_FEATURES:
            summary += " The chart has the largest clusters and the most telling columns; the tables have more."
        leads = {"In words": found.lead}
        return Finding(summary, found.bundle["said"], found, tables, dict(leads), actions=[self.adding(subject)])

    def draw(self, chart: Found, canvas: Canvas) -> None:
        labels, features = chart.labels[:DRAWN_CLUSTERS], chart.bundle["features"][:DRAWN_FEATURES]
        gaps = np.pad(chart.bundle["gaps"][: len(features), : len(labels)], ((0, 0), (0, 1)))

        def part(_: int, code: int) -> Part:
            if code == len(labels):
                return "All rows", None
            traits = "; ".join(chart.bundle["traits"][code])
            return f"{labels[code]}, {count(chart.sizes[code], 'row')}: {traits}", chart.lead(code)

        axes, reach = canvas.axes(), max(1.0, np.abs(gaps).max()) * 1.6  # Pale enough to write on.
        heads, scale = [*labels, "All rows"], "Standard deviations from the average"
        heatmap(canvas, axes, gaps, features, heads, part, (-reach, reach), lambda _: " ", scale)
        for row, means in enumerate(chart.bundle["means"][: len(features)]):
            for place, mean in enumerate([*means[: len(labels)], means[-1]]):
                axes.text(place, row, mean, ha="center", va="center", size=9 if len(labels) < 8 else 7)


class Silhouette(ClusterView):
    """How well each row fits its cluster, from -1 to 1. A row below 0 is nearer to another cluster."""

    kind = "silhouette"
    label = "Silhouette plot"

    def compute(self, subject: Subject) -> Finding:
        found = _with_clusters(self.found(subject), 2)
        widths, codes = found.bundle["silhouettes"], found.codes[sampled_places(len(found.codes), SILHOUETTE_ROWS)]
        if np.isnan(mean := mean_silhouette(widths)):
            raise Refusal("A silhouette needs two clusters, and more rows than clusters. Ask for another number.")
        blades = [np.sort(widths[codes == code])[::-1] for code in range(len(found.labels))]
        table = found.table()[["Cluster", "Rows"]][: len(blades)].assign(Silhouette=[*map(mean_silhouette, blades)])
        summary = f"The mean silhouette is {mean:.3f}: the clusters are {verdict(mean)}."
        summary += f" {(widths < 0).sum() / (codes >= 0).sum():.1%} of the rows are nearer to another cluster."
        basis = found.bundle["said"] + (
            f" Measured on a random {len(codes):,}." if len(codes) < len(found.codes) else ""
        )
        return Finding(summary, basis, (found, blades, mean), {"Clusters": table}, {"Clusters": found.lead})

    def draw(self, chart: tuple[Found, list[np.ndarray], float], canvas: Canvas) -> None:
        found, blades, mean = chart
        axes, top, ticks = canvas.axes("Silhouette", grid="x"), 0.0, []
        space = sum(map(len, blades)) / 60
        for code, blade in enumerate(blades[:30]):
            edges = top + np.arange(len(blade) + 1)
            axes.stairs(blade, edges, orientation="horizontal", fill=True, color=group_colour(canvas, code))
            tip = f"{found.labels[code]}: {count(found.sizes[code], 'row')}"
            canvas.mark(axes, (-1, 1), (top, edges[-1]), tip, found.lead(code))
            ticks.append(top + len(blade) / 2)
            top = edges[-1] + space
        axes.axvline(mean, color=canvas.colours.ink, linestyle="--", linewidth=1.2)
        axes.set_yticks(ticks, [shorten(name, 22) for name in found.labels[: len(ticks)]])
        axes.set(ylim=(top, -space), xlim=(min(-0.1, axes.get_xlim()[0]), 1))


class AgainstLabel(ClusterView):
    """The clusters against a label that is already known. Click a cell to see its rows."""

    kind = "cluster_cross_table"
    label = "Against a label"
    known: str = option("", "Known label", offer=columns("category", "boolean", "number", "text"))

    def fill(self, scope: Scope) -> Self:
        schema = scope.schema
        few = [
            name for name in schema.informative("category", "boolean") if schema.by_name[name].distinct <= MOST_LABELS
        ]
        few += [name for name in schema.informative("number", "text") if schema.by_name[name].distinct <= 10][::-1]
        best = scope.target if scope.target in few else next(iter(few), "")
        return self if self.known in schema.by_name else self.but(known=best)

    def compute(self, subject: Subject) -> Finding:
        from sklearn.metrics import adjusted_rand_score

        require(subject.frame, [self.known])
        found = _with_clusters(self.found(subject), 1)
        column = subject.frame[self.known].iloc[self.members(subject, found)]
        if not (known := column.notna().to_numpy()).any():
            raise Refusal(f"“{self.known}” has no values in the clustered rows. Choose another label.")
        index = adjusted_rand_score(pd.factorize(column)[0][known], found.codes[known])
        codes, levels = commonest_codes(column, MOST_LABELS)
        codes = np.where(codes < 0, len(levels), codes)[known]
        levels += [unused("Other", levels)] if codes.max() == len(levels) else []
        names = found.table()["Cluster"].tolist()
        cells = found.codes[known] % (len(found.labels) + 1) * len(levels) + codes
        counts = np.bincount(cells, minlength=len(names) * len(levels)).reshape(len(names), len(levels))
        table = pd.DataFrame(counts, columns=levels)
        table.insert(0, unused("Cluster", levels), names)
        summary = f"The adjusted Rand index against {self.known} is {index:.3f}: 1 is a perfect match, and 0 is chance."
        if self.known in self.chosen(subject):
            summary += " The label is one of the clustered columns, which flatters the match."
        basis = found.bundle["said"] + (
            f" {count(int((~known).sum()), 'row')} had no label." if not known.all() else ""
        )

        def lead(row: int, place: int) -> Lead:
            return Lead(rows=lambda: found.rows[known][cells == row * len(levels) + place])

        chart = (counts[:MOST_LABELS], names[:MOST_LABELS], levels, lead)
        return Finding(summary, basis, chart, {"Cross-table": table}, {"Cross-table": found.lead})

    def draw(self, chart: tuple[np.ndarray, list[str], list[str], Any], canvas: Canvas) -> None:
        counts, names, levels, lead = chart

        def part(row: int, place: int) -> Part:
            cell = counts[row, place]
            return f"{names[row]}, {levels[place]}: {count(cell, 'row')}", lead(row, place) if cell else None

        axes = canvas.axes(shorten(self.known, 50))
        heatmap(canvas, axes, counts, names, levels, part, (0, counts.max()), "{:,}".format, "Rows")
