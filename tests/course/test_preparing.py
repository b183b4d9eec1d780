"""The course's figures that come from preparing a table."""

import pandas as pd
import pytest

from workbench.core.analyses.prepare.preview import FeatureStepPreview
from workbench.core.analyses.subject import View
from workbench.core.steps.feature import Bin, Eliminate, FitOnAllRows, Ordinal
from workbench.core.steps.table import Replacement, ReplaceValues, Retype, TimeSteps

pytestmark = pytest.mark.course


def preview(workspace, table, step, **target):
    return View(analysis=FeatureStepPreview(plan=FitOnAllRows(features=(step,), **target)), table=table).finding(
        workspace
    )


@pytest.mark.parametrize(("equal", "cut"), [("width", 51), ("count", 25)])
def test_two_kinds_of_bins(workspace, table_of, equal, cut):
    table = table_of(pd.DataFrame({"x": [2, 10, 20, 49, 30, 100]}))
    assert list(preview(workspace, table, Bin(bins=2, equal=equal)).tables["Edges"]["Cut at"]) == [cut]


def test_recursive_elimination(workspace, shared):
    table, step = workspace.open(shared / "course" / "boston.csv"), Eliminate(keep=7, standardise=False)
    finding = preview(workspace, table, step, target="medv", task="regression")
    assert list(finding.tables["After"]) == ["chas", "nox", "rm", "dis", "rad", "ptratio", "lstat"]
    assert finding.basis.startswith("From all 506 rows.")


def test_trips_in_three_hour_steps(workspace, shared):
    table = workspace.open(shared / "course" / "citibike.csv")
    trips = len(workspace.frame(table))
    steps = (
        Retype(columns=("starttime",), to="date", order="mdy"),
        TimeSteps(column="starttime", every=3, unit="hour"),
    )
    counts = workspace.whole_frame(table.but(steps=steps)).rows
    assert (len(counts), counts.sum()) == (248, trips)


def test_a_code_is_read_back_as_its_label(workspace, shared):
    table = workspace.open(shared / "course" / "tips.csv")
    step = Ordinal(columns=("day",))
    codes = preview(workspace, table, step).tables["Codes"]
    pairs = tuple(Replacement(old=str(code), new=label) for _, label, code in codes.to_numpy())
    back = table.but(steps=(FitOnAllRows(features=(step,)), ReplaceValues(columns=("day",), pairs=pairs)))
    assert list(workspace.whole_frame(back).day) == list(workspace.frame(table).day)
