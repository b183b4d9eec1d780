"""The regression table, its residual plots, and the step that adds its fitted values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Self

from workbench.core import progress
from workbench.core.analyses.base import Finding, rows_used
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.inputs import candidates
from workbench.core.analyses.discover.plane import Cloud
from workbench.core.analyses.discover.regression.design import SHAPE_NAMES, design_matrix, fitted_columns
from workbench.core.analyses.discover.regression.inference import Separated, infer
from workbench.core.analyses.discover.sharing import Sharing, computed, recast
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import require, sampled_places
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.notes import Action, Note
from workbench.core.scope import Scope, columns, levels
from workbench.core.spec import Spec, Values, option
from workbench.core.store import Bundle
from workbench.core.words import count, listing, number, quoted

PREDICTORS = columns("number", "category", "boolean", "date")
SHAPES = {"plain": "As it is", **{shape: name.format("x") for shape, name in SHAPE_NAMES.items()}}
DEFAULT_PREDICTORS = 15
HIGH_VIF = 10


def _is_number(name: str, scope: Scope) -> bool:
    return name in scope.schema.by_name and scope.schema.by_name[name].type == "number"


def _shapes(values: Values, scope: Scope) -> dict[str, str]:
    return {**SHAPES, "levels": "As a category"} if _is_number(values["column"], scope) else {"plain": "As it is"}


def _has_levels(values: Values, scope: Scope) -> bool:
    return values["shape"] == "levels" or not _is_number(values["column"], scope)


def _is_logistic(values: Values, scope: Scope) -> bool:
    column = scope.schema.by_name.get(values["outcome"])
    implied = column is not None and (column.type != "number" or column.distinct == 2)
    return values["family"] == "logistic" or (not values["family"] and implied)


class Term(Spec):
    kind = "regression_term"
    label = "Term"
    column: str = option("", "Column", offer=PREDICTORS)
    shape: Literal["plain", "log", "log1p", "sqrt", "square", "cube", "levels"] = option("plain", "Form", offer=_shapes)
    reference: str = option(
        "",
        "Reference level",
        "The others are compared with it.",
        offer=levels("column"),
        blank="First",
        when=_has_levels,
    )
    times: str = option("", "Multiplied by", "This makes an interaction.", offer=PREDICTORS, blank="Nothing")

    @classmethod
    def suggest(cls, scope: Scope) -> Self:
        names = scope.schema.informative("number", "category", "boolean")
        usable = (name for name in names if name != scope.outer.get("outcome") and not looks_like_id(name))
        return cls(column=next(iter(scope.outer.get("columns", ())), None) or next(usable, ""))

    def caption(self) -> str:
        return " × ".join(filter(None, [SHAPE_NAMES.get(self.shape, "{}").format(self.column), self.times]))


class Regression(Spec):
    outcome: str = option("", "Outcome", offer=columns("number", "category", "boolean"))
    family: Literal["", "linear", "logistic"] = option(
        "", "Model", offer={"linear": "Linear (OLS)", "logistic": "Logistic"}, blank="To suit the outcome", rare=True
    )
    event: str = option("", "Chance of", offer=levels("outcome"), blank="The later of two values", when=_is_logistic)
    columns: tuple[str, ...] = option(
        (), "Predictors", "Columns that enter as they are.", offer=PREDICTORS, blank="Chosen for you"
    )
    terms: tuple[Term, ...] = option((), "Logs, powers, interactions, reference levels")
    robust: bool = option(
        False, "Robust standard errors", "For residuals whose spread varies: HC3, or HC0 if logistic."
    )
    confidence: float = option(0.95, "Confidence level", low=0.5, high=0.999, rare=True)
    fill_gaps: bool = option(False, "Fill the predictors' gaps", "Or rows with a gap are left out.", rare=True)

    def reads(self) -> tuple[str, ...]:
        named = (self.outcome, *self.columns, *(name for term in self.terms for name in (term.column, term.times)))
        return tuple(filter(None, named))

    def model(self, frame: pd.DataFrame, names: list[str]) -> dict[str, Any]:
        """As plain data. A column that is part of an interaction also enters alone."""
        if not self.outcome:
            raise Refusal("Choose an outcome: a number, or a category such as yes and no.")
        require(frame, [self.outcome, *self.reads(), *(term.column for term in self.terms)])
        if self.outcome in (name for term in self.terms for name in (term.column, term.times)):
            raise Refusal(f"“{self.outcome}” is the outcome, so it cannot also be in a term.")
        terms = [Term(column=name) for name in names if name != self.outcome]
        for term in self.terms:
            terms += [term.but(times=""), Term(column=term.times), term] if term.times else [term]
        if not terms:
            raise Refusal("There is no usable predictor. Tick some under Predictors.")
        settings = {name: getattr(self, name) for name in ("outcome", "family", "event", "fill_gaps")}
        return {**settings, "terms": [dict(term) for term in terms]}


class AddFitted(Regression, AddResult):
    """Add a regression's fitted value, and its residual, for each row that it used."""

    kind = "add_fitted"
    label = "Add fitted values"

    def source(self) -> str:
        return f"a regression of {self.outcome} on {listing([*self.columns, *(t.caption() for t in self.terms)], 3)}"

    def result(self, frame: pd.DataFrame) -> Result:
        return fitted_columns, self.model(frame, list(self.columns))


