"""Cross-validate models on a file, and rank them."""

import os
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from workbench.cli import STARTED
from workbench.cli.common import declare_import_options, print_json, print_table, read_table, warn
from workbench.cli.outputs import declare_outputs, write_outputs
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.fitting import cluster
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.tuning.autotune import autotune
from workbench.core.project import Project
from workbench.core.words import number
from workbench.core.workspace import Workspace

REPORT_SECONDS = 4


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    parser.add_argument("--task", choices=["classification", "regression"])
    parser.add_argument("--ignore", action="append", metavar="COLUMN", help="leave a column out; may be repeated")
    parser.add_argument("--metric", metavar="NAME", help="a scorer name of scikit-learn, such as roc_auc or r2")
    parser.add_argument("--folds", type=int, metavar="N")
    parser.add_argument("--keep", action="append", metavar="COLUMN", help="use a column that the audit leaves out")
    parser.add_argument("--budget", type=float, metavar="SECONDS", help="Auto-tune, and end within this time")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the fits on this Dask cluster")
    parser.add_argument("--seed", type=int, metavar="N")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    declare_outputs(parser)
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    given = {name: value for name, value in vars(options).items() if value is not None}
    experiment = Experiment(**{name: given[name] for name in Experiment.model_fields if name in given})
    table = read_table(workspace, options.file, options)
    if options.scheduler:
        os.environ[cluster.ADDRESS] = options.scheduler
    if experiment.budget:
        spent = time.monotonic() - STARTED + (REPORT_SECONDS if options.report else 0)
        result = autotune(workspace, table, experiment, spent=spent, refit=bool(options.save))
    else:
        result = compare(workspace, table, experiment)
    write_outputs(workspace, Project(experiments={table.id: experiment}).with_table(table).with_run(result), options)
    print_run(result, options.json)


def print_run(result: Run, as_json: bool) -> None:
    warn(result.notes)
    if as_json:
        print_json(run_json(result))
        return
    rows = [
        [row.name, number(result.score(row.name)), f"{row.seconds:.1f}", row.error or row.remark]
        for row in result.board
    ]
    print_table([["Model", result.plan.ranked_by.label, "Seconds", ""], *rows])
    print(f"\n{result.verdict}\n{result.plan.validation()}")


def run_json(result: Run) -> dict[str, Any]:
    plan = result.plan
    return {
        "task": plan.task,
        "metric": plan.metric,
        "rows_used": plan.rows_used,
        "rows_sealed": plan.rows_sealed,
        "folds": plan.folds,
        "positive": None if plan.positive is None else plan.classes[plan.positive],
        "best": result.chosen,
        "verdict": result.verdict,
        "leaderboard": [
            {
                "model": row.name,
                "score": result.score(row.name),
                "seconds": round(row.seconds, 3),
                "error": row.error,
                "training_score": row.training_score,
                "scores": row.scores,
                "tuned": row.tuned,
                "remark": row.remark,
            }
            for row in result.board
        ],
        "excluded": [dict(excluded) for excluded in plan.excluded],
        "warnings": [note.as_json() for note in (*result.table.source.notes, *result.notes)],
    }
