"""Which models are compared, each with its settings."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QMenu, QWidget

from workbench.core.evaluation.experiment import task_in
from workbench.core.models import MODELS
from workbench.core.models.base import Model
from workbench.core.models.usual import usual_models
from workbench.core.steps.base import Task
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.plain import button, column, frame, label, row, scrolled, tip
from workbench.session import Session


class EntriesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.session, self._scope = session, session.scope()
        self.task: Task = task_in(dict(session.project.experiment), self._scope) or "classification"
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setWindowTitle("Models to compare")
        self.resize(700, 540)
        self.list, self.form, self._name, self._about = (
            QListWidget(),
            Form(),
            label(role="heading"),
            label(role="faint"),
        )
        self.list.setAccessibleName("Models")
        add, menu = button("Add a model"), QMenu(self)
        menu.setToolTipsVisible(True)
        for kind in (kind for kind in MODELS if self.task in kind.tasks):
            menu.addAction(kind().title(self.task), partial(self._add, kind())).setToolTip(tip(kind.about()))
        add.setMenu(menu)
        self._remove = button("Remove", self._remove_one)
        twin = button("Duplicate", lambda: self._add(self.form.spec))
        only = button("Keep only this one", lambda: self._set((self.form.spec,), 0), "link")
        left = frame(column((self.list, 1), row(add, twin, self._remove), only))
        left.setFixedWidth(320)
        foot = row(
            button("Back to the usual models", lambda: self._set((), 0)), None, button("Done", self.close, "primary")
        )
        self.setLayout(
            column((row(left, scrolled(self._name, self._about, self.form), spacing=16), 1), foot, margin=14)
        )
        self.list.currentRowChanged.connect(self._show)
        self.form.changed.connect(self._replace)
        self._fill(0)

    @property
    def models(self) -> tuple[Model, ...]:
        project = self.session.project
        if (run := project.run) and run.plan.target == project.experiment.target and run.plan.task == self.task:
            return project.experiment.models or usual_models(self.task, run.plan.rows_used, run.plan.setting.skewed)
        return project.experiment.models or usual_models(self.task, self._scope.schema.rows)

    def _set(self, models: tuple[Model, ...], place: int) -> None:
        self.session.set_experiment(self.session.project.experiment.but(models=models))
        self._fill(place)

    def _add(self, model: Model) -> None:
        self._set((*self.models, model), len(self.models))

    def _replace(self, *models: Model) -> None:
        place = self.list.currentRow()
        self._set((*self.models[:place], *models, *self.models[place + 1 :]), place)

    def _remove_one(self) -> None:
        self._replace()

    def _fill(self, place: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([model.title(self.task) for model in self.models])
            self.list.setCurrentRow(min(place, self.list.count() - 1))
        self._remove.setEnabled(self.list.count() > 1)
        self._show()

    def _show(self) -> None:
        model = self.models[self.list.currentRow()]
        self._name.setText(model.title(self.task))
        self._about.setText(model.about())
        self.form.edit(model, self._scope)
