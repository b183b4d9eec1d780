"""Every step runs on awkward tables or refuses, leaves its input alone, and exports to code that does the same."""

import numpy as np
import pandas as pd
import pytest

from tests.contract.exported import run_exported
from tests.tables import awkward, customers
from workbench.core.calls import build
from workbench.core.catalogues import FEATURE_STEPS, TABLE_STEPS
from workbench.core.errors import Refusal
from workbench.core.models.base import Setting
from workbench.core.models.linear import Linear
from workbench.core.scope import Scope
from workbench.export.script import Script

TABLES = {"usual": customers(), **awkward()}


@pytest.mark.parametrize("kind", TABLE_STEPS, ids=lambda kind: kind.kind)
def test_table_step(kind, workspace, table_of):
    for name, frame in TABLES.items():
        table = table_of(frame, f"{name}.csv")
        before = workspace.frame(table).copy()
        stepped = table.with_step(kind.suggest(Scope(workspace.schema(table))))
        after = workspace.frame(stepped)
        pd.testing.assert_frame_equal(workspace.frame(table), before)
        if broken := workspace.effects(stepped)[0].broken:
            assert name != "usual", broken
            continue
        assert after.index.is_unique
        assert after.columns.is_unique
        script = Script(workspace)
        variable = script.table(stepped)
        pd.testing.assert_frame_equal(run_exported(script.text())[variable], after, check_dtype=False)


@pytest.mark.parametrize("kind", FEATURE_STEPS, ids=lambda kind: kind.kind)
def test_feature_step(kind, workspace, table_of):
    for name, frame in TABLES.items():
        table = table_of(frame, f"{name}.csv")
        X = workspace.frame(table)
        before, y = X.copy(), np.arange(len(X)) % 2
        step = kind.suggest(Scope(workspace.schema(table)))
        described = Linear().preparation(
            Setting(task="classification", classes=2, rows=len(X), columns=9, features=(step,))
        )
        try:
            matrix, _, _ = build(described).fit_resample(X, y)
        except Refusal:
            assert name != "usual"
            continue
        pd.testing.assert_frame_equal(X, before)
        script = Script(workspace)
        script.lines.append(f"preparation = {script.program.expression(described)}")
        np.testing.assert_array_equal(run_exported(script.text())["preparation"].fit_resample(X, y)[0], matrix)
