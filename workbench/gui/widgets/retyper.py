"""Overrides the type that one column is read as."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.core.intake.source import TYPES, ImportOptions, Source
from workbench.gui.editors.basic import ComboBox
from workbench.gui.widgets.plain import label, row, tip


class Retyper(QWidget):
    def __init__(self, retyped: Callable[[ImportOptions], object]) -> None:
        super().__init__()
        self._retyped, self._name = retyped, ""
        self._source: Source | None = None
        self.columns, self.types = ComboBox(), ComboBox()
        self.columns.setAccessibleName("Column to read")
        self.types.setAccessibleName("Read as")
        self.types.setToolTip(tip("Cells that do not fit the type become missing, and the receipt lists them."))
        self.columns.on_choice(self.choose)
        self.types.on_choice(self._retype)
        self.setLayout(row(label("Read", wrap=False), (self.columns, 1), label("as", wrap=False), (self.types, 1)))

    def display(self, source: Source) -> None:
        self._source = source
        self.choose(self._name)

    def choose(self, name: str) -> None:
        if source := self._source:
            types = source.decisions.types
            self._name = name if name in types else next(iter(types))
            wanted = source.options.types.get(self._name)
            self.columns.offer({each: each for each in types}, self._name)
            detected = "Detect" if wanted else f"Detect ({TYPES[types[self._name]].lower()})"
            self.types.offer({None: detected, **TYPES}, wanted)

    def _retype(self, wanted: str | None) -> None:
        if source := self._source:
            types = {name: kind for name, kind in {**source.options.types, self._name: wanted}.items() if kind}
            if types != source.options.types:
                self._retyped(source.options.but(types=types))
