"""A row's number, which is stored from 0 and shown from 1, as in the grid."""

from typing import Any

from workbench.core.scope import Scope
from workbench.core.spec import Hint
from workbench.gui.editors.basic import Choices, Typed


class RowNumberEditor(Typed):
    def __init__(self, hint: Hint) -> None:
        super().__init__(hint, lambda text: max(int(text.replace(",", "")) - 1, 0))

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        super().display(value + 1, choices, scope)
