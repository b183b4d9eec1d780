"""Looks at a view of the Discover page without the window."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tests.contract.exported import run_exported
from workbench.core.analyses.subject import View
from workbench.core.figures.picture import Look
from workbench.core.scope import Scope
from workbench.core.spec import from_json, to_json
from workbench.export.script import Script
from workbench.jobs import views


@dataclass
class Viewer:
    workspace: object
    table: object
    others: tuple = ()

    def view(self, analysis):
        others = tuple((table, self.workspace.schema(table)) for table in self.others)
        return View(analysis=analysis.fill(Scope(self.workspace.schema(self.table), others)), table=self.table)

    def __call__(self, analysis):
        return self.view(analysis).finding(self.workspace)

    def drawn(self, analysis):
        return views.show(self.workspace, self.view(analysis), Look(480, 320))

    def added(self, analysis):
        """The table after "Add to the table", whose step must survive JSON and give the same from a script."""
        step = next(action.change for action in self(analysis).actions if action.text == "Add to the table")
        assert from_json(to_json(step)) == step
        table, before = self.table.with_step(step), self.workspace.frame(self.table)
        after = self.workspace.whole_frame(table)
        assert list(after.columns) == [*before.columns, *step.learned_columns()]
        assert step.into[0] in step.caption()
        script = Script(self.workspace)
        variable = script.table(table)
        exported = run_exported(script.text())[variable]
        pd.testing.assert_frame_equal(exported[list(step.into)], after[list(step.into)], check_dtype=False)
        return after


def blobs(sizes=(60, 40, 20), seed=0):
    """Three groups, far apart, in columns of very different units."""
    rng, group = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    return pd.DataFrame(
        {
            "customer_id": rng.permutation(len(group)) + 1000,
            "age": (np.array([30, 65, 30])[group] + rng.normal(0, 2, len(group))).round(2),
            "spend": (np.array([100, 100, 900])[group] + rng.normal(0, 20, len(group))).round(2),
            "kind": np.array(["young", "old", "rich"])[group],
        }
    )


def rated(users=40, items=30, seed=0):
    """Half stars, in no order."""
    rng = np.random.default_rng(seed)
    taste = 3 + rng.normal(size=(users, 2)) @ rng.normal(size=(2, items)) * 0.7 + rng.normal(0, 0.4, (users, items))
    user, item = np.nonzero(rng.random((users, items)) < np.linspace(0.8, 0.05, items))
    frame = pd.DataFrame(
        {"user": user + 1, "item": item + 100, "rating": ((taste * 2).round() / 2).clip(1, 5)[user, item]}
    )
    return frame.sample(frac=1, random_state=seed, ignore_index=True)


def surprise_trainset(frame):
    import surprise

    values = frame.iloc[:, 2]
    return surprise.Dataset.load_from_df(
        frame, surprise.Reader(rating_scale=(values.min(), values.max()))
    ).build_full_trainset()
