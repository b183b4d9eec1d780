"""A script or notebook that reads the file, applies the steps and scores the chosen model, with public libraries."""

from __future__ import annotations

import json
import textwrap
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from workbench.core.calls import Call, call
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.scoring import folds, metrics
from workbench.core.files import replacing
from workbench.core.models.base import LEARNER, Model
from workbench.core.models.combined import Blend
from workbench.core.workspace import Workspace
from workbench.export.code import PACKAGE, Code, comment, substituted
from workbench.export.destination import SCRIPT, with_model
from workbench.export.listing import Script

__all__ = ["Script", "script_for", "write_script"]

VARIABLES = (
    *("X", "y", "fold", "folds", "feature_steps", "model", "models", "members", "weights", "own_estimator"),
    *("results", "row", "training", "validation", "answers"),
)
ABOUT = (
    "Reads a table, prepares it, and scores a model by the same validation as in Workbench. It needs only public "
    "libraries. Its last line of output is the score, as JSON."
)
HELPERS = "The functions and classes that the analysis calls, as Workbench runs them. They need no editing."
UNCONVERGED = "sklearn.exceptions:ConvergenceWarning"
OWN_ESTIMATOR = """\
# >>> YOUR OWN ESTIMATOR GOES HERE <<<
# In place of None, put any scikit-learn estimator; a classifier needs predict_proba. It gets the
# same feature steps and folds, and a matrix of scaled numbers with no gaps. For example:
#     from sklearn.ensemble import {0}
#     own_estimator = {0}(n_estimators=300, random_state=0)
own_estimator = None"""


@dataclass(frozen=True)
class Parts:
    remarks: str  # Comments, which are the only place besides string literals where the analyst's text stands.
    imports: str
    helpers: str
    parts: dict[str, str]  # By heading.


def write_script(workspace: Workspace, run: Run | None, path: Path) -> None:
    SCRIPT.check(path, run)
    text = (notebook_for if path.suffix.lower() == ".ipynb" else script_for)(workspace, with_model(run))
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def script_for(workspace: Workspace, run: Run) -> str:
    """The analysis comes first, for the reader, and the helpers after it."""
    analysis = _analysis(workspace, run)
    parts = (f"# --- {heading} ".ljust(96, "-") + f"\n{code}" for heading, code in analysis.parts.items())
    rule, about = "# " + "=" * 98, textwrap.fill(ABOUT, 96)
    pieces = [
        f'"""{about}\n"""\n\n{analysis.remarks}\n\n{analysis.imports}',
        "def main():\n" + textwrap.indent("\n\n".join(parts), "    "),
        f"{rule}\n# {HELPERS}\n{rule}",
        analysis.helpers,
        "main()\n",
    ]
    return "\n\n\n".join(pieces)


