"""Many columns on a flat picture: principal components and t-SNE."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from workbench.core import progress
from workbench.core.analyses.base import Finding
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.inputs import Inputs
from workbench.core.analyses.discover.matrix import Prepared, prepared_matrix, principal_axes
from workbench.core.analyses.discover.plane import Cloud
from workbench.core.analyses.discover.sharing import Sharing, computed
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, listing, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_COMPONENTS = 200
LISTED_COMPONENTS = 20
ARROWS = 8
MAPPED_WIDTH = 50


class Coloured(Inputs):
    colour: str | None = option(None, "Colour by", offer=lambda *given: {"": "Nothing", **columns()(*given)})


class DimensionView(Sharing, Coloured):
    group = "Dimensions"
    shared = Coloured

    def fill(self, scope: Scope) -> Self:
        schema = scope.schema
        if self.colour == "" or self.colour in schema.by_name:
            return self
        few = (name for name in schema.informative("category", "boolean") if schema.by_name[name].distinct <= 10)
        return self.but(colour=scope.target if scope.target in schema.by_name else next(few, ""))

    def cloud(self, subject: Subject, points: np.ndarray, titles: list[str], positions: np.ndarray) -> Cloud:
        cloud = Cloud(points, titles, subject.frame.index.to_numpy()[positions])
        return cloud.coloured_by(subject.frame, self.colour or "", positions)

    def components(self, subject: Subject) -> Bundle:
        def fit() -> Bundle:
            progress.report("Finding the components")
            prepared = self.prepared(subject)
            directions, variance = principal_axes(_two_or_more(prepared.matrix), MOST_COMPONENTS)
            squares = np.einsum("ij,ij->", prepared.matrix, prepared.matrix, dtype=float)
            return {
                "directions": directions,
                "shares": variance / squares * (len(prepared.matrix) - 1),
                "names": prepared.names,
                "said": self.basis(subject, prepared),
            }

        key = ("components", self.preparation(self.chosen(subject)))
        return computed(subject, key, fit, self.is_small(subject))


def _two_or_more(matrix: np.ndarray) -> np.ndarray:
    if matrix.shape[1] < 2:
        raise Refusal("This needs at least two columns. Tick more under Columns.")
    return matrix


def _component_tables(found: Bundle) -> dict[str, pd.DataFrame]:
    names = [f"PC{n + 1}" for n in range(len(found["shares"]))]
    variance = {"Component": names, "Share of the variance": found["shares"], "Together": found["shares"].cumsum()}
    loadings = dict(zip(names[:LISTED_COMPONENTS], found["directions"], strict=False))
    return {"Variance": pd.DataFrame(variance), "Loadings": pd.DataFrame({"Column": found["names"], **loadings})}


class Components(DimensionView):
    """PCA: the rows along the directions in which they differ most. Arrows show which way each column grows."""

    kind = "pca_biplot"
    label = "PCA biplot"
    across: int = option(1, "Component across", low=1, high=MOST_COMPONENTS)
    up: int = option(2, "Component up", low=1, high=MOST_COMPONENTS)
    arrows: bool = option(True, "Show the columns as arrows")

    def compute(self, subject: Subject) -> Finding:
        found, pair = self.components(subject), [self.across - 1, self.up - 1]
        if max(pair) >= len(found["shares"]):
            raise Refusal(f"There are only {len(found['shares'])} components. Choose a lower number.")
        prepared, directions, shares = self.prepared(subject), found["directions"][pair], found["shares"][pair]
        titles = [f"PC{n + 1} ({share:.1%} of the variance)" for n, share in zip(pair, shares, strict=True)]
        cloud = self.cloud(subject, prepared.matrix @ directions.T, titles, prepared.positions)
        leaders = [found["names"][np.abs(direction).argmax()] for direction in directions]
        summary = f"This picture holds {found['shares'][sorted(set(pair))].sum():.0%} of the variance."
        summary += f" PC{self.across} leans most on {leaders[0]}, and PC{self.up} on {leaders[1]}."
        into = [f"PC{n + 1}" for n in range(max(pair) + 1)]
        actions = [AddComponents.offer(self, subject.frame, into, columns=tuple(self.chosen(subject)))]
        chart = (cloud, (directions * shares[:, None].clip(0) ** 0.5).T, found["names"])
        return Finding(summary, found["said"] + cloud.remark, chart, _component_tables(found), actions=actions)

    def draw(self, chart: tuple[Cloud, np.ndarray, list[str]], canvas: Canvas) -> None:
        cloud, loadings, names = chart
        axes = cloud.draw(canvas)
        if self.arrows and loadings.any():
            longest = np.argsort(-np.hypot(*loadings.T), kind="stable")[:ARROWS]
            room = np.abs(cloud.points[sampled_places(len(cloud.points), 5000)]).max(axis=0)
            tips = loadings[longest] * 0.8 / (np.abs(loadings).max(axis=0) / np.maximum(room, 1e-12)).max()
            _draw_arrows(canvas, axes, tips, [names[n] for n in longest])


def _draw_arrows(canvas: Canvas, axes: Axes, tips: np.ndarray, names: list[str]) -> None:
    axes.update_datalim(tips * 1.2)
    axes.autoscale_view()
    line, last = np.ptp(axes.get_ylim()) * 0.05, {True: -np.inf, False: -np.inf}
    backing = {"fc": canvas.colours.paper, "alpha": 0.75, "pad": 1, "lw": 0}
    for place in np.argsort(tips[:, 1]):
        x, y = tips[place]
        axes.annotate("", (x, y), (0, 0), arrowprops={"arrowstyle": "->", "color": canvas.colours.ink})
        right = bool(x >= 0)
        last[right] = max(y + np.sign(y) * line * 0.6, last[right] + line)  # Labels on one side must not overlap.
        axes.text(x, last[right], shorten(names[place], 20), ha="center", va="center", bbox=backing, clip_on=True)


class Variance(DimensionView):
    """How much of the rows' variety each principal component holds, and how many it takes to keep most of it."""

    kind = "pca_variance"
    label = "Explained variance"
    hidden = ("colour",)
    keep: float = option(0.9, "Share to keep", low=0.5, high=1.0, editor="slider")

    def compute(self, subject: Subject) -> Finding:
        found = self.components(subject)
        together = found["shares"].cumsum()
        needed = min(int(np.searchsorted(together, self.keep - 1e-6)) + 1, len(together))
        summary = f"It takes {count(needed, 'component')} to hold {together[needed - 1]:.1%} of the variance"
        summary += f" of {count(len(found['names']), 'column')}."
        into = [f"PC{n + 1}" for n in range(needed)]
        actions = [AddComponents.offer(self, subject.frame, into, columns=tuple(self.chosen(subject)))]
        chart = found["shares"][: max(LISTED_COMPONENTS, needed + 5)]
        return Finding(summary, found["said"], chart, _component_tables(found), actions=actions)

    def draw(self, chart: np.ndarray, canvas: Canvas) -> None:
        axes, places = canvas.axes("Component", "Share of the variance", grid="y"), np.arange(1, len(chart) + 1)
        axes.bar(places, chart, label="Each")
        axes.plot(places, chart.cumsum(), marker=".", color=canvas.colours.nth(1), label="Together")
        axes.axhline(self.keep, color=canvas.colours.faint, linestyle="--", linewidth=1)
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.locator_params(axis="x", integer=True)
        axes.legend(loc="center right")
        for place, share, total in zip(places, chart, chart.cumsum(), strict=True):
            canvas.mark(axes, (place - 0.5, place + 0.5), (0, 1), f"PC{place}: {share:.1%}; together {total:.1%}")
        canvas.handle(axes, "y", "keep")


