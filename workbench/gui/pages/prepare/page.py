"""Keeps the lists, the step in hand and the prepared table in step with the project."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from workbench.core.analyses.prepare.preview import size_change
from workbench.core.analyses.prepare.trial import Outline, outline
from workbench.core.catalogues import FEATURE_STEPS, TABLE_STEPS
from workbench.core.evaluation.experiment import task_in
from workbench.core.schema import Schema
from workbench.core.spec import key_of
from workbench.core.steps.base import Effect, FeatureStep, Step, TableStep
from workbench.core.steps.feature import FitOnAllRows
from workbench.core.table import Table
from workbench.core.workspace import Workspace
from workbench.gui.editors.basic import ComboBox
from workbench.gui.page import Page
from workbench.gui.pages.prepare.draft import Draft
from workbench.gui.pages.prepare.result import Result
from workbench.gui.pages.prepare.step_list import Line, StepList
from workbench.gui.widgets.form import new_spec
from workbench.gui.widgets.plain import column, frame, label, row, tip
from workbench.session import Session

LISTS_WIDTH = 256
NO_STEPS = "Filter, tidy, reshape or join the table. These steps come before any split."
NO_FEATURES = "Fill gaps, encode, scale or select. These steps learn, so each fold fits its own."


@dataclass(frozen=True)
class Editing:
    table_id: str
    field: str  # Of the table: "steps" or "features".
    place: int | None  # None for a new step.
    original: Step | None


class PreparePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lists = {
            "steps": StepList("Table steps", NO_STEPS, TABLE_STEPS),
            "features": StepList("Feature steps", NO_FEATURES, FEATURE_STEPS),
        }
        self.result, self.target, self._stack = Result(session), ComboBox(), QStackedWidget()
        self._editing: Editing | None = None
        self._answers: dict[str, tuple[str, Any]] = {}  # By question: its newest key, and the answer once it is here.
        self._stack.addWidget(self.result)
        self.target.setAccessibleName("Target")
        self.target.setToolTip(tip("The column to predict. Feature steps leave it alone, and some learn from it."))
        target = row(label("Target", "faint", wrap=False), (self.target, 1))
        self._column = column(*self.lists.values(), target)
        lists = frame(self._column)
        lists.setFixedWidth(LISTS_WIDTH)
        self.setLayout(row(lists, (self._stack, 1), spacing=12))
        for field, steps in self.lists.items():
            steps.drafted.connect(partial(self._add, field))
            steps.chosen.connect(partial(self._choose, field))
            steps.switched.connect(partial(self._switch, field))
            steps.moved.connect(partial(self._move, field))
            steps.removed.connect(partial(self._remove, field))
        self.target.on_choice(self._set_target)
        QTimer.singleShot(20, self, lambda: self.draft)  # Built with the rest, it would make a stall.

    @cached_property
    def draft(self) -> Draft:
        self._stack.addWidget(draft := Draft(self.session))
        draft.accepted.connect(self._accept)
        draft.cancelled.connect(self._close)
        return draft

    @property
    def _table(self) -> Table:
        assert self.session.project.table
        return self.session.project.table

    def refresh(self) -> None:
        table, state, scope = self._table, self.session.state(), self.session.scope()
        if step := self.session.drafted:
            self.session.drafted = None
            self._take(step)
        if (editing := self._editing) and not self._still_there(editing):
            self.draft.put_down()
            self._editing = editing = None
        experiment = self.session.project.experiment
        task = task_in(dict(experiment), scope) if experiment.target else None
        plan = FitOnAllRows(features=table.features, target=experiment.target, task=task, ignore=experiment.ignore)
        features = self._outline(table, plan)
        effects = {"steps": state.effects if state else (), "features": features.effects if features else ()}
        for field, steps in self.lists.items():
            known = dict(enumerate(effects[field]))
            lines = [_line(step, known.get(place)) for place, step in enumerate(getattr(table, field))]
            steps.display(lines, editing.place if editing and editing.field == field else None)
            steps.add.setEnabled(state is not None)
            self._column.setStretchFactor(steps, 3 + min(len(lines), 6))
        if state:
            self.target.offer({"": "None yet", **{name: name for name in state.schema.names()}}, experiment.target)
        self._stack.setCurrentWidget(self.draft if editing else self.result)
        if not editing:
            self.result.display(table, plan, features.schemas[-1] if features else None)
        elif editing.field == "features":
            place = len(table.features) if editing.place is None else editing.place
            if state:
                scope = replace(scope, schema=features.schemas[place]) if features else scope
                self.draft.follow(table.but(features=()), plan.but(features=table.features[:place]), scope)
        else:
            before = table if editing.place is None else table.upto(editing.place)
            schema = state and state.schema
            if editing.place is not None:
                lane = "work" if before.slow else "view"
                schema = self._ask("schema", before.key, "Applying the steps", Workspace.schema, before, lane=lane)
            if schema:
                self.draft.follow(before, plan, replace(scope, schema=schema))

    def _still_there(self, editing: Editing) -> bool:
        """Undo, or another table, may have taken the step away."""
        steps = getattr(self._table, editing.field)
        unchanged = editing.place is None or steps[editing.place : editing.place + 1] == (editing.original,)
        return editing.table_id == self._table.id and unchanged

    def _outline(self, table: Table, plan: FitOnAllRows) -> Outline | None:
        if not (state := self.session.state()):
            return None
        if table.features:
            key = key_of(table.key, plan)
            return self._ask("outline", key, "Trying the feature steps", outline, table, plan, state.schema)
        aside = set(plan.aside)
        inputs = tuple(column for column in state.schema.columns if column.name not in aside)
        return Outline((Schema(state.schema.rows, inputs),), ())

    def _ask(
        self, question: str, key: str, label: str, task: Callable[..., Any], *arguments: Any, **options: Any
    ) -> Any:
        """A worker's answer, or None until it comes, when the page is refreshed."""

        def answered(answer: Any) -> None:
            self._answers[question] = key, answer
            self._catch_up()

        if self._answers.get(question, ("",))[0] != key:
            self._answers[question] = key, None
            self.session.start(label, task, *arguments, channel=(self, question), done=answered, **options)
        return self._answers[question][1]

    def _take(self, step: Step, place: int | None = None) -> None:
        field = "features" if isinstance(step, FeatureStep) else "steps"
        self._editing = Editing(self._table.id, field, place, None if place is None else step)
        self.draft.take(step, self.session.scope())

    def _add(self, field: str, kind: type[Step]) -> None:
        self._take(new_spec(kind, self.session.scope()))  # type: ignore[arg-type]
        self.refresh()

    def _choose(self, field: str, place: int) -> None:
        self._take(getattr(self._table, field)[place], place)
        self.refresh()

    def _close(self) -> None:
        self.draft.put_down()
        self._editing = None
        self.refresh()

    def _accept(self, step: TableStep | FeatureStep) -> None:
        place, self._editing = self._editing.place if self._editing else None, None
        self.draft.put_down()
        self.session.edit_table(step.caption(), self._table.with_step(step.but(enabled=True), place))
        self.refresh()

    def _switch(self, field: str, place: int) -> None:
        step = getattr(self._table, field)[place]
        action = f"Switch {'off' if step.enabled else 'on'} {step.caption()}"
        self.session.edit_table(action, self._table.with_step(step.but(enabled=not step.enabled), place))
        self.refresh()

    def _move(self, field: str, place: int, to: int) -> None:
        steps = list(getattr(self._table, field))
        steps.insert(to, steps.pop(place))
        self._editing = self._editing and replace(self._editing, place=to)
        self.session.edit_table(f"Move {steps[to].caption()}", self._table.but(**{field: tuple(steps)}))

    def _remove(self, field: str, place: int) -> None:
        steps = list(getattr(self._table, field))
        action = f"Remove {steps.pop(place).caption()}"
        self.draft.put_down()
        self._editing = None
        self.session.edit_table(action, self._table.but(**{field: tuple(steps)}))

    def _set_target(self, name: str) -> None:
        experiment = self.session.project.experiment
        if name != experiment.target:
            self.session.set_experiment(experiment.but(target=name, task=None, positive=None, metric=None))


def _line(step: Step, effect: Effect | None) -> Line:
    if effect is None:
        return Line(step.caption(), "…" if step.enabled else "Switched off.", step.enabled, False)
    if effect.broken:
        return Line(step.caption(), f"Broken: {effect.broken}", step.enabled, True)
    sizes = size_change(effect.before, effect.after).split(", ")
    if isinstance(step, FeatureStep):  # Its rows are those of a sample.
        sizes = sizes[1:]
    changed = ", ".join(size for size in sizes if "→" in size)
    said = (
        [*([f"{changed}."] if changed else []), *effect.remarks]
        if step.enabled
        else effect.remarks or ["Switched off."]
    )
    return Line(step.caption(), " ".join(said), step.enabled, False)
