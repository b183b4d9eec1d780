"""The two lists of steps."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QMenu

from workbench.core.catalogues import FEATURE_STEPS, TABLE_STEPS
from workbench.core.steps.base import Step
from workbench.gui.page import Page
from workbench.gui.widgets.form import Form, new_spec
from workbench.gui.widgets.plain import button, column, label, options_panel, row, scrolled
from workbench.session import Session


class PreparePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.steps, self.features, self.form, self.menu = QListWidget(), QListWidget(), Form(), QMenu(self)
        for kind in (*TABLE_STEPS, *FEATURE_STEPS):
            self.menu.addAction(kind.label, partial(self._draft, kind))
        add = button("Add a step")
        add.setMenu(self.menu)
        self._heading, self._apply = label(role="heading"), button("Apply", self._add, "primary")
        lists = column(
            row(add, None),
            label("Table steps", "heading"),
            self.steps,
            label("Feature steps", "heading"),
            self.features,
        )
        self._options = options_panel((scrolled(self._heading, self.form), 1), self._apply)
        self.setLayout(row((lists, 1), self._options, spacing=12))
        self._options.hide()

    def refresh(self) -> None:
        if table := self.session.project.table:
            for widget, steps in ((self.steps, table.steps), (self.features, table.features)):
                widget.clear()
                widget.addItems([step.caption() for step in steps])

    def _draft(self, kind: type[Step]) -> None:
        self._heading.setText(kind.label)
        self.form.edit(new_spec(kind, self.session.scope()), self.session.scope())
        self._options.show()

    def _add(self) -> None:
        self._options.hide()
        self.session.apply(self.form.spec)
