"""Code in the making: its lines, and those that read a table and apply its steps."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import Any

from workbench.core import intake
from workbench.core.lazy import pd
from workbench.core.table import Table
from workbench.core.workspace import Workspace
from workbench.export.code import Program, comment


class Script:
    def __init__(self, workspace: Workspace, variables: tuple[str, ...] = ()) -> None:
        self.workspace = workspace
        self.program = Program(self.table, reserved=("table", "main", *variables))
        self.lines: list[str] = []
        self._tables: dict[str, str] = {}  # Variables, by table key.

    def assign(self, name: str, value: Any, *leading: str, caption: str = "") -> None:
        """Add `name = value`, after whatever tables the value needs."""
        code = self.program.expression(value, *leading, taken=len(name) + 7)
        self.remark(caption)
        self.lines.append(f"{name} = {code}")

    def remark(self, *texts: str) -> None:
        self.lines += [comment(line) for text in texts for line in textwrap.wrap(text, 94)]

    def table(self, table: Table) -> str:
        """Add the code that makes a table, and return its variable."""
        if table.key not in self._tables:
            name = self.variable(table.key)
            self.assign(name, intake.reading_call(table.source), caption=f"Read {table.name}")
            self.apply(name, table, (number for number, step in enumerate(table.steps) if step.enabled))
        return self._tables[table.key]

    def variable(self, key: str) -> str:
        """Name a table. Before the first, pandas is set to behave as it does here."""
        if not self._tables and int(pd.__version__.split(".")[0]) < 3:
            self.lines.append(f"{self.program.module('pandas', 'pd')}.options.mode.copy_on_write = True")
        return self._tables.setdefault(key, f"table_{len(self._tables) + 1}" if self._tables else "table")

    def apply(self, name: str, table: Table, numbers: Iterable[int]) -> None:
        """Add the code that applies some of a table's steps to a variable."""
        self.workspace.whole_frame(table)
        for number in numbers:
            step = table.steps[number]
            described = step.call(self.workspace.frame(table.upto(number)), self.workspace)
            self.assign(name, described, name, caption=step.caption())

    def take(self) -> str:
        """The lines so far, which are then forgotten."""
        lines, self.lines = self.lines, []
        return "\n".join(lines)

    def text(self) -> str:
        return "\n\n\n".join([self.program.imports(), self.program.helpers(), "\n".join(self.lines)]) + "\n"
