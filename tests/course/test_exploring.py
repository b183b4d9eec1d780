import pytest

from workbench.core.analyses.explore import MissingValues, Profile
from workbench.core.analyses.subject import View
from workbench.core.figures.picture import Look
from workbench.jobs import views

pytestmark = pytest.mark.course


@pytest.fixture
def mpg(shared, workspace):
    return workspace.open(shared / "course/mpg.csv")


def test_find_the_gaps(workspace, mpg):
    view = View(analysis=MissingValues(), table=mpg)
    regions = views.show(workspace, view, Look()).picture.regions
    (clickable,) = (index for index, region in enumerate(regions) if region.leads)
    rows = views.follow(workspace, view, Look(), views.Click(clickable))
    assert (rows.title, rows.positions.to_pylist()) == ("horsepower is missing", [32, 126, 330, 336, 354, 374])


def test_shape(workspace, mpg):
    numbers = View(analysis=Profile(), table=mpg).finding(workspace).tables["Numbers"].set_index("Column")
    assert numbers.loc["mpg", ["Skew", "Kurtosis"]].tolist() == pytest.approx([0.4571, -0.5108], abs=5e-5)
