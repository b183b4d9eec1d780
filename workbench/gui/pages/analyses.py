"""Explore, Evaluate and Discover: a catalogue at the left, the chosen view in the middle, its options at the right."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSlider

from workbench.core.analyses.base import Analysis
from workbench.core.catalogues import ANALYSES
from workbench.core.notes import Action, Note
from workbench.core.scope import Scope
from workbench.gui.editors.basic import ComboBox
from workbench.gui.page import Page
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import button, column, frame, label, options_panel, row, scrolled, tip
from workbench.gui.widgets.view_pane import ViewPane
from workbench.session import Session

NO_MODEL = "There is no model yet. Choose a target on the Model page, and press Compare."
OUT_OF_DATE = "Out of date: the table or its steps have changed since these models were compared."


class AnalysesPage(Page):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self.kinds, self._dragging = ANALYSES[name], False
        self._listed: list[type[Analysis] | None] = []  # None is a heading.
        self.menu, self.pane, self.form, self.model = QListWidget(), ViewPane(session), Form(), ComboBox()
        self.menu.setProperty("role", "menu")
        self.menu.setAccessibleName("Views")
        self.menu.setFixedWidth(176)
        self.menu.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.model.setAccessibleName("Model")
        self._heading, self._about, self._stale = label(role="heading"), label(role="faint"), Notes(session.apply)
        self._models = frame(column(label("Model", "faint"), self.model, spacing=2))
        self._add = button("Add to report", self._add_to_report)
        self._options = options_panel((scrolled(self._heading, self._about, self._models, self.form), 1), self._add)
        self.setLayout(row(self.menu, (column(self._stale, (self.pane, 1)), 1), self._options, spacing=12))
        self.menu.currentRowChanged.connect(self._choose)
        self.model.on_choice(session.choose_model)
        self.form.changed.connect(session.show)
        self.pane.figure.dragged.connect(self._drag)
        self.pane.arrived.connect(lambda: self._add.setEnabled(self.pane.shown is not None))

    def refresh(self) -> None:
        project, scope = self.session.project, self.session.scope()
        run = project.run if self.kinds[0].needs_run else None
        ready = bool(run and run.chosen) or not self.kinds[0].needs_run
        for part in (self.menu, self._options):
            part.setVisible(ready)
        self._models.setVisible(run is not None)
        again = (Action(text="Compare again", change=project.experiment),)
        self._stale.display(
            [Note(topic="stale", message=OUT_OF_DATE, actions=again)] if run and not project.is_current(run) else []
        )
        if not ready:
            self.pane.forget(NO_MODEL)
        elif self.session.state():
            if run:
                self.model.offer({standing.name: standing.name for standing in run.scored}, run.chosen)
            self._show(scope)

    def _show(self, scope: Scope) -> None:
        suitable = [kind for kind in self.kinds if kind.suits(scope)]
        analysis = self.session.last_used(suitable).fill(scope)
        self._list(suitable, type(analysis))
        self._heading.setText(analysis.label)
        self._about.setText(analysis.about())
        self.form.edit(analysis, scope)
        if view := self.session.view(analysis):
            sliding = any(slider.isSliderDown() for slider in self.form.findChildren(QSlider))
            self.pane.display(view, steady=sliding or self._dragging)

    def _list(self, kinds: list[type[Analysis]], current: type[Analysis]) -> None:
        with QSignalBlocker(self.menu):
            if kinds != [kind for kind in self._listed if kind]:
                self.menu.clear()
                self._listed = []
                for kind, before in zip(kinds, [None, *kinds], strict=False):
                    if before is None or before.group != kind.group:
                        self._listed.append(None)
                        self.menu.addItem(self._group_item(kind.group))
                    self._listed.append(kind)
                    QListWidgetItem(kind.label, self.menu).setToolTip(tip(kind.about()))
            self.menu.setCurrentRow(self._listed.index(current))

    def _group_item(self, group: str) -> QListWidgetItem:
        item, font = QListWidgetItem(group.upper()), self.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * 0.8)
        item.setFont(font)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(QSize(1, self.fontMetrics().height() + (16 if self.menu.count() else 8)))
        return item

    def _choose(self, place: int) -> None:
        if place >= 0 and (kind := self._listed[place]):
            self.session.show(self.session.last_used([kind]).fill(self.session.scope()))

    def _add_to_report(self) -> None:
        if self.pane.view:
            self.session.add_to_report(self.pane.view, tables=self.pane.table_title is not None)

    def _drag(self, name: str, value: float) -> None:
        hint = self.form.spec.hints()[name]
        value = max(value, hint.low) if hint.low is not None else value
        self._dragging = True
        self.form.set(name, float(f"{min(value, hint.high) if hint.high is not None else value:.4g}"))
        self._dragging = False
