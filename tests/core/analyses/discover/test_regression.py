import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.tables import customers
from workbench.core.analyses.discover.regression import design as designs
from workbench.core.analyses.discover.regression.inference import infer
from workbench.core.analyses.discover.regression.views import RegressionTable, Term
from workbench.core.errors import Refusal


def assert_same(finding, expected, order):
    table = finding.tables["Coefficients"].drop(columns="Odds ratio", errors="ignore")
    wanted = np.column_stack([expected.params, expected.bse, expected.tvalues, expected.pvalues, expected.conf_int()])
    np.testing.assert_allclose(table.iloc[:, 1:7], wanted[order], rtol=1e-4, atol=1e-12)
    return dict(finding.tables["Fit"].to_numpy())


@pytest.mark.parametrize("robust", [False, True])
def test_terms_match_a_formula(robust, viewer):
    frame = customers()
    terms = (Term(column="income", shape="log"), Term(column="age", shape="square"))
    terms += (Term(column="plan", reference="plus", times="visits"),)
    look, view = viewer(frame), RegressionTable(outcome="spend", columns=("age",), terms=terms, robust=robust)
    formula = "spend ~ age + np.log(income) + I(age**2) + C(plan, Treatment('plus')) * visits"
    expected = smf.ols(formula, frame).fit(cov_type="HC3" if robust else "nonrobust")
    fit = assert_same(look(view), expected, [0, 3, 4, 5, 1, 2, 6, 7, 8])
    assert look(view).tables["Coefficients"]["Term"].tolist()[2:5] == ["log(income)", "age²", "plan = basic"]
    for name, value in {
        "R²": expected.rsquared,
        "F": expected.fvalue,
        "AIC": expected.aic,
        "BIC": expected.bic,
    }.items():
        assert float(fit[name].replace(",", "")) == pytest.approx(value, rel=1e-4)
    np.testing.assert_allclose(look.added(view)["Residual"].dropna(), expected.resid, atol=1e-8)


def test_logistic(viewer):
    frame = customers()
    finding = viewer(frame)(RegressionTable(outcome="left", columns=("age", "income")))
    expected = smf.logit("I(1 * (left == 'yes')) ~ age + income", frame).fit(disp=False)
    assert float(assert_same(finding, expected, [0, 1, 2])["McFadden's R²"]) == pytest.approx(expected.prsquared, 1e-4)
    table, correlation = finding.tables["Coefficients"], frame["age"].corr(frame["income"])
    np.testing.assert_allclose(table["Odds ratio"], np.exp(expected.params), rtol=1e-5)
    np.testing.assert_allclose(table["VIF"][1:], 1 / (1 - correlation**2))
    assert not finding.notes


def test_collinear_terms_are_named(viewer):
    frame = customers().assign(total=lambda t: t.income + 2 * t.visits, same=3)
    finding = viewer(frame)(RegressionTable(outcome="spend", columns=("income", "age", "visits", "total", "same")))
    assert "“total” follows exactly from “income” and “visits” and “same” does not vary" in finding.notes[0].message
    assert len(finding.tables["Coefficients"]) == 4


def test_separation_is_named(viewer):
    frame = customers().assign(refund=lambda t: (t.left == "yes") * 10 + t.income / 100)
    frame["vip"] = (frame.left == "no") & (frame.index % 9 == 0)
    look = viewer(frame)
    with pytest.raises(Refusal, match="Perfect separation: “refund”") as refused:
        look(RegressionTable(outcome="left", columns=("age", "refund")))
    assert refused.value.actions[0].change.columns == ("age",)
    finding = look(RegressionTable(outcome="left", columns=("age", "vip")))
    assert "separation by “vip = True”:" in finding.notes[0].message
    assert finding.tables["Coefficients"]["Coefficient"].isna().tolist() == [False, False, True]


def test_large_units_cost_no_precision(viewer):
    frame = customers().assign(won=lambda t: t.income * 1e9)
    fits = [
        viewer(frame)(RegressionTable(outcome="spend", columns=("age", name), terms=(Term(column=name, shape="cube"),)))
        for name in ("income", "won")
    ]
    np.testing.assert_allclose(*(finding.tables["Coefficients"]["t"] for finding in fits), rtol=1e-6)


def test_bad_terms(viewer):
    look = viewer(customers())
    for cause, options in {
        r"log\(visits\) has no value.*log\(1 \+ x\)": {"terms": (Term(column="visits", shape="log"),)},
        "cannot also be in a term": {"terms": (Term(column="spend"),)},
        "“plan” has 3 values": {"outcome": "plan"},
        "needs a number": {"outcome": "left", "family": "linear"},
    }.items():
        with pytest.raises(Refusal, match=cause):
            look(RegressionTable(**{"outcome": "spend", **options}))


@pytest.mark.parametrize("robust", [False, True])
def test_a_long_logistic_regression_gives_the_same_table_and_names_separation(monkeypatch, robust):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(50, 9, 400), "rare": np.arange(400) < 5})
    frame["y"] = (frame.x + rng.normal(0, 9, 400) > 50) | frame.rare

    def fitted(*names):
        design = designs.design_matrix(frame, "y", [dict(Term(column=name)) for name in names], "", "", False)
        return infer(design, robust, 0.95)

    short = fitted("x")
    monkeypatch.setattr(designs, "BLOCK_ROWS", 100)
    long = fitted("x")
    pd.testing.assert_frame_equal(long["coefficients"], short["coefficients"], rtol=1e-4)
    assert long["fit"] == pytest.approx(short["fit"])
    np.testing.assert_allclose(long["residuals"], short["residuals"], rtol=1e-5)
    assert fitted("x", "rare")["separating"] == ["rare = True"]
