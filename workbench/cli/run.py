"""Show a project's results, or replay it on a new file, and write its report or script."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench.cli.common import declare_import_options, import_options, print_json, print_table, warn
from workbench.cli.compare import print_run, run_json
from workbench.cli.outputs import declare_outputs, write_outputs
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.notes import Note
from workbench.core.project import Project
from workbench.core.replay import Swap, replay, score_rows, side_by_side, swap_source
from workbench.core.workspace import Workspace
from workbench.storage.project_file import load_project

OUT_OF_DATE = "These scores are out of date: the table or its steps were changed after the models were compared."


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("--data", type=Path, metavar="FILE", help="replay every step and the comparison on this file")
    parser.add_argument("--table", metavar="NAME", help="which of several tables --data replaces")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    declare_outputs(parser)
    declare_import_options(parser)


def run(workspace: Workspace, options: Namespace) -> None:
    project = load_project(options.project, workspace.store)
    if options.data:
        _replay(workspace, project, options)
        return
    warn(project.version_notes())
    write_outputs(workspace, project, options)
    if project.run:
        warn([] if project.is_current(project.run) else [Note(topic="stale", message=OUT_OF_DATE)])
        print_run(project.run, options.json)
    elif options.json:
        print_json({"leaderboard": []})
    else:
        print("No models were compared in this project.")


def _replay(workspace: Workspace, project: Project, options: Namespace) -> None:
    table = next((t for t in project.tables if t.name == options.table), None) if options.table else project.table
    if table is None:
        names = ", ".join(f"“{table.name}”" for table in project.tables) or "none"
        raise Refusal(f"The project has no such table to replace. Its tables are: {names}.")
    given = import_options(options)
    usual = table.source.options_for_next()
    overrides = {name: getattr(given, name) for name in given.model_fields_set}
    reading = usual.but(**{**overrides, "types": {**usual.types, **given.types}})
    swap = swap_source(workspace, project, table, options.data, reading)
    warn(swap.table.source.notes)
    if not options.json:
        print(swap.summary, *(f"- {each.sentence}" for each in swap.differences), sep="\n", flush=True)
    runs = replay(workspace, swap)
    write_outputs(workspace, swap.applied(project, runs), options)
    warn(note for result in runs for note in result.notes)
    if options.json:
        print_json(_replay_json(swap, runs))
        return
    for old, new in zip(swap.runs, runs, strict=True):
        print(f"\n{new.table.name}" if len(runs) > 1 else "")
        print_table(score_rows(old, new))


def _replay_json(swap: Swap, runs: list[Run]) -> dict[str, Any]:
    scores = side_by_side(swap.runs[-1], runs[-1]) if runs else []
    return {
        **(run_json(runs[-1]) if runs else {"leaderboard": []}),
        "changes": [asdict(each) for each in swap.differences],
        "scores": [{"model": name, "old": old, "new": new} for name, old, new in scores],
    }
