"""A script that reads the file, applies the steps, and scores the chosen model, with public libraries only."""

from workbench.core import intake
from workbench.core.calls import call
from workbench.core.evaluation import folds, metrics
from workbench.core.evaluation.run import Run
from workbench.core.table import Table
from workbench.core.workspace import Workspace
from workbench.export.code import Program


def comment(text: str) -> str:
    """Captions hold the analyst's text, which must not get out of the comment."""
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)


class Script:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.program = Program(variable=self.table)
        self.lines: list[str] = []
        self._tables = 0

    def table(self, table: Table) -> str:
        """Add the code that makes a table, and return its variable."""
        self._tables += 1
        name = "table" if self._tables == 1 else f"table_{self._tables}"
        reading = self.program.expression(intake.reading_call(table.source))
        self.lines += [comment(f"Read {table.name}"), f"{name} = {reading}"]
        for number, step in enumerate(table.steps):
            if step.enabled:
                described = step.call(self.workspace.whole_frame(table.upto(number)), self.workspace)
                applied = self.program.expression(described, name)
                self.lines += [comment(step.caption()), f"{name} = {applied}"]
        return name

    def text(self) -> str:
        return f"{self.program.preamble()}\n\n\n" + "\n".join(self.lines) + "\n"


def script_for(workspace: Workspace, run: Run) -> str:
    script, plan = Script(workspace), run.plan
    code, use = script.program.expression, script.program.use
    table = script.table(run.table)
    use("workbench.core.lazy:np")
    script.program.imports.add("import json")
    recipes = [run.standing().model.recipe(plan.setting, fold) for fold in range(plan.folds)]
    by = f"{table}[{plan.by!r}][known]" if plan.by else "None"
    score = use(f"{metrics.__name__}:score")
    script.lines += [
        "",
        f"y = {code(call(folds.encode_target, list(plan.classes)), f'{table}[{plan.target!r}]')}",
        f"known = {code(call(folds.has_target), 'y')}",
        f"X, y = {table}.loc[known, {code(list(plan.columns))}], y[known]",
        f"fold = {code(call(folds.assign_folds, **plan.fold_arguments()), 'y', by)}",
        "",
        f"models = {code(recipes)}",
        "results = []",
        f"for model, (training, validation) in zip(models, {code(call(folds.splits, plan.forward), 'fold')}):",
        "    answers = model.fit(X.take(training), y[training]).answers(X.take(validation))",
        f"    results.append({score}({plan.metric!r}, y[validation], answers, {plan.positive}))",
        f"print(json.dumps({{'metric': {plan.metric!r}, 'score': float(np.nanmean(results))}}))",
    ]
    return script.text()
