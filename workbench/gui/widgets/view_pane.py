"""Shows any view: its chart, its numbers, its sentence and its warnings, and follows clicks on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QMargins, Qt, Signal
from PySide6.QtWidgets import QApplication, QBoxLayout, QMenu, QStackedWidget, QTabBar, QWidget

from workbench.core.analyses.subject import View
from workbench.core.figures.picture import Look, Picture
from workbench.core.notes import Action
from workbench.core.outputs import TABLE_FORMATS
from workbench.gui import dialogs
from workbench.gui.widgets.figure_view import FigureView
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.notes import Notes, action_button
from workbench.gui.widgets.plain import button, clear, column, frame, label, literal, row, say
from workbench.gui.widgets.rows_dialog import RowsDialog
from workbench.jobs import views
from workbench.jobs.views import Click, Destination, Shown
from workbench.jobs.worker import Failure
from workbench.session import Session

CHART = "Chart"
CARD_MARGINS = QMargins(5, 5, 5, 5)
CHART_FORMATS = "PNG picture (*.png);;SVG drawing (*.svg);;PDF (*.pdf)"


class ViewPane(QWidget):
    arrived = Signal()  # A result or a message is showing.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.view: View | None = None  # What was last asked for.
        self.shown: Shown | None = None
        self._shown_view: tuple[View, Look] | None = None
        self._working: str | None = None  # The key of the costly work under way, or last done.
        self._needed: str | None = None
        self._titles: list[str] = []
        self.figure, self.grid, self.tabs, self.notes = FigureView(), Grid(), QTabBar(), Notes(session.apply)
        self.message, self.summary, self._basis = label(role="faint"), label(), label(role="faint")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.go = button("", self._work, "primary")
        self._remedies = row()
        buttons = row(None, self.go, self._remedies, None)
        self._empty = frame(column(None, self.message, buttons, None, margin=30), "card")
        self._chart = frame(column(self.figure, margin=4), "card")
        self._stack, self._actions = QStackedWidget(), row()
        for part in (self._empty, self._chart, self.grid):
            self._stack.addWidget(part)
        self._reset, self.save = button("Reset zoom", self.figure.reset_zoom, "link"), button("Save", role="link")
        self._menu = QMenu(self)
        self._menu.addAction("Save the chart…", self._save_chart)
        self._menu.addAction("Copy the chart", lambda: QApplication.clipboard().setImage(self.figure.image()))
        self._menu.addAction("Save the table…", self._save_table)
        self.save.setMenu(self._menu)
        self.save.setStyleSheet("padding-right: 20px")
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tabs.setExpanding(False)
        self._head = frame(row((self.tabs, 1), self._reset, self.save))
        # The head and the foot keep their room while a chart is awaited, so that it is drawn at its final size.
        self._head.setFixedHeight(self.fontMetrics().height() + 16)
        policy = self._head.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._head.setSizePolicy(policy)
        foot = row(column(self.summary, self._basis, self._actions, None, spacing=3))
        foot.addStrut(4 * self.fontMetrics().lineSpacing() + 8)
        self.setLayout(column(self.notes, self._head, (self._stack, 1), foot, spacing=6))
        self.tabs.setElideMode(Qt.TextElideMode.ElideNone)
        self.tabs.currentChanged.connect(self._show_tab)
        self.grid.clicked.connect(self._row_clicked)
        self.grid.entered_row.connect(self._row_clicked)
        self.figure.moved.connect(lambda: self._redraw(steady=True))
        self.figure.unzoomed.connect(self._redraw)
        self.figure.resized.connect(self._fit)
        self.figure.clicked.connect(self._follow)
        self.tell("")

    def display(self, view: View, steady: bool = False) -> None:
        """Ask for a view. `steady` is for a change that follows the hand, such as a slider's."""
        if view == self.view:
            return
        if not self.view or (view.analysis.kind, view.table.id) != (self.view.analysis.kind, self.view.table.id):
            self._titles = []  # Another kind of view opens on its first tab.
            self.tell("Working…")
        if not steady:
            self.figure.zooms = {}
        self.view = view
        self._request(steady)

    def tell(self, message: str, go: str = "", remedies: Sequence[Action] = ()) -> None:
        """Show words in place of a result, and perhaps a button that starts the work, or some that mend a refusal."""
        self.shown = None
        self.message.setText(message)
        self.go.setText(literal(go))
        self.go.setVisible(bool(go))
        self._stack.setCurrentWidget(self._empty)
        self.notes.display(())
        self._offer((), self._actions)
        self._offer(remedies, self._remedies)
        for part in (self._head, self.summary, self._basis):
            part.hide()

    def _offer(self, actions: Sequence[Action], place: QBoxLayout) -> None:
        clear(place)
        for action in actions:
            place.addWidget(action_button(action, self.session.apply))
        if actions and place is self._actions:
            place.addStretch(1)

    def forget(self, message: str) -> None:
        self.view = None
        self.session.pool.abandon(self)
        self.session.pool.abandon((self, "work"))
        self.tell(message)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange and self.shown:
            self._redraw()
        elif event.type() in (QEvent.Type.WindowActivate, QEvent.Type.Show) and self.isVisible():
            self._reread()
        return super().event(event)

    def _reread(self) -> None:
        """A file that the view reads may have been edited in another program."""
        analysis = self.view.analysis if self.view and not self._working else None
        if analysis and any(h.editor == "file" and getattr(analysis, name) for name, h in analysis.hints().items()):
            self._request()

    def _look(self, steady: bool) -> Look:
        return self.figure.look(self._stack.size().shrunkBy(CARD_MARGINS), steady)  # A hidden figure has no size yet.

    def _fit(self) -> None:
        if self._stack.currentWidget() is self._chart and not self.figure.fits():
            self._redraw()

    def _redraw(self, steady: bool = False) -> None:
        def drawn(view: View, look: Look, picture: Picture) -> None:
            if self.shown and self._shown_view and self._shown_view[0] == view:
                self.shown, self._shown_view = replace(self.shown, picture=picture), (view, look)
                self.figure.display(picture)
                self._reset.setVisible(bool(look.zooms))

        if not (self.view and self.shown and self._shown_view and self._shown_view[0] == self.view):
            self._request(steady)
        elif self.shown.picture:
            self._start(views.redraw, drawn, steady)

    def _request(self, steady: bool = False) -> None:
        self._start(views.show, self._show, steady)

    def _start(self, task: Callable[..., object], done: Callable[..., None], steady: bool) -> None:
        if self.view:
            look = self._look(steady)
            handlers = {"done": partial(done, self.view, look), "failed": self._failed, "cancelled": self._cancelled}
            options = {"lane": "view", "channel": self, "follows": steady, **handlers}
            self.session.start(self.view.analysis.label, task, self.view, look, **options)

    def _failed(self, failure: Failure) -> None:
        needs = failure.needs
        if needs is None:
            self._working = None
            self.tell(failure.message, remedies=failure.actions)
            if failure.details:
                self.session.failed(failure)
        elif needs.key != self._working:
            self._working = None
            self._needed = needs.key
            if needs.button:
                self.tell(
                    "This takes a while, so it waits for you. It shows its progress, and can be cancelled.",
                    needs.button,
                )
            else:
                self._work()
        elif not any(job.channel == (self, "work") for job in self.session.pool.jobs):
            self._working = None
            self.tell("The result did not fit in the cache. Make the cache larger in Preferences.", "Try again")
        self.arrived.emit()

    def _work(self) -> None:
        if self.view:
            self._working = self._needed
            if not self.shown:
                self.tell("Working…")
            handlers = {"done": lambda _: self._request(), "failed": self._failed, "cancelled": self._cancelled}
            self.session.start(self.view.analysis.label, views.compute, self.view, channel=(self, "work"), **handlers)

    def _cancelled(self) -> None:
        self._working = None
        self.tell("Cancelled.", "Start again")

    def _show(self, view: View, look: Look, shown: Shown) -> None:
        self.shown, self._shown_view = shown, (view, look)
        if view == self.view and self._working:
            self._working = None
            self.session.pool.abandon((self, "work"))
        self.figure.display(shown.picture)
        self.notes.display(shown.notes)
        say(self.summary, shown.summary if shown.picture or shown.tables else "")
        say(self._basis, shown.basis)
        self._offer(shown.actions, self._actions)
        self._offer((), self._remedies)
        titles = [*([CHART] if shown.picture else []), *shown.tables]
        if titles != self._titles or not titles:
            self._titles = titles
            self.tabs.blockSignals(True)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(literal(title))
            self.tabs.blockSignals(False)
        self._head.setVisible(bool(titles))
        self._reset.setVisible(bool(self.figure.zooms))
        for entry, wanted in zip(self._menu.actions(), (shown.picture, shown.picture, shown.tables), strict=True):
            entry.setVisible(bool(wanted))
        self._show_tab()
        self.arrived.emit()

    @property
    def table_title(self) -> str | None:
        """The table that is showing, if one is."""
        on_chart = self.shown and self.shown.picture and self.tabs.currentIndex() == 0
        return self._titles[self.tabs.currentIndex()] if self._titles and not on_chart else None

    def _show_tab(self) -> None:
        if not self.shown:
            return
        if title := self.table_title:
            self.grid.show_table(self.shown.tables[title])
            shape = Qt.CursorShape.PointingHandCursor if title in self.shown.leading else Qt.CursorShape.ArrowCursor
            self.grid.viewport().setCursor(shape)
        self.message.setText(self.shown.summary)
        self.go.hide()
        self._stack.setCurrentWidget(self.grid if title else self._chart if self.shown.picture else self._empty)
        self.figure.settle()

    def _row_clicked(self) -> None:
        if self.shown and self.grid.cells and self.table_title in self.shown.leading:
            self._follow(Click(self.grid.cells.position(self.grid.currentIndex().row()), table=self.table_title))

    def _follow(self, click: Click) -> None:
        def arrive(found: Destination) -> None:
            if found.change:
                self.session.apply(found.change)
            elif found.state:
                RowsDialog(self, self.session, found).show()

        if self._shown_view:
            self.session.start("Finding the rows", views.follow, *self._shown_view, click, lane="view", done=arrive)

    def _save_chart(self) -> None:
        if self._shown_view and (path := dialogs.ask_to_save(self, "Save the chart", self._stem(), CHART_FORMATS)):
            view, look = self._shown_view
            look = Look(look.width, look.height, scale=2, zooms=look.zooms)
            self.session.write("Saving the chart", views.save_chart, view, look, path=path)

    def _save_table(self) -> None:
        if self.shown and self._shown_view:
            title = self.table_title or next(iter(self.shown.tables))
            if path := dialogs.ask_to_save(self, "Save the table", self._stem(), TABLE_FORMATS):
                self.session.write("Saving the table", views.save_table, self._shown_view[0], title, path=path)

    def _stem(self) -> str:
        return self.view.analysis.label if self.view else ""
