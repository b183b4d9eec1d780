"""The fitted model alone: a ZIP file that public libraries can load, with no pickle in it."""

from __future__ import annotations

import io
import json
import textwrap
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from workbench.core.calls import call
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.trained import Trained
from workbench.core.files import replacing
from workbench.core.frames import type_of
from workbench.core.lazy import pd
from workbench.core.versions import versions
from workbench.core.workspace import Workspace
from workbench.export.code import PACKAGE, Code, Program
from workbench.export.destination import MODEL, with_model
from workbench.export.listing import Script
from workbench.export.script import requirements

PARTS = "model_parts"
VARIABLES = ("path", "read", "predict", "predictions", "load_model", "TRUSTED", "COLUMNS", "CLASSES")
ABOUT = '''"""An example of loading the fitted model and predicting with it.

    pip install -r requirements.txt
    python example.py             predicts one made-up row
    python example.py FILE.csv    writes predictions.csv, with a line for each row of the file

The file is a plain UTF-8 CSV. Its columns are found by name, and the target need not be among them.
"""'''
LOADING = """\
def load_model():
    return skops.io.load(Path(__file__).with_name("model.skops"), trusted=TRUSTED)


def predict(table):
    answers = load_model().answers(table[COLUMNS])
"""
NUMBERS = '    return pd.DataFrame({"prediction": answers}, index=table.index)'
CLASSES = """\
    predictions = pd.DataFrame(answers, table.index, [f"probability_{{name}}" for name in CLASSES])
    predictions.insert(0, "prediction", [CLASSES[code] for code in {codes}])
    return predictions"""
MAIN = """\
if __name__ == "__main__":
    if len(sys.argv) > 1:
        predict(read(sys.argv[1])).to_csv("predictions.csv", index=False, encoding="utf-8-sig")
    else:
{row}
        print(predict(table).to_string(index=False))
"""


def write_model(workspace: Workspace, run: Run | None, path: Path) -> None:
    import skops.io

    run = with_model(run)
    MODEL.check(path, run)
    script = Script(workspace, VARIABLES)
    model = _standing_alone(skops.io.dumps(Trained(workspace, run).final_model()), script.program)
    example = _example(script, run, skops.io.get_untrusted_types(data=model))
    program = script.program
    pins = [*requirements(run.but(versions=versions())), f"skops=={version('skops')}"]
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.skops", model)
        about = '"""What the model is made of, and the functions that read and prepare its table."""'
        archive.writestr(f"{PARTS}.py", f"{about}\n\n{program.imports()}\n\n\n{program.helpers()}\n")
        archive.writestr("example.py", example)
        archive.writestr("requirements.txt", "\n".join(pins) + "\n")


def _standing_alone(saved: bytes, program: Program) -> bytes:
    """Paste this package's classes into the program, and make the saved model name them there."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved)) as old, zipfile.ZipFile(buffer, "w") as new:
        schema = json.loads(old.read("schema.json"))
        for node in _nodes(schema):
            if node["__module__"].split(".")[0] == PACKAGE:
                node["__class__"], node["__module__"] = program.use(f"{node['__module__']}:{node['__class__']}"), PARTS
        for name in old.namelist():
            new.writestr(name, json.dumps(schema) if name == "schema.json" else old.read(name))
    return buffer.getvalue()


def _nodes(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and isinstance(value.get("__module__"), str):
        yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _nodes(part)


def _example(script: Script, run: Run, trusted: list[str]) -> str:
    plan, code = run.plan, script.program.expression
    script.remark(f"{run.chosen}, which predicts {plan.target}. It was fitted on {run.table.name}.")
    script.assign("TRUSTED", trusted, caption="The file is not a pickle: besides skops's own, only these types load.")
    script.assign("COLUMNS", list(plan.columns))
    ending = NUMBERS
    if plan.classes:
        script.assign("CLASSES", list(plan.classes))
        codes, threshold = "answers.argmax(axis=1)", run.thresholds.get(run.standing().name)
        if threshold is not None and plan.positive is not None:
            codes = f"(answers[:, {plan.positive}] {'>=' if plan.positive else '<'} {code(threshold)}).astype(int)"
        ending = CLASSES.format(codes=codes)
    constants, reading = script.take(), textwrap.indent(_reading(script, run), "    ")
    frame = script.workspace.frame(run.table)
    script.assign("table", call("pandas:DataFrame", [{name: _typical(frame[name]) for name in plan.columns}]))
    imports = f"import sys\nfrom pathlib import Path\n\nimport pandas as pd\nimport skops.io\nfrom {PARTS} import *"
    main = MAIN.format(row=textwrap.indent(script.take(), " " * 8))
    return "\n\n\n".join(
        [f"{ABOUT}\n\n{imports}\n\n{constants}", LOADING + ending, f"def read(path):\n{reading}", main]
    )


def _reading(script: Script, run: Run) -> str:
    """Steps that drop rows are skipped, and the file must already have the shape that any step made."""
    steps = {number: step.on_new_rows for number, step in enumerate(run.table.steps) if step.enabled}
    start = max((number + 1 for number, kind in steps.items() if kind == "reshapes"), default=0)
    types = {column.name: column.type for column in script.workspace.schema(run.table.upto(start)).columns}
    name = script.variable("new rows")
    script.assign(name, call(read_new_rows, Code("path"), types, optional=run.plan.target))
    script.apply(name, run.table, [number for number, kind in steps.items() if number >= start and kind == "replay"])
    return f"{script.take()}\nreturn {name}"


def read_new_rows(path: str, types: dict[str, str], optional: str) -> pd.DataFrame:
    """Read a plain CSV, giving its columns the types that they had in training."""
    dtypes = {"category": "category", "text": "string", "boolean": "boolean", "date": "string"}
    wanted = {name: dtypes[kind] for name, kind in types.items() if kind in dtypes}
    table = pd.read_csv(path, dtype=wanted, keep_default_na=False, na_values=[""], skipinitialspace=True)
    if optional in types and optional not in table:
        table[optional] = pd.Series(index=table.index, dtype=wanted.get(optional, float))
    for name in [name for name in table.columns if types.get(name) == "date"]:
        table[name] = pd.to_datetime(table[name], format="ISO8601")
    return table


def _typical(column: pd.Series) -> Any:
    """A value for the made-up row, which must not give away a real one."""
    kind, known = type_of(column), column.dropna()
    if kind == "text" or known.empty:
        return "" if kind in ("text", "category") else float("nan")
    if kind == "date":
        return call("pandas:Timestamp", str(known.median().date()))
    if kind == "number":
        return float(f"{known.median():.3g}")
    return (bool if kind == "boolean" else str)(known.mode().iloc[0])
