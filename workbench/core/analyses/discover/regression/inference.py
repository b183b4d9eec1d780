"""The figures of a regression table."""

from __future__ import annotations

import warnings
from typing import Any

from workbench.core.analyses.discover.regression.design import Design, fit_design
from workbench.core.errors import Refusal
from workbench.core.lazy import np, pd
from workbench.core.store import Bundle
from workbench.core.words import quoted


class Separated(Refusal):
    def __init__(self, design: Design, terms: list[str]) -> None:
        who = quoted(terms) if terms else f"the combination of {quoted(design.names[1:])}"
        super().__init__(
            f"Perfect separation: {who} tells every “{design.event}” from the rest, so the coefficients are infinite."
            " Leave out any term that gives the outcome away."
        )
        self.terms = terms


def infer(design: Design, robust: bool, confidence: float) -> Bundle:
    logistic = design.event is not None
    with warnings.catch_warnings(action="ignore"):  # Separation and exact fits are found, and named, here.
        result, undo = fit_design(design, "nonrobust" if not robust else "HC0" if logistic else _robust_kind(design))
        test = result.t_test(undo)
        low, high = np.atleast_2d(test.conf_int(1 - confidence)).T
        level = f"{confidence * 100:g}%"
        table = pd.DataFrame(
            {"Term": design.names, "Coefficient": np.ravel(test.effect), "Std. error": np.ravel(test.sd)}
        )
        table["t" if result.use_t else "z"], table["p-value"] = np.ravel(test.tvalue), np.ravel(test.pvalue)
        table[f"{level} from"], table[f"{level} to"] = low, high
        runaway = _runaway(design, result, undo) if logistic else np.zeros(len(table), bool)
        if logistic:
            table.insert(2, "Odds ratio", np.exp(table["Coefficient"]))
            table["Odds ratio from"], table["Odds ratio to"] = np.exp([low, high])
        table.iloc[runaway, 1:] = np.nan
        table["VIF"] = [np.nan, *_inflation(design.X[:, 1:])]
        return {
            "coefficients": table,
            "fit": _logistic_fit(result) if logistic else _linear_fit(result),
            "separating": [name for name, runs in zip(design.names[1:], runaway[1:], strict=True) if runs],
            "fitted": np.asarray(result.fittedvalues),
            "residuals": np.asarray(result.resid_deviance if logistic else result.resid),
        }


def _robust_kind(design: Design) -> str:
    """HC3 divides by zero where a row decides a coefficient alone, as the only row of a level does."""
    basis = np.linalg.qr(design.X / np.linalg.norm(design.X, axis=0))[0]
    if (basis**2).sum(axis=1).max() > 1 - 1e-9:
        raise Refusal("Robust errors cannot be found where one row decides a term alone. Group rare levels first.")
    return "HC3"


def _inflation(X: np.ndarray) -> Any:
    return np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(X.T)))) if X.shape[1] else []


def _runaway(design: Design, result: Any, undo: np.ndarray) -> np.ndarray:
    """Under separation the likelihood settles while some coefficients march on. If it is complete, refuse."""
    events, others = np.flatnonzero(design.y == 1), np.flatnonzero(design.y == 0)
    sides = ((values[events], values[others]) for values in design.X.T)
    alone = [name for name, (a, b) in zip(design.names, sides, strict=True) if a.min() > b.max() or b.min() > a.max()]
    if alone or ((result.fittedvalues > 0.5) == design.y).all():
        raise Separated(design, alone)
    if result.method == "newton":  # It is kept only where the coefficients themselves have settled.
        return np.zeros(len(design.names), bool)
    before, last = result.fit_history["params"][-2:]
    return np.abs(undo @ (last - before)) * np.append(1, np.ptp(design.X[:, 1:], axis=0)) > 0.05


def _linear_fit(result: Any) -> dict[str, float]:
    return _figures(
        result,
        {
            "R²": result.rsquared,
            "Adjusted R²": result.rsquared_adj,
            "F": result.fvalue if result.df_model else np.nan,
            "p-value of F": result.f_pvalue if result.df_model else np.nan,
            "Residual standard error": result.mse_resid**0.5,
        },
    )


def _logistic_fit(result: Any) -> dict[str, float]:
    from scipy.stats import chi2

    gain = result.null_deviance - result.deviance
    return _figures(
        result,
        {
            "McFadden's R²": gain / result.null_deviance,
            "Likelihood ratio χ²": gain,
            "p-value of χ²": chi2.sf(gain, result.df_model),
        },
    )


def _figures(result: Any, own: dict[str, float]) -> dict[str, float]:
    penalty = np.log(result.nobs) * len(result.params)
    common = {"AIC": result.aic, "BIC": penalty - 2 * result.llf, "Log-likelihood": result.llf, "Rows": result.nobs}
    figures = {**own, **common, "Residual degrees of freedom": result.df_resid}
    return {name: float(value) for name, value in figures.items()}
