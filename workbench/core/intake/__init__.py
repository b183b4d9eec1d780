"""A file becomes a typed table, and a table becomes a file.

The window imports this package for its specs, so the modules that need Arrow load when they are first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Intake", "read", "read_like", "reading_call", "write"]
_HOMES = {"Intake": "reader", "read": "reader", "read_like": "alike", "reading_call": "replay", "write": "writer"}

if TYPE_CHECKING:
    from workbench.core.intake.alike import read_like
    from workbench.core.intake.reader import Intake, read
    from workbench.core.intake.replay import reading_call
    from workbench.core.intake.writer import write
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
