"""Every analysis draws on a usual table, and on awkward ones either draws or refuses in plain words."""

from contextlib import suppress

import pandas as pd
import pytest

from tests.tables import awkward, customers
from workbench.core.analyses.subject import View
from workbench.core.catalogues import ANALYSES
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.figures.picture import Look
from workbench.core.models.linear import Linear
from workbench.core.models.trees import DecisionTree
from workbench.core.scope import Scope
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs import views

KINDS = [kind for kinds in ANALYSES.values() for kind in kinds]


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    """A workspace, and for each table its name, itself and its runs."""
    folder = tmp_path_factory.mktemp("analyses")
    workspace, found = Workspace(Store(folder / "store")), []
    for name, frame in {"usual": customers(), **awkward()}.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
        table, runs = workspace.open(folder / f"{name}.csv"), []
        for target, model in ((frame.columns[-1], DecisionTree()), (frame.columns[-2:][0], Linear())):
            with suppress(Refusal):
                runs.append(compare(workspace, table, Experiment(target=target, models=(model,))))
        found.append((name, table, runs))
    return workspace, found


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_draws_or_refuses(kind, subjects, monkeypatch):
    monkeypatch.setattr("workbench.core.analyses.evaluate.shap.ANSWERS", 3000)  # Fewer walks, by the same code.
    workspace, found = subjects
    for name, table, runs in found:
        before = workspace.frame(table).copy()
        for run in runs if kind.needs_run else [None]:
            scope = Scope(workspace.schema(table), run=run)
            if not kind.suits(scope):
                continue
            view, look = View(analysis=kind().fill(scope), table=table, run=run), Look(480, 320)
            try:
                shown = views.show(workspace, view, look)
            except Refusal as refusal:
                # On the usual table, only a view that needs another file or a choice may have nothing to show.
                assert name != "usual" or str(refusal).startswith("Choose"), refusal
                continue
            assert shown.summary, name
            regions = shown.picture.regions if shown.picture else ()
            clicks = [views.Click(index) for index, region in enumerate(regions) if region.leads][:1]
            clicks += [views.Click(0, table=title) for title in shown.leading if len(shown.tables[title])]
            for click in clicks:
                found_there = views.follow(workspace, view, look, click)
                assert found_there.change or -1 not in found_there.positions.to_pylist(), name
        pd.testing.assert_frame_equal(workspace.frame(table), before)
