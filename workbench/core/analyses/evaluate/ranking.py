"""Curves of how well the probabilities rank the rows, and of whether they can be taken at their word."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import GOOD, QualityView, class_option, code_of, models
from workbench.core.analyses.evaluate.drawing import legend
from workbench.core.analyses.evaluate.ranked import Ranked
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.trained import Predictions
from workbench.core.figures.canvas import Canvas, Lead, Range
from workbench.core.lazy import np, pd
from workbench.core.parallel import cores
from workbench.core.scope import Scope
from workbench.core.spec import Values, option
from workbench.core.words import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OVERLAID, MOST_LINES = 3, 10


@dataclass(frozen=True)
class Line:
    name: str
    ranked: Ranked
    points: pd.DataFrame  # With "From probability", and the two columns that are drawn.
    figure: float
    said: Predictions
    code: int


def _ranked(wanted: list[tuple[str, Predictions, int]]) -> list[Ranked]:
    with ThreadPoolExecutor(cores()) as pool:
        sorts = [pool.submit(Ranked.of, said.truth == code, said.answers[:, code]) for _, said, code in wanted]
    return [sort.result() for sort in sorts]


def _is_one_class(values: Values, scope: Scope) -> bool:
    return bool(values["about_class"] or (scope.run and len(scope.run.plan.classes) == 2))


class Curve(QualityView):
    """A line for each model or, with many classes and none chosen, for each class against the rest."""

    group = GOOD
    task = "classification"
    sides: ClassVar[tuple[str, str]]
    measure: ClassVar[str]
    corner: ClassVar[str] = "lower right"
    about_class: str = class_option("This class, against all the others.")
    overlaid: tuple[str, ...] = option(
        (),
        "Models to draw",
        offer=models(),
        when=_is_one_class,
        blank="This and the next best",
    )

    def trace(self, ranked: Ranked) -> tuple[pd.DataFrame, float]:
        """The curve's points, and the number that sums it up."""
        raise NotImplementedError

    def chance(self, share: float) -> tuple[Range, Range]:
        """The x and y of the line to judge it by, for a class with this share of the rows."""
        return (0, 1), (0, 1)

    def sentence(self, line: Line, name: str) -> str:
        raise NotImplementedError

    def compute(self, subject: Subject) -> Finding:
        run, said = subject.trained.run, self.said(subject)
        plan, chosen = run.plan, run.standing().name
        by_class = plan.positive is None and self.about_class not in plan.classes
        if by_class:
            commonest = np.argsort(-np.bincount(said.truth, minlength=len(plan.classes)), kind="stable")[:MOST_LINES]
            wanted = [(plan.classes[code], said, int(code)) for code in sorted(commonest)]
        else:
            able = [row.name for row in run.scored if not self.sealed or row.name in run.revealed]
            usual = list(dict.fromkeys([chosen, *able]))[:OVERLAID]
            names, code = [name for name in self.overlaid if name in able] or usual, code_of(plan, self.about_class)
            wanted = [(name, said if name == chosen else self.said(subject, name), code) for name in names]
        key = ("ranked", self.sealed, chosen, [(name, code) for name, _, code in wanted])  # The four curves share it.
        ranks = subject.remember(key, lambda: _ranked(wanted))
        lines = [
            Line(name, ranked, *self.trace(ranked), its, code)
            for (name, its, code), ranked in zip(wanted, ranks, strict=True)
            if 0 < len(ranked.hits) < ranked.rows
        ]
        if not lines:
            raise Refusal("These rows do not hold both this class and another. Choose another class.")
        heading = "Class" if by_class else "Model"
        figures = pd.DataFrame({heading: [line.name for line in lines], self.measure: [line.figure for line in lines]})
        points = pd.concat([line.points.assign(**{heading: line.name}) for line in lines], ignore_index=True)
        summary = self.sentence(lines[0], f"“{plan.classes[lines[0].code]}”")
        if by_class:
            low, high = (lines[pick(figures[self.measure].to_numpy())] for pick in (np.argmin, np.argmax))
            some = f"the {len(lines)} commonest classes" if len(plan.classes) > MOST_LINES else "each class"
            summary = (
                f"For {some} against the rest, {self.measure} runs from {number(low.figure, 3)} "
                f"(“{low.name}”) to {number(high.figure, 3)} (“{high.name}”)."
            )
        tables = {"Scores": figures, "Points": points[[heading, *lines[0].points.columns]]}
        return Finding(summary, said.basis, (lines, by_class), tables)

    def draw(self, chart: tuple[list[Line], bool], canvas: Canvas) -> None:
        (lines, by_class), (x, y) = chart, self.sides
        axes, entries = canvas.axes(x, y, grid="both"), []
        for place, line in enumerate(lines):
            style = {"color": canvas.colours.nth(place), "zorder": 3 - place / 100, **self.style()}
            (drawn,) = axes.plot(line.points[x], line.points[y], **style)
            entries.append((drawn, f"{line.name} ({number(line.figure, 3)})"))
        across, up = self.chance(len(lines[0].ranked.hits) / lines[0].ranked.rows)
        if not by_class or (across, up) == self.chance(0):
            axes.plot(across, up, "--", color=canvas.colours.faint, linewidth=1)
        axes.set_xlim(-0.01, 1.01)
        axes.set_ylim(bottom=-0.01)
        legend(axes, entries, title=self.measure, title_fontsize=8, loc=self.corner)
        self._lead_to_rows(canvas, axes, lines[0])

    def style(self) -> dict[str, Any]:
        return {}

    def _lead_to_rows(self, canvas: Canvas, axes: Axes, line: Line) -> None:
        """A box around a stretch of the first line leads to the rows that the stretch stands for."""
        (x, y), probabilities = (line.points[side] for side in self.sides), line.said.answers[:, line.code]

        def rows(xs: Range, ys: Range) -> np.ndarray:
            edges = line.points["From probability"]
            inside = edges[x.between(*xs) & y.between(*ys)]
            above = edges[edges > inside.max()].min() if (edges > inside.max()).any() else np.inf
            return line.said.rows[(probabilities >= inside.min()) & (probabilities < above)]

        canvas.on_box(axes, lambda xs, ys: Lead(rows=lambda: rows(xs, ys)))

    def _points(self, thresholds: np.ndarray, x: np.ndarray, y: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"From probability": thresholds, self.sides[0]: x, self.sides[1]: y})


