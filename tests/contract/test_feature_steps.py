"""Every feature step, with each of its choices: awkward tables, new rows, saving, the script, and leakage."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest
from joblib import hash as fingerprint
from threadpoolctl import threadpool_limits

from tests.contract.exported import run_exported
from tests.tables import awkward, customers
from workbench.core.calls import build, call
from workbench.core.catalogues import FEATURE_STEPS
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.trained import Trained
from workbench.core.frames import to_arrow, to_frame
from workbench.core.models.learner import Preparation
from workbench.core.models.linear import Linear
from workbench.core.models.saving import load_model, save_model
from workbench.core.steps.base import Purpose
from workbench.core.steps.feature.all_rows import fit_step
from workbench.export.script import Script

FEW = {"columns": ("age", "plan"), "keep": 1}
QUICK = {"select_stepwise": FEW, "select_rfe": FEW, "select_from_model": {"model": "tree"}}


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On tables this small, threads only wait for each other."""
    with threadpool_limits(1):
        yield


def variants(kind):
    """The step as it starts, and with each other choice or tick."""
    step = kind(**QUICK.get(kind.kind, {}))
    yield pytest.param(step, id=kind.kind)
    for name, hint in kind.hints().items():
        start = getattr(step, name)
        choices = hint.offer if isinstance(hint.offer, Mapping) else [not start] if isinstance(start, bool) else []
        if name != "model" or kind.kind == "select_from_model":
            yield from (
                pytest.param(step.but(**{name: c}), id=f"{kind.kind}-{name}-{c}") for c in choices if c != start
            )


def typed(frame):
    words = dict.fromkeys(frame.columns[3:4], "category")
    return to_frame(to_arrow(frame.iloc[:, :8].astype(words)))


STEPS = [variant for kind in FEATURE_STEPS for variant in variants(kind)]
USUAL = typed(customers(90))
AWKWARD = {name: typed(frame) for name, frame in awkward().items()}


def classes_for(X):
    return (np.arange(len(X)) % 3 == 0).astype(int)


def described(step):
    finish = call("workbench.core.models.automatic:Automatic", "linear", 2)
    return call(Preparation, [step.call(Purpose("classification", 2))], finish)


@pytest.mark.parametrize("step", STEPS)
def test_new_rows_saving_and_the_script(step, workspace, tmp_path):
    X, y = USUAL.copy(), classes_for(USUAL)
    preparation = build(described(step))
    matrix = preparation.fit_resample(X, y)[0]
    pd.testing.assert_frame_equal(X, USUAL)
    assert {name for origins in preparation.origins_ for name in origins} <= set(X.columns)

    new = customers(6, seed=1).astype({"visits": float, "member": "boolean"})
    new.loc[0, ["age", "income", "visits", "plan", "member", "joined", "comment"]] = None
    new.loc[1, ["age", "plan", "comment"]] = [np.inf, "unseen", "unheard of"]
    new = typed(new)
    batch = preparation.transform(new)
    assert np.isfinite(batch).all()
    for row in range(3):
        np.testing.assert_allclose(preparation.transform(new.iloc[[row]]), batch[[row]], atol=1e-9)

    save_model(preparation, tmp_path / "model.skops")
    np.testing.assert_array_equal(load_model(tmp_path / "model.skops").transform(new), batch)

    script = Script(workspace)
    script.lines.append(f"preparation = {script.program.expression(described(step))}")
    exported = run_exported(script.text())["preparation"]
    np.testing.assert_array_equal(exported.fit_resample(X, y)[0], matrix)


@pytest.mark.parametrize("step", STEPS)
def test_awkward_tables(step):
    for X in AWKWARD.values():
        try:
            fitted = build(step.call(Purpose("classification", 2)))
            after, y = fit_step(fitted, X, classes_for(X))
        except Refusal as refusal:
            assert str(refusal).endswith(".")
            continue
        assert len(after) == len(y)
        assert after.columns.is_unique
        if getattr(fitted, "columns_", True):
            assert all(step.remarks(fitted, X, after))
            assert all(to_arrow(table).num_columns for table in step.details(fitted).values())


@pytest.mark.parametrize("kind", FEATURE_STEPS, ids=lambda kind: kind.kind)
def test_changing_validation_rows_changes_nothing_that_was_fitted(kind, workspace, table_of, monkeypatch):
    """Through a whole comparison, with a spy on each fit."""
    options = {**QUICK, "balance": {"method": "smote"}, "tfidf": {"columns": ("comment",)}}
    step, fits, fit = kind(**options.get(kind.kind, {})), [], Preparation.fit_resample

    def spy(self, X, y):
        result = fit(self, X, y)
        if self.steps and X.index.max() < 60:
            fits.append(fingerprint(([vars(fitted) for fitted in self.steps_], result)))
        return result

    def fitted_on(frame):
        fits.clear()
        experiment = Experiment(target="left", models=(Linear(),), split="holdout_ordered", keep=tuple(frame)[:-1])
        run = compare(workspace, table_of(frame).with_step(step), experiment)
        assert run.standing("Logistic regression").error is None
        assert list(Trained(workspace, run).problem.validated) == list(range(60, 80))
        return set(fits)

    monkeypatch.setattr(Preparation, "fit_resample", spy)
    frame, other = customers(80), customers(80, seed=1).assign(income=lambda table: table.income * 50, plan="new")
    original = fitted_on(frame)
    assert original
    assert fitted_on(pd.concat([frame[:60], other[60:]])) == original
    assert fitted_on(pd.concat([other[:30], frame[30:]])) != original
