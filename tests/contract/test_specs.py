"""Every entry of every catalogue survives JSON, has a form, and speaks the analyst's language."""

import pytest

from tests.tables import customers
from workbench.core.catalogues import ANALYSES, FEATURE_STEPS, MODELS, TABLE_STEPS
from workbench.core.scope import Scope
from workbench.core.spec import from_json, to_json
from workbench.gui.widgets.form import Form, new_spec

ENTRIES = [*TABLE_STEPS, *FEATURE_STEPS, *MODELS, *(kind for kinds in ANALYSES.values() for kind in kinds)]


@pytest.mark.parametrize("kind", ENTRIES, ids=lambda kind: kind.kind)
def test_json_and_form(kind, qtbot, workspace, table_of):
    scope = Scope(workspace.schema(table_of(customers(30))))
    spec = new_spec(kind, scope)
    assert from_json(to_json(spec)) == spec
    assert spec.label
    assert spec.about()
    assert spec.caption()
    assert not [hint.label for hint in spec.hints().values() if "_" in hint.label]
    form = Form()
    qtbot.addWidget(form)
    form.more.setChecked(True)
    form.edit(spec, scope)
    assert set(form.editors) == {name for name, hint in spec.hints().items() if hint.shown(dict(spec), scope)}