class Roc(Curve):
    """How much of a class is found for each rate of false alarms. The nearer to the top left corner, the better."""

    kind = "roc"
    label = "ROC curve"
    in_report = True
    sides = ("False positive rate", "True positive rate")
    measure = "ROC AUC"

    def trace(self, ranked: Ranked) -> tuple[pd.DataFrame, float]:
        thresholds = np.append(np.inf, ranked.thresholds)
        found, alarms = ranked.called(thresholds)
        return self._points(thresholds, alarms / len(ranked.others), found / len(ranked.hits)), ranked.roc_auc

    def sentence(self, line: Line, name: str) -> str:
        return f"{line.name} ranks a row of {name} above another row {line.figure:.1%} of the time. Chance gives 50%."


class PrecisionRecall(Curve):
    """How often the model is right when it names a class, as it finds more of that class. It suits a rare class."""

    kind = "precision_recall"
    label = "Precision and recall"
    sides = ("Recall", "Precision")
    measure = "Average precision"
    corner = "lower left"

    def trace(self, ranked: Ranked) -> tuple[pd.DataFrame, float]:
        found, alarms = ranked.called(ranked.thresholds)
        recall, precision = np.append(0, found / len(ranked.hits)), np.append(1, found / (found + alarms))
        return self._points(np.append(np.inf, ranked.thresholds), recall, precision), ranked.average_precision

    def style(self) -> dict[str, Any]:
        return {"drawstyle": "steps-pre"}

    def chance(self, share: float) -> tuple[Range, Range]:
        return (0, 1), (share, share)

    def sentence(self, line: Line, name: str) -> str:
        share = number(len(line.ranked.hits) / line.ranked.rows, 3)
        return f"{line.name} has an average precision of {number(line.figure, 3)} for {name}. Chance gives {share}."


class Calibration(Curve):
    """Whether a probability can be taken at its word: of the rows given 70%, about 70% should be of the class."""

    kind = "calibration"
    label = "Calibration"
    sides = ("Predicted probability", "Actual share")
    measure = "Brier score"
    bins: int = option(10, "Groups", "Rows are grouped by probability, equally many in each.", low=2, high=50)

    def trace(self, ranked: Ranked) -> tuple[pd.DataFrame, float]:
        every = np.sort(np.concatenate([ranked.hits, ranked.others]), kind="stable")
        inner = np.interp(np.linspace(0, 1, self.bins + 1)[1:-1] * (ranked.rows - 1), np.arange(ranked.rows), every)
        ends = np.unique([0, *np.searchsorted(every, inner, "right"), ranked.rows])
        starts, rows = ends[:-1], np.diff(ends)
        hits = -np.diff(ranked.called(every[starts])[0], append=0)
        points = self._points(every[starts], np.add.reduceat(every, starts) / rows, hits / rows).assign(Rows=rows)
        return points, float((((1 - ranked.hits) ** 2).sum() + (ranked.others**2).sum()) / ranked.rows)

    def style(self) -> dict[str, Any]:
        return {"marker": "o", "markersize": 4}

    def sentence(self, line: Line, name: str) -> str:
        predicted, actual = (line.points[side] for side in self.sides)
        gap = np.average(np.abs(predicted - actual), weights=line.points["Rows"])
        return (
            f"The probabilities that {line.name} gives to {name} are {gap * 100:.1f} percentage points from the "
            "actual shares, on average. On the dashed line they would be exact."
        )


class Lift(Curve):
    """How many times more of a class you reach by taking the likeliest rows first, than by taking rows at random."""

    kind = "lift"
    label = "Lift"
    sides = ("Share of rows taken, likeliest first", "Lift")
    measure = "Lift in the top 10%"
    corner = "upper right"

    def trace(self, ranked: Ranked) -> tuple[pd.DataFrame, float]:
        cuts = np.sort(np.concatenate([ranked.hits, ranked.others]), kind="stable")[::-1]
        taken = np.linspace(0.01, 1, 100)
        thresholds = cuts[np.ceil(taken * ranked.rows - 1e-9).astype(int) - 1]
        (found, alarms), (sure, sure_alarms) = ranked.called(thresholds), ranked.called(np.nextafter(thresholds, 2))
        # Rows that tie at a cut are taken in proportion, as a random order among them would do on average.
        tied = (taken * ranked.rows - sure - sure_alarms) / (found + alarms - sure - sure_alarms)
        gain = (sure + tied * (found - sure)) / len(ranked.hits)
        points = self._points(thresholds, taken, gain / taken).assign(**{"Share of the class found": gain})
        return points, float(gain[9] / taken[9])

    def chance(self, share: float) -> tuple[Range, Range]:
        return (0, 1), (1, 1)

    def sentence(self, line: Line, name: str) -> str:
        return (
            f"The 10% of rows that {line.name} finds likeliest hold {line.figure / 10:.0%} of {name}: "
            f"{number(line.figure, 2)} times as many as a random 10%."
        )
