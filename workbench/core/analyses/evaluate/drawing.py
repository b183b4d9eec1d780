"""Pieces of charts that several views draw."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.figures.shapes import label_rows
from workbench.core.lazy import np, pd
from workbench.core.words import count, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABELLED_CLASSES, NAMED_CLASSES = 14, 40


def name_rows(canvas: Canvas, axes: Axes, names: Sequence[str], fewest: int = 4) -> None:
    """Label a chart that has a line for each name, the first at the top."""
    label_rows(canvas, axes, names)
    axes.set_ylim(max(len(names), fewest) - 0.4, -0.6)
    axes.set_navigate(False)


def mark_rows(canvas: Canvas, axes: Axes, tips: Sequence[str], lead: Callable[[int], Lead | None]) -> None:
    for place, tip in enumerate(tips):
        canvas.mark(axes, axes.get_xlim(), (place - 0.5, place + 0.5), tip, lead(place))


def legend(axes: Axes, entries: Sequence[tuple[Any, str]], **options: Any) -> None:
    """Given by hand, since an automatic legend leaves out a name that starts with an underscore."""
    axes.legend([handle for handle, _ in entries], [shorten(name, 44) for _, name in entries], fontsize=8, **options)


def is_measured(column: pd.Series) -> bool:
    """Whether its values lie along an axis, rather than being names."""
    return column.dtype.kind in "iufM"


def along(axes: Axes, values: pd.Series, direction: str = "x") -> np.ndarray:
    """Label an axis for these values of a column, and return their places on it."""
    import matplotlib.dates

    axis = axes.xaxis if direction == "x" else axes.yaxis
    axis.set_label_text(shorten(values.name, 40))
    if values.dtype.kind == "M":
        axis.set_major_locator(locator := matplotlib.dates.AutoDateLocator(minticks=3, maxticks=7))
        axis.set_major_formatter(matplotlib.dates.ConciseDateFormatter(locator))
    elif not is_measured(values):
        names = [shorten(value, 16) for value in values]
        slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if direction == "x" and len("".join(names)) > 36 else {}
        axis.set_ticks(range(len(values)), names, **slant)
    return places(values, values)


def places(values: pd.Series, shown: pd.Series) -> np.ndarray:
    """Where values lie on the axis that `along` made for `shown`; NaN where they are not on it."""
    import matplotlib.dates

    if values.dtype.kind == "M":
        return np.asarray(matplotlib.dates.date2num(values.to_numpy()))
    if is_measured(values):
        numbers = values.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(numbers), numbers, np.nan)
    found = pd.Index(shown.astype(str)).get_indexer(pd.Index(values.astype(str)))
    return np.where(found < 0, np.nan, found)


def dot_places(values: pd.Series, shown: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """Like `places`, with the dots of one category spread out."""
    return places(values, shown) + (0 if is_measured(shown) else rng.uniform(-0.3, 0.3, len(values)))


def draw_matrix(
    canvas: Canvas,
    axes: Axes,
    counts: np.ndarray,
    classes: Sequence[str],
    rows: Callable[[int, int], np.ndarray],
    shares: np.ndarray | None = None,
) -> None:
    """A confusion matrix whose cells lead to `rows(actual, predicted)`."""
    shown, size = counts if shares is None else shares, len(classes)
    image = axes.imshow(shown, cmap=canvas.colours.sequential, vmin=0, vmax=shown.max() or 1, aspect="auto")
    named = range(0, size, 1 + (size - 1) // NAMED_CLASSES)
    names = [shorten(classes[code], 18) for code in named]
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if len("".join(names)) > 50 else {}
    axes.set_xticks(named, names, **slant)
    axes.set_yticks(named, names)
    axes.set(xlabel="Predicted", ylabel="Actual")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_navigate(size > LABELLED_CLASSES)

    def lead(actual: int, predicted: int) -> Lead:
        return Lead(rows=lambda: rows(actual, predicted))

    brightness = image.to_rgba(shown)[..., :3] @ (0.3, 0.59, 0.11)
    for (y, x), amount in np.ndenumerate(counts):
        if size <= LABELLED_CLASSES:
            text = f"{amount:,}" if shares is None else f"{shares[y, x]:.{int(size <= 8)}%}"
            colour = "black" if brightness[y, x] > 0.55 else "white"
            axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=12 if size <= 4 else 8)
        if amount:
            tip = f"Actual {classes[y]}, predicted {classes[x]}: {count(int(amount), 'row')}"
            canvas.mark(axes, (x - 0.5, x + 0.5), (y - 0.5, y + 0.5), tip, lead(y, x))
