"""Where the rows are thick and where they are thin, along one column or two."""

from __future__ import annotations

from typing import Any, Literal, Self

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.matrix import Prepared, prepared_matrix
from workbench.core.analyses.discover.outliers import best_mixture
from workbench.core.analyses.discover.plane import Cloud
from workbench.core.analyses.discover.sharing import computed
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import require, sampled_places
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.scope import Scope, columns
from workbench.core.spec import Spec, option
from workbench.core.store import Bundle
from workbench.core.words import count, listing, number, shorten

METHODS = {"mixture": "Gaussian mixture", "kernel": "Kernel density"}
DENSITY_ROWS = 5000
SHARES = (0.99, 0.9, 0.75, 0.5, 0.25)


class Estimate(Spec):
    x: str = option("", "Across", offer=columns("number"))
    y: str = option("", "Up", offer=columns("number"), blank="Only one column")
    method: Literal["mixture", "kernel"] = option("mixture", "Method", offer=METHODS)
    smoothing: float = option(1.0, "Smoothing", low=0.2, high=3.0, editor="slider", when={"method": "kernel"})
    scale: bool = option(True, "Standardise the numbers", "Or both columns are smoothed in the same unit.", rare=True)
    fill_gaps: bool = option(False, "Fill gaps with the median", "Or rows with a gap are left out.", rare=True)

    def reads(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.x, self.y)))

    def estimate(self, frame: pd.DataFrame) -> dict[str, Any]:
        names = list(dict.fromkeys([self.x, self.y or self.x]))
        require(frame, names, "number")
        return {
            "columns": names,
            **{name: getattr(self, name) for name in ("method", "smoothing", "scale", "fill_gaps")},
        }


class Density(Analysis, Estimate):
    """A smooth estimate of where the rows lie. Rows outside the outer lines are rare."""

    kind = "density_estimate"
    label = "Density"
    group = "Outliers and density"

    def fill(self, scope: Scope) -> Self:
        numbers = scope.schema.names("number")
        if self.x in numbers:
            return self if self.y in numbers else self.but(y="")
        usable = [name for name in scope.schema.informative("number") if not looks_like_id(name)]
        x, y, *_ = [*sorted(usable, key=lambda name: scope.schema.by_name[name].distinct < 20), "", ""]
        return self.but(x=x, y=y)

    def compute(self, subject: Subject) -> Finding:
        frame, settings = subject.frame, self.estimate(subject.frame)
        found = computed(subject, (self.kind, settings), lambda: _survey(frame, **settings), len(frame) <= 2000)
        names, points = settings["columns"], found["points"]
        peak = found["grid"].reshape(-1, len(names))[found["heights"].argmax()]
        where = listing(f"{name} = {number(value)}" for name, value in zip(names, peak, strict=True))
        summary = f"By {found['how']}, the rows are thickest near {where}."
        summary += " Each line encloses the share of the rows that it names." if len(names) > 1 else ""
        basis = rows_used(len(points), len(frame), sampled=found["sampled"])
        basis += " Fitted on standardised numbers." if self.scale else " Fitted on unscaled numbers."
        basis += " Gaps are filled with the median." if self.fill_gaps else " Rows with a gap are left out."
        table = pd.DataFrame({"Share of the rows": SHARES, "Density is above": found["levels"]})
        chart = (found, names, frame.index.to_numpy()[found["positions"]])
        actions = [AddDensity.offer(self, frame, ["Density"])]
        return Finding(summary, basis, chart, {"Levels": table}, actions=actions)

    def draw(self, chart: tuple[Bundle, list[str], np.ndarray], canvas: Canvas) -> None:
        found, names, rows = chart
        grid, heights = found["grid"], found["heights"]
        if len(names) == 1:
            axes = canvas.axes(shorten(names[0], 50), "Density", grid="y")
            axes.hist(found["points"][:, 0], 40, density=True, color=canvas.colours.grid)
            axes.plot(grid[:, 0], heights)
            return
        axes = Cloud(found["points"], names, rows).draw(canvas)
        shares = dict(zip(found["levels"].tolist(), (f"{share:.0%}" for share in SHARES), strict=True))
        lines = axes.contour(
            grid[..., 0], grid[..., 1], heights, sorted(shares), colors=canvas.colours.ink, linewidths=1
        )
        axes.clabel(lines, fmt=shares)


class AddDensity(Estimate, AddResult):
    """Add the estimated density at each row."""

    kind = "add_density"
    label = "Add a density"

    def source(self) -> str:
        return f"{METHODS[self.method]} on {listing(self.reads())}"

    def result(self, frame: pd.DataFrame) -> Result:
        return density_column, self.estimate(frame)


def density_model(table: pd.DataFrame, method: str, smoothing: float, **preparation: Any) -> tuple[Prepared, Any]:
    from sklearn.neighbors import KernelDensity

    prepared = prepared_matrix(table, **preparation)
    some = prepared.matrix[sampled_places(len(prepared.matrix), DENSITY_ROWS)]
    if not np.ptp(some, axis=0).all():
        raise Refusal("One of these columns has the same value in nearly every row. Choose another.")
    if method == "mixture":
        return prepared, best_mixture(some)
    scott = len(some) ** (-1 / (some.shape[1] + 4)) * some.std(axis=0).mean()
    return prepared, KernelDensity(bandwidth=scott * smoothing, rtol=1e-4).fit(some)


def density_at(prepared: Prepared, model: Any, matrix: np.ndarray) -> np.ndarray:
    """In the columns' own units."""
    return np.exp(model.score_samples(matrix)) / prepared.spread.prod()


def density_column(table: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    prepared, model = density_model(table, **settings)
    return pd.DataFrame({"density": density_at(prepared, model, prepared.matrix)}, prepared.positions)


def _survey(frame: pd.DataFrame, **settings: Any) -> Bundle:
    prepared, model = density_model(frame, **settings)
    some = sampled_places(len(prepared.matrix), DENSITY_ROWS)
    matrix, width = prepared.matrix[some], len(prepared.names)
    margin = matrix.std(axis=0) / 2
    sides = np.linspace(matrix.min(axis=0) - margin, matrix.max(axis=0) + margin, 80 if width > 1 else 400).T
    grid = np.stack(np.meshgrid(*sides), axis=-1)
    mixed = settings["method"] == "mixture"
    return {
        "grid": grid * prepared.spread + prepared.centre,
        "heights": density_at(prepared, model, grid.reshape(-1, width)).reshape(grid.shape[:-1]),
        "levels": np.quantile(density_at(prepared, model, matrix), [1 - share for share in SHARES]),
        "points": matrix * prepared.spread + prepared.centre,
        "positions": prepared.positions[some],
        "sampled": len(some) < len(prepared.matrix),
        "how": f"a mixture of {count(model.n_components, 'Gaussian')}" if mixed else "kernel density",
    }
