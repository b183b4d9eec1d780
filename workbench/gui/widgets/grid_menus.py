"""The menus of the Data page: what can be done with a column, and with a cell."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from workbench.core.analyses.explore import OneColumn
from workbench.core.analyses.explore.fitting import chart_for
from workbench.core.catalogues import FEATURE_STEPS, TABLE_STEPS
from workbench.core.schema import Column, literal_of
from workbench.core.steps.table.filter import Condition, Test
from workbench.core.words import shorten
from workbench.gui.widgets.plain import literal, tip
from workbench.session import Session

Narrow = Callable[[Condition], None]


def fill_column_menu(menu: QMenu, session: Session, column: Column, sort: Callable[..., None], narrow: Narrow) -> None:
    scope, name = session.scope(), column.name
    menu.addAction("Sort ascending", partial(sort, name, False))
    menu.addAction("Sort descending", partial(sort, name, True))
    if column.missing:
        menu.addAction("Show the rows with a gap here", partial(narrow, Condition(column=name, test="missing")))
        menu.addAction("Hide the rows with a gap here", partial(narrow, Condition(column=name, test="present")))
    menu.addSeparator()
    menu.addAction("Chart this column", lambda: session.show(chart_for(scope.schema, [name])))
    menu.addAction("See its statistics", lambda: session.show(OneColumn(column=name)))
    for kinds, heading in ((TABLE_STEPS, ""), (FEATURE_STEPS, "For models")):
        menu.addSeparator()
        groups: dict[str, QMenu] = {}
        for kind in kinds:
            if step := kind.suggest(scope, name):
                if (group := heading or kind.group) not in groups:
                    groups[group] = menu.addMenu(literal(group))
                    groups[group].setToolTipsVisible(True)
                groups[group].addAction(literal(f"{kind.label}…"), partial(session.draft, step)).setToolTip(
                    tip(kind.about())
                )


def fill_cell_menu(menu: QMenu, column: Column, value: Any, text: str, narrow: Narrow) -> None:
    """Quick filters by the cell's value."""
    if value is None:
        conditions = [Condition(column=column.name, test=test) for test in ("missing", "present")]
    elif column.type == "boolean":
        conditions = [Condition(column=column.name, test=test, values=(text,)) for test in ("in", "not_in")]
    else:
        tests: tuple[Test, ...] = ("eq", "ne", "ge", "le") if column.type in ("number", "date") else ("eq", "ne")
        exact = literal_of(value) if isinstance(value, float) else text
        conditions = [Condition(column=column.name, test=test, value=exact) for test in tests]
    for condition in conditions:
        menu.addAction(literal(f"Show rows where {shorten(condition.caption(), 60)}"), partial(narrow, condition))
