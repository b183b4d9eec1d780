"""One look, light and dark."""

from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from workbench.core.figures.style import DARK, FONTS, LIGHT
from workbench.core.files import RESOURCES

_SURFACES = ("window", "line", "faint", "off", "accent", "on_accent", "tint", "warning", "error")
_LIGHT = ("#f4f6f8", "#d9dee4", "#5f6b78", "#a3acb6", "#0072b2", "#ffffff", "#dcecf7", "#fff5dd", "#fde8e6")
_DARK = ("#14181d", "#363e48", "#9aa5b1", "#5d6773", "#56b4e9", "#0d1b26", "#213b4f", "#3a3118", "#472321")
PALETTES = {
    dark: {**dict(zip(_SURFACES, surfaces, strict=True)), "paper": chart.paper, "ink": chart.ink, "grid": chart.grid}
    for dark, surfaces, chart in ((False, _LIGHT, LIGHT), (True, _DARK, DARK))
}
ROLES = {
    "window": ("Window", "AlternateBase"),
    "paper": ("Base", "Button", "ToolTipBase"),
    "ink": ("WindowText", "Text", "ButtonText", "HighlightedText", "ToolTipText"),
    "tint": ("Highlight",),
    "accent": ("Accent", "Link", "LinkVisited"),
    "faint": ("PlaceholderText",),
}
SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
ICON_SIZES = (18, 20, 36, 40, 60, 128)  # Drawn for each, so that none is blurred by scaling.


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colour(name: str) -> QColor:
    return QColor(PALETTES[is_dark()][name])


def apply(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    _prepared_app().setProperty("theme", choice)
    QApplication.styleHints().setColorScheme(SCHEMES.get(choice, Qt.ColorScheme.Unknown))  # For the title bar.
    _paint()


@cache
def add_fonts() -> None:
    """So that Korean shows on a machine that has no font for it."""
    for path in FONTS.glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(path))


@cache
def _prepared_app() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setStyle("Fusion")
    app.styleHints().colorSchemeChanged.connect(lambda _: _paint())
    return app


def _paint() -> None:
    app = _prepared_app()
    dark = SCHEMES.get(app.property("theme"), app.styleHints().colorScheme()) == Qt.ColorScheme.Dark
    colours, palette = PALETTES[dark], QPalette(QColor(PALETTES[dark]["window"]))
    for name, roles in ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colours[name]))
    for role in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colours["faint"]))
    sheet = Template((RESOURCES / "themes" / "window.qss").read_text("utf-8"))
    app.setPalette(palette)
    if (styles := sheet.substitute(colours, icons=(RESOURCES / "icons").as_posix())) != app.styleSheet():
        app.setStyleSheet(styles)


def icon(name: str, tone: str = "faint") -> QIcon:
    return _icon(name, colour(tone).name())


@cache
def _icon(name: str, ink: str) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8").replace("currentColor", ink)
    renderer, drawn = QSvgRenderer(QByteArray(drawing.encode())), QIcon()
    for size in ICON_SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            drawn.addPixmap(pixmap, mode)
    return drawn
