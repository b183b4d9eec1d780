"""The two lists of steps, the preview of the one in hand, and the table that they make."""

from workbench.gui.pages.prepare.page import PreparePage

__all__ = ["PreparePage"]