class AddComponents(AddResult, Inputs):
    """Add the first principal components as columns, one for each name."""

    kind = "add_components"
    label = "Add principal components"

    def source(self) -> str:
        return f"PCA of {listing(self.columns, 3)}"

    def result(self, frame: pd.DataFrame) -> Result:
        return component_columns, {"wanted": len(self.into), **self.preparation(self.usable(frame, list(self.columns)))}


def component_columns(table: pd.DataFrame, wanted: int, **preparation: Any) -> pd.DataFrame:
    prepared = prepared_matrix(table, **preparation)
    directions = principal_axes(prepared.matrix, MOST_COMPONENTS)[0][:wanted]
    return pd.DataFrame(prepared.matrix @ directions.T, prepared.positions, dtype=float)


class Embedding(Inputs):
    perplexity: int = option(30, "Perplexity", "About how many neighbours each row keeps close.", low=2, high=200)
    most: int = option(2000, "Most rows", "A larger table is sampled.", low=50, high=20_000, rare=True)
    seed: int = option(0, "Random seed", low=0, high=2**31 - 1, rare=True)

    def embedding(self, names: list[str]) -> dict[str, Any]:
        return {"perplexity": self.perplexity, "most": self.most, "seed": self.seed, **self.preparation(names)}


class TSNE(DimensionView, Embedding):
    """A map on which rows that are alike lie together. The sizes of groups, and the gaps between them, mean little."""

    kind = "tsne"
    label = "t-SNE"

    def compute(self, subject: Subject) -> Finding:
        names = self.chosen(subject)

        def fit() -> Bundle:
            progress.report("Laying out the map")
            prepared = self.prepared(subject)
            said = self.basis(subject, prepared, self.most)
            if len(prepared.names) > MAPPED_WIDTH:
                said += f" The map is of their first {min(MAPPED_WIDTH, len(prepared.matrix))} principal components."
            return {"map": tsne_map(prepared, self.perplexity, self.most, self.seed), "said": said}

        found = subject.costly((self.kind, self.embedding(names)), fit)
        into, points, positions = ["t-SNE 1", "t-SNE 2"], found["map"].to_numpy(), found["map"].index.to_numpy()
        cloud = self.cloud(subject, points, into, positions)
        table = pd.DataFrame(points, cloud.rows, into)
        summary = "Rows that are alike lie close together. Drag a box around a group to see its rows."
        actions = [AddTSNE.offer(self, subject.frame, into, columns=tuple(names))]
        basis = found["said"] + cloud.remark
        return Finding(summary, basis, cloud, {"Places": table}, raw=frozenset({"Places"}), actions=actions)

    def draw(self, chart: Cloud, canvas: Canvas) -> None:
        chart.draw(canvas)