def notebook_for(workspace: Workspace, run: Run) -> str:
    analysis = _analysis(workspace, run)
    cells = [("markdown", f"# Scoring a model\n\n{ABOUT}"), ("code", f"{analysis.remarks}\n{analysis.imports}")]
    cells += [("markdown", f"## Helpers\n\n{HELPERS}"), ("code", analysis.helpers)]
    for heading, code in analysis.parts.items():
        cells += [("markdown", f"## {heading}"), ("code", code)]

    def cell(number: int, kind: str, text: str) -> dict[str, Any]:
        shown = {"jupyter": {"source_hidden": True}} if text is analysis.helpers else {}
        results: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        return {"cell_type": kind, "id": f"cell-{number}", "metadata": shown, "source": text, **results}

    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {
        "cells": [cell(number, *content) for number, content in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def requirements(run: Run) -> list[str]:
    return [f"{name}=={version}" for name, version in run.versions.items() if name.lower() not in (PACKAGE, "python")]


def _analysis(workspace: Workspace, run: Run) -> Parts:
    with_model(run)
    script, plan = Script(workspace, VARIABLES), run.plan
    table = script.table(run.table)
    parts = {"1. The table. If the file has moved, change its path": script.take()}
    parts["2. The target, the columns and the folds"] = _problem(script, run, table)
    parts["3. The model"] = _models(script, run)
    parts["4. The score"] = _scoring(script, run)
    remarks = [
        f"Table:  {run.table.name}",
        f"Target: {plan.target}",
        f"Model:  {run.chosen}",
        f"Score:  {plan.ranked_by.label} {run.score()}",
        *textwrap.wrap(f"Made with: {' '.join(requirements(run))}", 98, break_on_hyphens=False),
    ]
    return Parts("\n".join(map(comment, remarks)), script.program.imports(), script.program.helpers(), parts)


def _problem(script: Script, run: Run, table: str) -> str:
    plan = run.plan
    script.remark(*(f"Left out: {excluded.column}. {excluded.reason}" for excluded in plan.excluded), plan.validation())
    script.assign("X, y, fold", plan.problem_call(), table)
    splits = script.program.expression(call(folds.splits, forward=plan.forward), "fold")
    script.lines.append(f"folds = list({splits})")
    return script.take()


def _models(script: Script, run: Run) -> str:
    """Leaves `models`, one for each fold."""
    setting, model = run.plan.setting, run.standing().model
    usual = Model(sample=False, automatic=True).preparation(setting)
    if steps := usual.args[0]:
        captions = "; ".join(step.caption() for step in setting.features if step.enabled)
        script.remark(f"Fitted on each fold's training rows only: {captions}")
        script.assign("feature_steps", steps)

    def shared(recipe: Any) -> Any:
        return substituted(recipe, steps, Code("feature_steps")) if steps else recipe

    def by_fold(model: Model) -> list[Call]:
        return [shared(model.recipe(setting, fold)) for fold in range(run.plan.folds)]

    def alike(recipes: list[Call]) -> bool:
        return all(recipe == recipes[0] for recipe in recipes)

    if alike(recipes := by_fold(model)):
        script.assign("model", recipes[0], caption=run.standing().name)
        script.lines.append("models = [model] * len(folds)")
    elif isinstance(model, Blend) and all(alike(by_fold(member)) for member in model.members):
        script.lines.append("members = []")
        for member in model.members:
            code = script.program.expression(by_fold(member)[0], taken=20)
            script.lines += [comment(member.title(setting.task)), f"members.append({code})"]
        caption = "A row for each fold, chosen on the other folds, and a column for each member."
        script.assign("weights", [list(map(_as_fraction, row)) for row in model.fold_weights], caption=caption)
        average = script.program.expression(call(f"{LEARNER}:Average", classes=setting.classes), "members", "row")
        script.lines.append(f"models = [{average} for row in weights]")
    else:
        script.assign("models", recipes, caption=f"{run.standing().name}, as it was on each fold")
    own = call(f"{LEARNER}:Learner", shared(usual), Code("own_estimator"), classes=setting.classes)
    script.lines += [
        "",
        OWN_ESTIMATOR.format(setting.pick("ExtraTreesClassifier", "ExtraTreesRegressor")),
        "if own_estimator is not None:",
        f"    model = {script.program.expression(own, indent=4, taken=12)}",
        "    models = [model] * len(folds)",
        "else:  # Some models stop after a set number of passes, and were scored like that.",
        f'    {script.program.module("warnings")}.simplefilter("ignore", {script.program.use(UNCONVERGED)})',
    ]
    return script.take()


def _as_fraction(weight: float) -> Code | float:
    """1/3 reads better than its sixteen digits, and is the very same number."""
    fraction = Fraction(weight).limit_denominator(1000)
    return Code(str(fraction)) if fraction.denominator > 1 and float(fraction) == weight else weight


def _scoring(script: Script, run: Run) -> str:
    plan, program = run.plan, script.program
    score = call(metrics.score, plan.metric, Code("y[validation]"), Code("answers"), positive=plan.positive)
    summary = {"metric": plan.metric, "score": Code(f"float({program.module('numpy', 'np')}.nanmean(results))")}
    return "\n".join(
        [
            "results = []",
            f"with {program.use('threadpoolctl:threadpool_limits')}(1):  # More threads would change the last digits.",
            "    for model, (training, validation) in zip(models, folds):",
            "        answers = model.fit(X.take(training), y[training]).answers(X.take(validation))",
            f"        results.append({program.expression(score)})",
            '        print(f"Fold {len(results)} of {len(folds)}: {results[-1]:.6f}", flush=True)',
            f"print({program.module('json')}.dumps({program.expression(summary)}))",
        ]
    )
