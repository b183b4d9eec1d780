"""The pictures of gaps that are drawn here hold what missingno's hold."""

import missingno
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from tests.tables import awkward
from workbench.core.analyses.explore import MissingnoChart, MissingValues
from workbench.core.analyses.subject import View
from workbench.core.figures import render
from workbench.core.figures.picture import Look


def test_the_matrix_the_bars_and_the_heatmap(workspace, table_of):
    random = np.random.default_rng(0)
    lots = random.random((60, 1)) + random.random((60, 4))
    frame = pd.DataFrame(random.normal(size=(60, 4)), columns=list("abcd")).mask(lots < [0.8, 0.7, 0.6, 0.5])
    table = table_of(frame.assign(e=range(60)))
    frame = workspace.frame(table)

    def ours(style):
        view = View(analysis=MissingValues(style=style), table=table)
        with render.drawn(view.drawing(finding := view.finding(workspace)), Look()) as canvas:
            return finding, canvas.figure.axes[0]

    def theirs(draw, **options):
        draw(frame, ax=(axes := Figure().subplots()), **options)
        return axes

    blank = np.ptp(ours("matrix")[1].images[0].get_array(), axis=2) < 0.3  # Near the paper's colour, which has no hue.
    assert (blank == (theirs(missingno.matrix, sparkline=False).images[0].get_array()[..., 0] == 1)).all()
    missing = {
        name: round(60 - 60 * bar.get_height()) for name, bar in zip(frame, theirs(missingno.bar).patches, strict=True)
    }
    assert dict(ours("bar")[0].tables["Gaps"][["Column", "Missing"]].to_numpy()) | {"e": 0} == missing
    _, names, values = ours("heatmap")[0].chart
    drawn = theirs(missingno.heatmap).collections[0].get_array()
    assert np.ma.allclose(pd.DataFrame(values, names, names).loc[list("abcd"), list("abcd")].to_numpy(), drawn)


@pytest.mark.parametrize("style", ["matrix", "bar", "heatmap"])
def test_missingno_itself_draws_odd_names(workspace, table_of, style):
    view = View(analysis=MissingnoChart(style=style), table=table_of(awkward()["odd names"].mask(np.eye(40, 9) > 0)))
    with render.drawn(view.drawing(view.finding(workspace)), Look()) as canvas:
        assert {"나이", "a_$_b_$"} <= {label.get_text() for label in canvas.figure.axes[0].get_xticklabels()}
