import ast
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.contract.exported import run_exported
from tests.tables import customers
from workbench.core import schema, words
from workbench.core.calls import Name, call
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.trained import Trained
from workbench.core.models.combined import Blend
from workbench.core.models.linear import Linear
from workbench.core.models.trees import DecisionTree
from workbench.core.steps.feature.numbers import Scale
from workbench.export.code import Program, comment
from workbench.export.model import write_model
from workbench.export.script import notebook_for, script_for
from workbench.export.verify import verify

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
)


def score_of(code, capsys):
    run_exported(code)
    return json.loads(capsys.readouterr().out.splitlines()[-1])["score"]


@given(VALUES, st.text())
def test_values_and_text_are_printed_as_themselves(value, text):
    program = Program()
    code = program.expression(call("builtins:dict", **{text: value}))
    assert run_exported(f"{program.imports()}\n{comment(text)}\nvalue = {code}")["value"] == {text: value}
    assert not ast.parse(comment(f"\n{text}\r1")).body


def test_two_things_of_one_name_are_both_pasted():
    program = Program(reserved=("listing",))
    calls = [call("itertools:count", 5), call(words.count, 2, "row"), call(words.quoted, ["a"]), Name("math:isnan")]
    code = program.expression([*calls, call(schema.level_of, 1.0)])
    made = run_exported(f"{program.imports()}\n{program.helpers()}\nlisting = None\nmade = {code}")["made"]
    assert [next(made[0]), *made[1:3], made[4]] == [5, "2 rows", "“a”", "1"]


def test_a_blend_is_printed_once_and_takes_an_estimator_of_ones_own(workspace, table_of, capsys):
    table = table_of(customers(150).drop(columns="comment")).with_step(Scale())
    weights = ((0.25, 0.75), (1.0, 0.0), (0.5, 0.5))
    blend = Blend(members=(Linear(), DecisionTree()), weights=(0.5, 0.5), fold_weights=weights)
    run = compare(workspace, table, Experiment(target="spend", models=(blend, Linear()), folds=3, blend=False))
    run = run.but(chosen="Blend")
    script = script_for(workspace, run)
    assert script.count("DecisionTreeRegressor(") == 1
    assert score_of(script, capsys) == pytest.approx(run.score(), abs=1e-9)
    own = "from sklearn.dummy import DummyRegressor\n    own_estimator = DummyRegressor()"
    assert -0.2 < score_of(script.replace("own_estimator = None", own), capsys) <= 0


@pytest.mark.parametrize("split", ["time", "group", "holdout"])
def test_every_way_of_validating_is_reproduced(split, workspace, table_of, capsys):
    by = {"time": "joined", "group": "age"}.get(split, "")
    experiment = Experiment(target="left", models=(Linear(),), split=split, by=by, metric="neg_log_loss", folds=3)
    run = compare(workspace, table_of(customers(150).drop(columns="comment")), experiment)
    assert score_of(script_for(workspace, run), capsys) == pytest.approx(run.score(), abs=1e-9)


def test_the_analysts_text_never_becomes_code(workspace, table_of, capsys):
    sly = '"""\nraise SystemExit  # \'\\'
    table = table_of(customers(60)[["age", "plan", "left"]].rename(columns={"plan": f"a{sly}", "left": f"b{sly}"}))
    target = workspace.schema(table).names()[-1]
    run = compare(workspace, table.but(name=sly), Experiment(target=target, models=(Linear(name=sly),), folds=2))
    cells = json.loads(notebook_for(workspace, run))["cells"]
    assert not any("SystemExit" in cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    notebook = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    for code in (script_for(workspace, run), notebook):
        assert score_of(code, capsys) == pytest.approx(run.score(), abs=1e-9)


def test_verify_notices_a_file_that_changed_or_went(workspace, table_of, tmp_path):
    frame = customers(80)[["age", "income", "spend"]]
    run = compare(workspace, table_of(frame), Experiment(target="spend", models=(Linear(),), folds=2))
    frame.assign(income=frame.income[::-1].to_numpy()).to_csv(tmp_path / "table.csv", index=False)
    changed = verify(workspace, run)
    assert not changed.agrees
    assert f"{run.score():.6f} on screen" in changed.message
    (tmp_path / "table.csv").unlink()
    assert "not there" in verify(workspace, run).message


def test_the_model_alone_predicts_without_this_package(compared, tmp_path):
    workspace, project = compared
    run = project.run.but(thresholds={project.run.chosen: 0.2})
    write_model(workspace, run, tmp_path / "model.zip")
    with zipfile.ZipFile(tmp_path / "model.zip") as archive:
        archive.extractall(tmp_path)
    (tmp_path / "workbench.py").write_text("raise SystemExit('The example must not need this package.')")
    environment = {name: value for name, value in os.environ.items() if name != "PANDAS_COPY_ON_WRITE"}
    rows = workspace.frame(project.table.upto(0))  # The filter is not applied to rows that are to be scored.
    rows.drop(columns=run.plan.target).iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    both = "import runpy, sys\nfor sys.argv[1:] in [], ['new.csv']: runpy.run_path('example.py', run_name='__main__')"
    ran = subprocess.run([sys.executable, "-c", both], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "probability_yes" in ran.stdout, ran.stderr
    written = pd.read_csv(tmp_path / "predictions.csv")
    expected = Trained(workspace, run).final_model().answers(rows[list(run.plan.columns)])
    np.testing.assert_allclose(written[["probability_no", "probability_yes"]], expected)
    assert list(written.prediction == "yes") == list(expected[:, 1] >= 0.2)
