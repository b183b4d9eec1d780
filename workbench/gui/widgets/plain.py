"""Labels, buttons and layouts. Qt reads HTML in labels and tooltips, and & in buttons; these keep text as text."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QPushButton, QScrollArea, QWidget

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # With its stretch; None is empty space.
OPTIONS_WIDTH = 270


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(40)  # One long word must not widen the window.
    return widget


def say(widget: QLabel, text: str) -> None:
    """Set a label, which takes no room while it is empty."""
    widget.setText(text)
    widget.setVisible(bool(text))


def literal(text: str) -> str:
    return text.replace("&", "&&")


def tip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else ""


def button(text: str, pressed: Callable[[], object] | None = None, role: str = "", help: str = "") -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    widget.setToolTip(tip(help))
    widget.setAutoDefault(False)
    if pressed:
        widget.clicked.connect(lambda: pressed())
    return widget


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def frame(layout: QLayout, role: str = "") -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def scrolled(*parts: Part) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(column(*parts, None)))
    return area


def options_panel(*parts: Part) -> QFrame:
    """The column at the right of every page."""
    panel = frame(column(*parts))
    panel.setFixedWidth(OPTIONS_WIDTH)
    return panel


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
