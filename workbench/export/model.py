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

from workbench.core.evaluation.run import Run
from workbench.core.evaluation.trained import Trained
from workbench.core.files import replacing
from workbench.core.versions import versions
from workbench.core.workspace import Workspace
from workbench.export.code import PACKAGE, Code, Program, comment
from workbench.export.destination import MODEL
from workbench.export.listing import Script
from workbench.export.script import requirements

PARTS = "model_parts"
ABOUT = '''"""An example of loading the fitted model and predicting with it.

    pip install -r requirements.txt
    python example.py [FILE]

FILE is laid out like the file that the model was trained on, which is used if none is given. The
predictions go to predictions.csv. In your own code, call predict(table) with a pandas table.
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
ENDING = """\
predictions = predict(table)
predictions.to_csv("predictions.csv", index=False, encoding="utf-8-sig")
print(f"Wrote {len(predictions)} predictions to predictions.csv")"""


def write_model(workspace: Workspace, run: Run, path: Path) -> None:
    import skops.io

    MODEL.check(path, run)
    script = Script(workspace, ("path", "predict", "predictions", "load_model", "TRUSTED", "COLUMNS", "CLASSES"))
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
    script.assign("TRUSTED", trusted, caption="The file is not a pickle: besides skops's own, only these types load.")
    script.assign("COLUMNS", list(plan.columns))
    ending = NUMBERS
    if plan.classes:
        script.assign("CLASSES", list(plan.classes))
        codes, threshold = "answers.argmax(axis=1)", run.thresholds.get(run.standing().name)
        if threshold is not None and plan.positive is not None:
            codes = f"(answers[:, {plan.positive}] {'>=' if plan.positive else '<'} {code(threshold)}).astype(int)"
        ending = CLASSES.format(codes=codes)
    constants = script.take()
    script.lines.append(f"path = sys.argv[1] if len(sys.argv) > 1 else {code(run.table.source.path)}")
    script.table(run.table, Code("path"), new_rows=True)
    main = textwrap.indent(f"{script.take()}\n{ENDING}", "    ")
    imports = f"import sys\nfrom pathlib import Path\n\nimport pandas as pd\nimport skops.io\nfrom {PARTS} import *"
    about = comment(f"{run.chosen}, which predicts {plan.target}. It was fitted on {run.table.name}.")
    head = f"{ABOUT}\n\n{imports}\n\n{about}\n{constants}"
    return "\n\n\n".join([head, LOADING + ending, f'if __name__ == "__main__":\n{main}\n'])
