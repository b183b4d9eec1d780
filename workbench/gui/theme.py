"""One look, light and dark."""

from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from workbench.core.figures.style import DARK, LIGHT
from workbench.core.files import RESOURCES

_SURFACES = ("window", "line", "faint", "accent", "on_accent", "tint", "warning", "error")
_LIGHT = ("#f4f6f8", "#d9dee4", "#5f6b78", "#0072b2", "#ffffff", "#dcecf7", "#fff5dd", "#fde8e6")
_DARK = ("#14181d", "#363e48", "#9aa5b1", "#56b4e9", "#0d1b26", "#213b4f", "#3a3118", "#472321")
PALETTES = {
    dark: {**dict(zip(_SURFACES, surfaces, strict=True)), "paper": chart.paper, "ink": chart.ink, "grid": chart.grid}
    for dark, surfaces, chart in ((False, _LIGHT, LIGHT), (True, _DARK, DARK))
}
ROLES = {
    "window": ("Window", "AlternateBase"),
    "paper": ("Base", "Button", "ToolTipBase"),
    "ink": ("WindowText", "Text", "ButtonText", "HighlightedText", "ToolTipText"),
    "tint": ("Highlight",),
    "accent": ("Accent", "Link"),
    "faint": ("PlaceholderText",),
}


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colour(name: str) -> QColor:
    return QColor(PALETTES[is_dark()][name])


def apply(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if choice == "system" else choice == "dark"
    colours, palette = PALETTES[dark], QPalette(QColor(PALETTES[dark]["window"]))
    for name, roles in ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colours[name]))
    for role in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colours["faint"]))
    sheet = Template((RESOURCES / "themes" / "window.qss").read_text("utf-8"))
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(sheet.substitute(colours, icons=(RESOURCES / "icons").as_posix()))


def icon(name: str, tone: str = "faint") -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8").replace("currentColor", colour(tone).name())
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(pixmap)