class AddTSNE(AddResult, Embedding):
    """Add each row's place on a t-SNE map. Rows outside its sample stay blank."""

    kind = "add_tsne"
    label = "Add a t-SNE map"

    def source(self) -> str:
        return f"a map of {listing(self.columns, 3)}"

    def result(self, frame: pd.DataFrame) -> Result:
        return tsne_columns, self.embedding(self.usable(frame, list(self.columns)))


def tsne_columns(table: pd.DataFrame, perplexity: int, most: int, seed: int, **preparation: Any) -> pd.DataFrame:
    return tsne_map(prepared_matrix(table, **preparation), perplexity, most, seed)


def tsne_map(prepared: Prepared, perplexity: int, most: int, seed: int) -> pd.DataFrame:
    from sklearn import manifold

    some = sampled_places(len(prepared.matrix), most, seed)
    matrix = _two_or_more(prepared.matrix[some])
    if len(some) < 5 or not np.ptp(matrix, axis=0).any():
        raise Refusal("A map needs at least 5 rows, and they must differ.")
    if matrix.shape[1] > MAPPED_WIDTH:
        matrix = matrix @ principal_axes(matrix, MAPPED_WIDTH)[0].T
    rounds = 500 if len(some) > 1000 else 1000  # Later rounds cost as much, and mostly spread the same map out.
    model = manifold.TSNE(perplexity=min(perplexity, (len(some) - 1) / 3), max_iter=rounds, random_state=seed)
    return pd.DataFrame(model.fit_transform(matrix), prepared.positions[some], ["x", "y"], dtype=float)