class RegressionView(Sharing, Regression):
    group = "Regression"
    shared = Regression

    def caption(self) -> str:
        return f"{self.label}: {self.outcome}" if self.outcome else self.label

    def fill(self, scope: Scope) -> Self:
        schema = scope.schema
        if self.outcome in schema.by_name:
            return self
        numbers = [name for name in schema.informative("number") if not looks_like_id(name)]
        pairs = [name for name in schema.informative("category", "boolean") if schema.by_name[name].distinct == 2]
        return self.but(outcome=scope.target if scope.target in numbers + pairs else ["", *pairs, *numbers][-1])

    def predictors(self, subject: Subject) -> list[str]:
        """Unasked, a column that would cost over 15% of the rows stays out, and there are ten rows to a predictor."""
        if self.columns:
            return list(self.columns)
        frame, shaped = subject.frame, {term.column for term in self.terms if term.shape in ("log", "log1p", "sqrt")}
        names = [name for name in candidates(subject) if name != self.outcome and name not in shaped]
        full = [name for name in names if frame[name].count() >= 0.85 * len(frame)]
        return (full or names)[: min(DEFAULT_PREDICTORS, max(1, len(frame) // 10))]

    def fitted(self, subject: Subject) -> Bundle:
        frame, model = subject.frame, self.model(subject.frame, self.predictors(subject))

        def fit() -> Bundle:
            progress.report("Fitting the regression")
            design = design_matrix(frame, **model)
            used = len(design.positions)
            said = rows_used(used, len(frame), sampled=used < design.complete)
            if design.complete < len(frame):
                said += f" {count(len(frame) - design.complete, 'row')} with gaps left out."
            if design.references:
                said += f" Reference levels: {listing((f'{a} = {b}' for a, b in design.references.items()), 8)}."
            said += " Gaps in numbers are filled with the median." if self.fill_gaps else ""
            said += " The standard errors are robust." if self.robust else ""
            about = {"positions": design.positions, "event": design.event, "collinear": design.collinear, "said": said}
            return {**infer(design, self.robust, self.confidence), **about}

        try:
            return computed(subject, ("regression", model, self.robust, self.confidence), fit, len(frame) <= 5000)
        except Separated as error:
            raise Refusal(str(error), *self.without(subject, error.terms)) from None

    def without(self, subject: Subject, terms: list[str]) -> tuple[Action, ...]:
        """A button that leaves out the first of these terms that comes from a plain predictor."""
        plain = self.predictors(subject)
        name = next((name for term in terms for name in plain if f"{term} = ".startswith(f"{name} = ")), None)
        rest = tuple(other for other in plain if other != name)
        return (Action(text=f"Leave out {name}", change=self.but(columns=rest)),) if name and rest else ()

    def adding(self, subject: Subject, found: Bundle) -> Action:
        into = [f"Fitted {self.outcome}" if found["event"] is None else f"Chance of {found['event']}", "Residual"]
        return AddFitted.offer(self, subject.frame, into, columns=tuple(self.predictors(subject)))


class RegressionTable(RegressionView):
    """How the outcome moves with each term while the others are held fixed, and how sure that is."""

    kind = "regression_table"
    label = "Regression table"

    def compute(self, subject: Subject) -> Finding:
        found = self.fitted(subject)
        table, fit = found["coefficients"], found["fit"]
        if found["event"] is None:
            summary = f"Linear regression of {self.outcome}: R² is {fit['R²']:.3f}."
        else:
            summary = f"Logistic regression of the chance that {self.outcome} is {found['event']}:"
            summary += " McFadden's R² is {:.3f}.".format(fit["McFadden's R²"])
        clear = table[1:][table["p-value"][1:] < 1 - self.confidence].sort_values("p-value")
        for word, side in (("rises", clear["Coefficient"] > 0), ("falls", clear["Coefficient"] < 0)):
            summary += f" It {word} with {listing(clear['Term'][side], 4)}." if side.any() else ""
        summary += " That is association, not proof of cause." if len(clear) else " No term stands out from chance."
        figures = pd.DataFrame({"Measure": list(fit), "Value": [number(value, 5) for value in fit.values()]})
        actions = [self.adding(subject, found), Action(text="Check the residuals", change=recast(self, ResidualPlots))]
        tables, notes = {"Coefficients": table, "Fit": figures}, list(self._notes(subject, found))
        spare = set(candidates(subject)) - {*self.reads(), *self.predictors(subject)} if not self.columns else set()
        basis = found["said"] + (f" Tick predictors to bring in {listing(sorted(spare), 3)}." if spare else "")
        return Finding(summary, basis, None, tables, notes=notes, actions=actions)

    def _notes(self, subject: Subject, found: Bundle) -> Iterator[Note]:
        if names := found["separating"]:
            message = (
                f"Perfect separation by {quoted(names)}: some rows' outcome follows exactly, so there is no finite"
            )
            message += " coefficient. Group rare levels, or leave the term out."
            yield Note(topic="separation", message=message, actions=self.without(subject, names))
        if collinear := found["collinear"]:
            said = [
                f"“{a}” " + (f"follows exactly from {quoted(b, 3)}" if b else "does not vary")
                for a, b in collinear.items()
            ]
            yield Note(topic="collinear", message=f"Collinear, and left out: {listing(said, 4)}.")
        table = found["coefficients"]
        inflated = table[table["VIF"] > HIGH_VIF].sort_values("VIF", ascending=False)["Term"].tolist()
        if inflated:
            message = (
                f"Nearly collinear (VIF above {HIGH_VIF}), so their coefficients are unsteady: {quoted(inflated)}."
            )
            yield Note(topic="collinear", message=message, actions=self.without(subject, inflated))


class ResidualPlots(RegressionView):
    """A sound linear model leaves a shapeless band on the left, and points along the line on the right."""

    kind = "regression_residuals"
    label = "Residual and Q-Q plots"
    hidden = ("robust", "confidence")

    def compute(self, subject: Subject) -> Finding:
        from scipy.special import ndtri

        found, shares = self.fitted(subject), [0, 5, 25, 50, 75, 95, 100]
        residuals, linear = found["residuals"], found["event"] is None
        titles = [f"Fitted {self.outcome}", "Residual"] if linear else ["Fitted chance", "Deviance residual"]
        rows = subject.frame.index.to_numpy()[found["positions"]]
        cloud = Cloud(np.column_stack([found["fitted"], residuals]), titles, rows)
        ends = np.arange(min(200, len(rows)))  # The tails are what a Q-Q plot is for, so they are never thinned.
        ranks = np.unique([*ends, *sampled_places(len(rows), 3000), *(len(rows) - 1 - ends)])
        order, standard = np.argsort(residuals)[ranks], residuals / (residuals.std() or 1)
        points = np.column_stack([ndtri((ranks + 0.5) / len(rows)), standard[order]])
        quantiles = Cloud(points, ["Normal quantile", "Standardised residual"], rows[order])
        far = int((np.abs(standard) > 3).sum())
        summary = f"Beyond three standard deviations: {count(far, 'residual')}."
        summary += f" Normal errors would give about {number(len(rows) * 0.0027, 1)}." if linear else ""
        summary += "" if linear else " Two bands are normal in a logistic regression."
        table = pd.DataFrame({"Percentile": shares, "Residual": np.percentile(residuals, shares)})
        actions = [self.adding(subject, found)]
        return Finding(summary, found["said"] + cloud.remark, (cloud, quantiles), {"Residuals": table}, actions=actions)

    def draw(self, chart: tuple[Cloud, Cloud], canvas: Canvas) -> None:
        for cloud, axes, slope in zip(chart, canvas.figure.subplots(1, 2), (0, 1), strict=True):
            cloud.draw(canvas, axes)
            axes.axline((cloud.points[0, 0] * (1 - slope), 0), slope=slope, color=canvas.colours.faint, linewidth=1)
