"""Code in the making: its lines, and those that read a table and apply its steps."""

from __future__ import annotations

import textwrap
from typing import Any

from workbench.core import intake
from workbench.core.lazy import pd
from workbench.core.table import Table
from workbench.core.workspace import Workspace
from workbench.export.code import Code, Program, comment, substituted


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

    def table(self, table: Table, path: Code | None = None, new_rows: bool = False) -> str:
        """Add the code that makes a table, and return its variable. `new_rows` skips the steps that drop rows."""
        if table.key in self._tables and not new_rows:
            return self._tables[table.key]
        name = f"table_{len(self._tables) + 1}" if self._tables else "table"
        if not self._tables and int(pd.__version__.split(".")[0]) < 3:
            self.lines.append(f"{self.program.module('pandas', 'pd')}.options.mode.copy_on_write = True")
        self._tables[f"new {table.key}" if new_rows else table.key] = name
        reading = intake.reading_call(table.source)
        reading = substituted(reading, table.source.path, path) if path else reading
        self.assign(name, reading, caption=f"Read {table.name}")
        self.workspace.whole_frame(table)
        for number, step in enumerate(table.steps):
            if step.enabled and not (new_rows and step.on_new_rows == "skip"):
                described = step.call(self.workspace.frame(table.upto(number)), self.workspace)
                self.assign(name, described, name, caption=step.caption())
        return name

    def take(self) -> str:
        """The lines so far, which are then forgotten."""
        lines, self.lines = self.lines, []
        return "\n".join(lines)

    def text(self) -> str:
        return "\n\n\n".join([self.program.imports(), self.program.helpers(), "\n".join(self.lines)]) + "\n"
