"""How far off a regression is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import GOOD, QualityView
from workbench.core.analyses.evaluate.confusion import score_column
from workbench.core.analyses.evaluate.drawing import along, legend
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.trained import Predictions
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.figures.cloud import cloud
from workbench.core.frames import names_of, require
from workbench.core.lazy import np, pd
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.words import count, number, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BARS, TIME_POINTS = 40, 600
ERROR = "Actual minus predicted"


def _scatter(canvas: Canvas, axes: Axes, x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> None:
    axes.update_datalim([(x.min(), y.min()), (x.max(), y.max())])
    axes.autoscale_view()
    cloud(canvas, axes, [(x, y)], [canvas.colours.nth(0)])
    axes.grid()
    canvas.points(axes, x, y, rows)


class PredictedActual(QualityView):
    """Each row's prediction against its true value. A perfect model would put every dot on the line."""

    kind = "predicted_actual"
    label = "Predicted and actual"
    group = GOOD
    task = "regression"
    in_report = True

    def compute(self, subject: Subject) -> Finding:
        said, target = self.said(subject), subject.trained.plan.target
        found = score_column(said.truth, said.answers, None, said.predicted)
        summary = f"It is off by {number(found['MAE'])} on average"
        if found["R²"] > 0:
            summary += f", and explains {found['R²']:.1%} of the variation in “{target}”."
        else:
            summary += ", which is no better than always answering with the average."
        table = found.rename_axis("Metric").reset_index(name="Value")
        return Finding(summary, said.basis, (said, target), {"Scores": table})

    def draw(self, chart: tuple[Predictions, str], canvas: Canvas) -> None:
        said, target = chart[0], shorten(chart[1], 40)
        axes, middle = canvas.axes(f"Actual {target}", f"Predicted {target}"), float(said.truth.mean())
        _scatter(canvas, axes, said.truth, said.predicted, said.rows)
        axes.axline((middle, middle), slope=1, color=canvas.colours.faint, linewidth=1, linestyle="--")


class Residuals(QualityView):
    """Each row's error against its prediction, and how the errors are spread. A good model leaves no pattern."""

    kind = "residuals"
    label = "Residuals"
    group = GOOD
    task = "regression"
    in_report = True

    def compute(self, subject: Subject) -> Finding:
        said = self.said(subject)
        errors = said.truth - said.predicted
        half, most = np.quantile(np.abs(errors), (0.5, 0.9))
        summary = f"Half of the predictions are within {number(half)} of the truth, and 90% within {number(most)}."
        if abs(bias := errors.mean()) > max(3 / np.sqrt(len(errors)), 0.05) * errors.std():
            summary += f" On average they are too {'low' if bias > 0 else 'high'} by {number(abs(bias))}."
        spread = max(np.ptp(errors), np.abs(errors).max() * 1e-9) or 1
        counts, edges = np.histogram(errors, BARS, (errors.min(), max(errors.max(), errors.min() + spread)))
        bars = pd.DataFrame({"Error from": edges[:-1], "To": edges[1:], "Rows": counts})
        return Finding(summary, said.basis, (said, errors, bars), {"Distribution": bars})

    def draw(self, chart: tuple[Predictions, np.ndarray, pd.DataFrame], canvas: Canvas) -> None:
        said, errors, bars = chart
        dots, spread = canvas.figure.subplots(1, 2, sharey=True, width_ratios=(4, 1))
        _scatter(canvas, dots, said.predicted, errors, said.rows)
        dots.set(xlabel="Predicted", ylabel=ERROR)
        edges = np.append(bars["Error from"], bars["To"].iloc[-1])
        spread.stairs(bars["Rows"], edges, orientation="horizontal", fill=True, color=canvas.colours.nth(0))
        spread.set(xlabel="Rows")
        spread.locator_params(axis="x", nbins=2)
        spread.set_navigate(False)
        for axes in (dots, spread):
            axes.axhline(0, color=canvas.colours.faint, linewidth=1)

        def between(low: float, high: float) -> Lead:
            return Lead(rows=lambda: said.rows[(errors >= low) & ((errors < high) | (high == edges[-1]))])

        for low, high, rows in bars[bars["Rows"] > 0].itertuples(index=False):
            tip = f"Error from {number(low)} to {number(high)}: {count(rows, 'row')}"
            canvas.mark(spread, spread.get_xlim(), (low, high), tip, between(low, high))


class OverTime(QualityView):
    """True values, predictions and errors in the order of the rows. It shows whether the model ages."""

    kind = "over_time"
    label = "Over time"
    group = GOOD
    task = "regression"
    by: str = option("", "Order by", offer=columns("date", "number"), blank="Automatic")

    def compute(self, subject: Subject) -> Finding:
        said, frame, plan = self.said(subject), subject.trained.frame, subject.trained.plan
        ordered = [plan.by] if plan.forward else names_of(frame, "date")
        by = self.by or next((name for name in ordered if name and frame[name].dtype.kind in "iufM"), "")
        positions = frame.index.get_indexer(pd.Index(said.rows))
        if by:
            require(frame, [by], "date", "number")
        when = frame[by].take(positions).replace([np.inf, -np.inf], np.nan) if by else pd.Series(positions + 1)
        order = when.reset_index(drop=True).dropna().sort_values(kind="stable").index.to_numpy()
        if not len(order):
            raise Refusal(f"“{by}” has no value in these rows. Choose another column to order by.")
        step = -(-len(order) // TIME_POINTS)
        starts, errors = np.arange(0, len(order), step), (said.truth - said.predicted)[order]
        sizes = np.diff(starts, append=len(order))
        series = {"Actual": said.truth[order], "Predicted": said.predicted[order], ERROR: errors}
        points = pd.DataFrame({name: np.add.reduceat(values, starts) / sizes for name, values in series.items()})
        points.insert(0, "When", when.to_numpy()[order[starts + (sizes - 1) // 2]])
        quarter = max(len(order) // 4, 1)
        early, late = (number(np.abs(part).mean()) for part in (errors[:quarter], errors[-quarter:]))
        summary = f"It is off by {early} on average in the first quarter of the rows, and by {late} in the last."
        basis = said.basis + (f" Each point is the mean of {step:,} rows in turn." if step > 1 else "")
        if unplaced := len(said.rows) - len(order):
            basis += f" Left out {count(unplaced, 'row')} with no “{by}”."
        chart = (points, by or "Row order", plan.target, np.split(said.rows[order], starts[1:]))
        return Finding(summary, basis, chart, {"Points": points})

    def draw(self, chart: tuple[pd.DataFrame, str, str, list[np.ndarray]], canvas: Canvas) -> None:
        points, by, target, rows = chart
        values, errors = canvas.figure.subplots(2, 1, sharex=True, height_ratios=(2, 1))
        x = along(errors, points["When"].rename(by))
        lines = [(values.plot(x, points[name], linewidth=1.2)[0], name) for name in ("Actual", "Predicted")]
        legend(values, lines, loc="upper left", ncols=2)
        errors.plot(x, points[ERROR], linewidth=1, color=canvas.colours.nth(2))
        errors.axhline(0, color=canvas.colours.faint, linewidth=1)

        def during(low: float, high: float) -> np.ndarray:
            return np.concatenate([rows[0][:0], *(rows[at] for at in np.flatnonzero((x >= low) & (x <= high)))])

        for axes, name in ((values, shorten(target)), (errors, "Error")):
            axes.set_ylabel(name)
            axes.grid()
            canvas.on_box(axes, lambda xs, _: Lead(rows=lambda: during(*xs)))
