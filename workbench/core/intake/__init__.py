"""A file becomes a typed table, and a table becomes a file."""

from workbench.core.intake.reader import Intake, read, read_like, reading_call
from workbench.core.intake.writer import write

__all__ = ["Intake", "read", "read_like", "reading_call", "write"]
