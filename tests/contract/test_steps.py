"""Every table step runs on awkward tables or refuses, leaves its input alone, and exports to code that agrees."""

import pandas as pd
import pytest

from tests.contract.exported import run_exported
from tests.tables import awkward, customers
from workbench.core.analyses.prepare.preview import FeatureStepPreview, TableStepPreview
from workbench.core.analyses.subject import View
from workbench.core.catalogues import FEATURE_STEPS, TABLE_STEPS
from workbench.core.errors import Refusal
from workbench.core.figures.picture import Look
from workbench.core.frames import to_frame
from workbench.core.schema import schema_of
from workbench.core.scope import Scope
from workbench.core.spec import from_json, to_json
from workbench.core.steps.feature import FitOnAllRows
from workbench.core.steps.table import Condition, Filter, Replacement, Retype
from workbench.core.steps.table.formula_syntax import reference
from workbench.core.store import Store, read_arrow
from workbench.core.workspace import Workspace
from workbench.export.script import Script
from workbench.jobs import views

TABLES = {"usual": customers(), **awkward()}


def completed(kind, scope, table):
    """The suggested step, with what only the analyst can say filled in."""
    first = scope.schema.names()[0]
    typed = {
        "keep_columns": {"columns": (first,)},
        "drop_columns": {"columns": (first,)},
        "rename": {"to": "새 이름"},
        "replace_values": {"pairs": (Replacement(old="basic", new="it's"), Replacement(new="none"))},
        "blank_values": {"values": ("7",)},
        "edit_cell": {"source": table.source.id, "column": first, "value": "3"},
        "formula": {"formula": f'if({reference(first)} > 40, "old", "young")'},
        "bin_at": {"edges": (30, 50)},
        "pivot": {"combine": "mean"},
        "join": {"how": "outer"},
    }
    return kind.suggest(scope).but(**typed.get(kind.kind, {}))


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """A workspace, and each table with a scope that holds another."""
    folder = tmp_path_factory.mktemp("steps")
    workspace, tables = Workspace(Store(folder / "store")), {}
    for name, frame in TABLES.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
        tables[name] = workspace.open(folder / f"{name}.csv")
    tables["usual"] = tables["usual"].with_step(Retype(columns=("joined",), to="date"))
    tables["no rows"] = tables["usual"].with_step(Filter(conditions=(Condition(column="income", test="missing"),)))
    others = ((tables["constant"], workspace.schema(tables["constant"])),)
    return workspace, {name: (table, Scope(workspace.schema(table), others)) for name, table in tables.items()}


@pytest.mark.parametrize("kind", TABLE_STEPS, ids=lambda kind: kind.kind)
def test_table_step(kind, opened):
    workspace, tables = opened
    for name, (table, scope) in tables.items():
        before = workspace.frame(table).copy()
        step = completed(kind, scope, table)
        stepped = table.with_step(step)
        assert from_json(to_json(stepped)) == stepped
        after = workspace.frame(stepped)
        pd.testing.assert_frame_equal(workspace.frame(table), before)
        if broken := workspace.effects(stepped)[-1].broken:
            assert name != "usual", broken
            continue
        assert after.index.is_unique
        assert after.columns.is_unique
        assert schema_of(to_frame(read_arrow(workspace.file(stepped)))) == workspace.schema(stepped), name
        script = Script(workspace)
        variable = script.table(stepped)
        assert_same(run_exported(script.text())[variable], after)
        if name == "usual":
            check_new_rows(workspace, step, before, after)
        if name != "no rows":
            view = View(analysis=TableStepPreview(step=step), table=table)
            assert (views.show(workspace, view, Look(480, 320)) if name == "usual" else view.finding(workspace)).summary


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_categorical=False, check_index_type=False)


def check_new_rows(workspace, step, before, after):
    """A row alone comes out as it does among the others, and a step whose input is absent refuses."""
    if (replayed := step.for_new_rows(before.columns)) and len(after) == len(before):
        assert_same(workspace.apply(replayed, before.iloc[[5]]), after.iloc[[5]])
    for name in step.reads():
        with pytest.raises(Refusal):
            workspace.apply(step, before.drop(columns=name))


@pytest.mark.parametrize("kind", [*TABLE_STEPS, *FEATURE_STEPS], ids=lambda kind: kind.kind)
def test_a_step_that_is_suggested_for_a_column_names_it(kind, opened):
    _, scope = opened[1]["usual"]
    for name in scope.schema.names():
        step = kind.suggest(scope, name)
        assert step is None or name in step.reads()


@pytest.mark.parametrize("kind", FEATURE_STEPS, ids=lambda kind: kind.kind)
def test_a_feature_step_is_previewed(kind, opened):
    workspace, tables = opened
    step = kind(columns=("age", "plan"), keep=1) if "keep" in kind.model_fields else kind()
    view = FeatureStepPreview(plan=FitOnAllRows(features=(step,), target="left", task="classification"))
    assert View(analysis=view, table=tables["usual"][0]).finding(workspace).summary.startswith("240")
