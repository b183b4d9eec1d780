"""The sample tables, each on a card to click."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from workbench.core.intake.samples import CUSTOMERS, GENERATED, REAL
from workbench.gui.widgets.plain import column, label

CARD_WIDTH = 224


class Card(QPushButton):
    def __init__(self, name: str, about: str, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self._words = column(label(name, "strong", wrap=False), label(about, "faint", wrap=False), spacing=1)
        self._words.setContentsMargins(12, 8, 12, 8)
        self.setLayout(self._words)
        self.setAccessibleName(name)
        self.setAccessibleDescription(about)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: chosen(name))

    def sizeHint(self) -> QSize:
        return self._words.sizeHint().expandedTo(QSize(CARD_WIDTH, 0))

    def minimumSizeHint(self) -> QSize:
        return self._words.sizeHint()


class Samples(QWidget):
    def __init__(self, chosen: Callable[[str], object]) -> None:
        super().__init__()
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        grid.addWidget(
            Card(CUSTOMERS, "Who will leave? An untidy export that shows what Workbench does", chosen), 0, 0, 1, 2
        )
        for place, (heading, samples) in enumerate(
            {"Classics, from scikit-learn": REAL, "Generated": GENERATED}.items()
        ):
            title = label(heading, "faint", wrap=False)
            title.setContentsMargins(0, 8, 0, 0)
            grid.addWidget(title, 1, place)
            grid.setColumnStretch(place, 1)
            for line, (name, about) in enumerate(samples.items(), start=2):
                grid.addWidget(Card(name, about, chosen), line, place)
        self.setLayout(grid)
