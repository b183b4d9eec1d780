"""The leakage audit: it leaves out the columns that would flatter every model, and names what is only suspect."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from workbench.core.errors import Refusal
from workbench.core.evaluation.audit import leaks, suspects
from workbench.core.evaluation.audit.leaks import Evidence
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.problem import Problem, fewer_folds, plan_for, problem_of, shaped
from workbench.core.evaluation.run import Excluded
from workbench.core.notes import Action, Note
from workbench.core.table import Table
from workbench.core.words import count, quoted
from workbench.core.workspace import Workspace

LEARNED = "It was made from all of the table's rows, the validation rows among them."


def audited(workspace: Workspace, table: Table, experiment: Experiment) -> tuple[Problem, list[Note]]:
    frame = workspace.whole_frame(table)
    plan, notes = plan_for(frame, table, experiment)
    problem = problem_of(frame, plan)
    learned = workspace.learned_columns(table)
    reasons = {name: LEARNED for name in plan.columns if name in learned}
    if len(reasons) == len(plan.columns):
        raise Refusal(
            "Every column here was prepared from all of the rows, so a score would flatter. "
            "Compare models on the table that this one came from."
        )
    evidence = Evidence.of(problem, [name for name in plan.columns if name not in reasons])
    found = list(_leaks(evidence, experiment, reasons)) if experiment.audit else []
    plan = plan.but(columns=tuple(name for name in plan.columns if name not in reasons))
    if experiment.drop_repeats:
        plan = plan.but(distinct_by=(*plan.columns, plan.target))
    problem = problem_of(frame, plan, None if experiment.drop_repeats else problem.fold)
    if copies := plan.rows_used - len(problem.y):
        notes.append(Note(topic="copies", message=f"Left out {count(copies, 'row')} that repeated an earlier one."))
    doubts = list(suspects.suspects(evidence.without(reasons), problem, experiment)) if experiment.audit else []
    notes = sorted([*found, *doubts, *notes], key=lambda note: note.topic in ("constant", "identifier"))
    if names := [name for name, reason in reasons.items() if reason == LEARNED]:
        notes.append(Note(topic="leakage", message=f"Left out {quoted(names)}. {LEARNED}", columns=tuple(names)))
    excluded = (*plan.excluded, *(Excluded(column=name, reason=reason) for name, reason in reasons.items()))
    plan = plan.but(excluded=excluded, rows_used=len(problem.y), rows_sealed=len(problem.sealed))
    plan = shaped(plan, problem)
    return replace(problem, plan=plan), [*notes, *fewer_folds(plan, experiment)]


def _leaks(evidence: Evidence, experiment: Experiment, reasons: dict[str, str]) -> Iterator[Note]:
    """Adds to `reasons`. Each search sees only the columns that the ones before it left."""
    searches = [leaks.constants, leaks.identifiers, leaks.relabellings, leaks.facets, leaks.parts]
    notes, left = [], evidence
    for search in searches:
        left, before = left.without(reasons), len(reasons)
        for names, topic, reason in search(left):
            if not (names := [name for name in names if name not in experiment.keep]):
                continue
            if all(name in names or name in reasons for name in left.some.columns):
                message = f"{quoted(names)}: {reason} No other column is left, so the scores rest on this."
                notes.append(Note(topic=topic, message=message, columns=tuple(names)))
                continue
            reasons |= dict.fromkeys(names, reason)
            back = experiment.but(keep=(*experiment.keep, *names), difference=f"With {quoted(names)}")
            actions = (Action(text=f"Use {'it' if len(names) == 1 else 'them'} anyway", change=back),)
            message = f"Left out {quoted(names)}. {reason}"
            notes.append(Note(topic=topic, message=message, columns=tuple(names), actions=actions))
        if search is leaks.parts and len(reasons) > before:  # A total may be broken down in several ways.
            searches.append(search)
    yield from {note.message: note for note in notes}.values()
