import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from tests.discovering import blobs
from tests.tables import customers
from workbench.core.analyses.discover.clusters.seeing import Clusters
from workbench.core.analyses.discover.density import Density
from workbench.core.analyses.discover.dimensions import TSNE, Components, Variance
from workbench.core.analyses.discover.outliers import METHODS, Outliers


def test_components_are_added_as_drawn_and_stay_out_of_later_views(viewer):
    look = viewer(customers(80))
    for colour in ("plan", "income", "joined", "comment", "member"):
        assert look.drawn(Components(colour=colour)).picture
    np.testing.assert_allclose(look.added(Components())[["PC1", "PC2"]], look(Components()).chart[0].points)
    step = look(Variance(keep=1.0)).actions[0].change
    assert step.into == ("PC1", "PC2", "PC3", "PC4")
    look.table = look.table.with_step(step)
    assert "PC1" not in look(Clusters()).basis
    assert look(Components()).actions[0].change.into == ("PC1 (2)", "PC2 (2)")


def test_a_map_of_a_sample(viewer):
    look, view = viewer(blobs()), TSNE(most=50)
    places = look(view).tables["Places"]
    assert "random sample of 50 of 120" in look(view).basis
    pd.testing.assert_frame_equal(look.added(view)[list(places)].dropna(), places)


@pytest.mark.parametrize("method", METHODS)
def test_the_strangest_row_comes_first_with_its_cause(method, viewer):
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 5, (200, 3)).round(1), columns=["a", "b", "Score"])
    frame.loc[17, "b"] = 950
    look, view = viewer(frame), Outliers(method=method, percent=1)
    table = look(view).tables["Strangest rows"]
    assert table.index[0] == 17
    assert table["Why"][17].startswith("b is 950 where similar rows have")
    after = look.added(view)
    assert set(after.index[after["Outlier"]]) == set(table.index[table["Flagged"]]) == set(table.index[:2])
    np.testing.assert_allclose(after["Outlier score"][table.index], table["Score (2)"], atol=1e-4)


@pytest.mark.parametrize("method", ["mixture", "kernel"])
def test_density_is_in_the_columns_own_units(method, viewer):
    values = norm.ppf(np.linspace(0.001, 0.999, 400), 100, 20)
    look, view = viewer(pd.DataFrame({"x": values})), Density(method=method)
    assert look.drawn(view).picture
    np.testing.assert_allclose(look.added(view)["Density"], norm.pdf(values, 100, 20), atol=0.0015)


def test_the_preparation_of_a_density_can_be_switched(viewer):
    frame = blobs()
    frame.loc[:9, "age"] = np.nan
    look, view = viewer(frame), Density(x="age", y="spend", method="kernel")
    usual, filled, unscaled = (look.added(view.but(**change)) for change in ({}, {"fill_gaps": True}, {"scale": False}))
    assert (usual["Density"].count(), filled["Density"].count()) == (110, 120)
    assert unscaled["Density"].mean() < usual["Density"].mean() / 2  # Spend's unit smears out the ages.
