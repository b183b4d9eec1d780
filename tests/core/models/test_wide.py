import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from workbench.core.models.saving import load_model, save_model
from workbench.core.models.wide import WideDiscriminant


@pytest.mark.parametrize(("rows", "columns", "classes"), [(90, 20, 2), (30, 70, 2), (30, 70, 3)])
def test_the_wide_discriminant_agrees_with_scikit_learn(tmp_path, rows, columns, classes):
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(rows, columns)), rng.integers(classes, size=rows), rng.normal(size=(9, columns))
    save_model(WideDiscriminant(0.3).fit(X, y), tmp_path / "model.skops")
    ours = load_model(tmp_path / "model.skops")
    theirs = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.predict_proba(new) == pytest.approx(theirs.predict_proba(new))
