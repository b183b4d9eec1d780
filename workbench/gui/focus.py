"""The keyboard's focus."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QApplication, QWidget


def finish_typing() -> None:
    """A field gives up what was typed in it when it loses the focus, which a shortcut does not take."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        field.setFocus()


def follow_layout(widget: QWidget) -> None:
    """Make Tab move as the window is laid out. Qt's own order is that of making, and forms are made piecemeal."""
    for first, second in pairwise(stops(widget)):
        QWidget.setTabOrder(first, second)


def stops(widget: QWidget) -> Iterator[QWidget]:
    """The widgets inside that Tab stops at."""
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in _reading_order([child for child in children if child.isVisible() and not child.isWindow()]):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy():
            yield child
        yield from stops(child)


def _reading_order(widgets: list[QWidget]) -> list[QWidget]:
    """Cut them into bands from the top or, where no line passes between them, into columns from the left."""
    for start, end in ((QRect.top, QRect.bottom), (QRect.left, QRect.right)):
        groups: list[list[QWidget]] = []
        for widget in sorted(widgets, key=lambda widget: start(widget.geometry())):
            if not groups or start(widget.geometry()) > max(end(other.geometry()) for other in groups[-1]):
                groups.append([])
            groups[-1].append(widget)
        if len(groups) > 1:
            return [widget for group in groups for widget in _reading_order(group)]
    return widgets
