"""Columns' distributions before and after a step, one above the other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from workbench.core import spread
from workbench.core.figures.canvas import Canvas
from workbench.core.figures.shapes import bars, rectangles, width_of
from workbench.core.frames import sample, type_of
from workbench.core.lazy import np, pd
from workbench.core.steps.table.parts import as_floats, as_text
from workbench.core.words import count, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BARS, LEVELS, PAIRS, LABEL_LENGTH = 30, 8, 2, 16
DRAWN_ROWS = 50_000
Panel = dict[str, Any]  # JSON values: a name, gaps and counts, with either edges or labels.


def panels(before: pd.Series | None, after: pd.Series | None) -> list[Panel | None]:
    """Where both lie in much the same range they share their bars, so that what was lost can be seen."""
    first = None if before is None else _panel(before)
    same = first and after is not None and first["name"] == after.name and first["type"] == type_of(after)
    return [first, None if after is None else _panel(after, first.get("edges") if first and same else None)]


def _panel(column: pd.Series, edges: list[float] | None = None) -> Panel:
    kind, some = type_of(column), sample(column.to_frame(), DRAWN_ROWS).iloc[:, 0]
    panel, scale = (
        {"name": column.name, "type": kind, "gaps": int(column.isna().sum())},
        len(column) / max(len(some), 1),
    )
    some = some.dropna()
    if kind in ("number", "date"):
        values = as_floats(some) if kind == "number" else some.to_numpy("datetime64[s]").astype("int64") / 86_400
        ordered = np.sort(values[np.isfinite(values)])
        shared = bool(edges and len(ordered) and edges[0] <= ordered[0] and ordered[-1] <= edges[-1])
        if edges and shared and ordered[-1] - ordered[0] > (edges[-1] - edges[0]) / 3:
            return panel | {
                "edges": edges,
                "counts": (spread.counts_between(ordered, np.array(edges)) * scale).tolist(),
            }
        if len(distinct := spread.tally(ordered)[0]) > LEVELS:
            usual = spread.bulk(ordered)
            cuts = np.linspace(usual[0], usual[-1], BARS + 1)
            if cuts[-1] - cuts[0] <= 100 * BARS and not (distinct % 1).any():  # As many whole numbers in each bar.
                each = max((cuts[-1] - cuts[0]) // BARS, 1)
                cuts = np.arange(cuts[0] - 0.5, cuts[-1] + each, each)
            counts, far = spread.counts_between(ordered, cuts) * scale, round((len(ordered) - len(usual)) * scale)
            return panel | {"edges": cuts.tolist(), "counts": counts.tolist(), "far": far}
    tally = some.value_counts()
    tally = tally[tally > 0]
    ranked = kind in ("number", "date") or (kind == "category" and column.cat.ordered)
    shown = tally.sort_index() if ranked and len(tally) <= LEVELS else tally.head(LEVELS - (len(tally) > LEVELS))
    names = pd.Series(shown.index)
    labels = as_text(names.round(4) if kind == "number" else names).tolist()
    counts = (shown.to_numpy(float) * scale).tolist()
    if rest := len(tally) - len(shown):
        labels, counts = [*labels, f"({rest:,} others)"], [*counts, float(tally.sum() - shown.sum()) * scale]
    return panel | {"labels": labels, "counts": counts}


def draw_pairs(pairs: list[list[Panel | None]], canvas: Canvas) -> None:
    canvas.figure.set_layout_engine(None)  # Measuring every label would take as long as all the rest.
    for place, pair in enumerate(pairs):
        tones, row = (canvas.colours.faint, canvas.colours.nth(0)), _placed(canvas, pair, place, len(pairs))
        for panel, axes, when, colour in zip(pair, row, ("Before", "After"), tones, strict=True):
            if panel and panel["counts"]:
                _draw(panel, axes, canvas, colour)
            else:
                axes.set_axis_off()
                words = "No values" if panel else "Not there yet" if when == "Before" else "No longer there"
                axes.text(0.5, 0.5, words, ha="center", color=canvas.colours.faint, transform=axes.transAxes)
            extras = [count(panel["gaps"], "gap")] if panel and panel["gaps"] else []
            extras += [f"{panel['far']:,} far off"] if panel and panel.get("far") else []
            title = f"{when}: {shorten(panel['name'], 22)}" if panel else when
            box = axes.get_position()
            start = (place / len(pairs) + 0.01 - box.x0) / box.width  # Above the labels, where there is more room.
            axes.set_title(title + (f" ({', '.join(extras)})" if extras else ""), fontsize=9, x=start)


def _placed(canvas: Canvas, pair: list[Panel | None], place: int, across: int) -> list[Axes]:
    width, height = canvas.size
    sides = [panel.get("labels") or [f"{max(panel['counts'], default=0):,.0f}0"] for panel in pair if panel]
    labels = [shorten(label, LABEL_LENGTH) for side in sides for label in side]
    left = min(width_of(labels) * 1.15 + 12, width / across * 0.6) / width
    size = (1 / across - left - 20 / width, 0.5 - 42 / height)
    return [canvas.figure.add_axes((place / across + left, foot + 22 / height, *size)) for foot in (0.5, 0)]


def _draw(panel: Panel, axes: Axes, canvas: Canvas, colour: str) -> None:
    counts = [round(rows) for rows in panel["counts"]]
    if "labels" in panel:
        labels = [shorten(label, LABEL_LENGTH) for label in panel["labels"]]
        tips = [
            f"{shorten(label, 80)}: {count(rows, 'row')}" for label, rows in zip(panel["labels"], counts, strict=True)
        ]
        bars(canvas, axes, labels, counts, lambda place, _: (tips[place], None), [colour], room=0.4)
        axes.set_xticks([])  # Each bar has its number.
        axes.spines.bottom.set_visible(False)
    else:
        edges = np.array(panel["edges"])
        rectangles(axes, edges[:-1], edges[1:], 0, counts, facecolors=colour)
        axes.set(xlim=(edges[0], edges[-1]), ylim=(0, max(*counts, 1) * 1.05))
        axes.grid(axis="y")
        axes.locator_params(axis="y", nbins=3)
        axes.set_navigate(False)
        for low, high, rows in zip(edges, edges[1:], counts, strict=False):
            canvas.mark(axes, (low, high), (0, rows), count(rows, "row"))
    if panel["type"] == "date" and "edges" in panel:
        ends = panel["edges"][0], panel["edges"][-1]
        axes.set_xticks(ends, [str(np.datetime64(int(day), "D")) for day in ends])
        for text, side in zip(axes.get_xticklabels(), ("left", "right"), strict=True):
            text.set(horizontalalignment=side)
    elif "edges" in panel:
        axes.locator_params(axis="x", nbins=4)
