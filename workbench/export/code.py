"""Prints described calls as Python, pasting this package's own functions so that the result stands alone."""

import ast
import math
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workbench.core import lazy
from workbench.core.calls import Call, Name
from workbench.core.spec import Spec

WIDTH = 100


class Program:
    """Collects the imports and definitions that printed expressions need."""

    def __init__(self, variable: Callable[[Any], str] | None = None) -> None:
        self.variable = variable  # Names the variable that holds a Table.
        self.imports: set[str] = set()
        self.definitions: dict[str, str] = {}
        self._homes: dict[str, str] = {}

    def preamble(self) -> str:
        imports = sorted(self.imports, key=lambda line: (line.startswith("from"), line))
        head = "\n".join(["from __future__ import annotations", "", *imports])
        return "\n\n\n".join([head, *dict.fromkeys(self.definitions.values())])

    def expression(self, value: Any, *leading: str, indent: int = 0) -> str:
        """Python for a value as core.calls.build would make it. `leading` is code for a call's first arguments."""

        def inner(part: Any) -> str:
            return self.expression(part, indent=indent + 4)

        if isinstance(value, Call):
            parts = [*leading, *map(inner, value.args), *(f"{key}={inner(v)}" for key, v in value.kwargs.items())]
            return _wrapped(f"{self.use(value.path)}(", parts, ")", indent)
        if isinstance(value, Name):
            return self.use(value.path)
        if isinstance(value, Spec) and self.variable:
            return self.variable(value)
        if isinstance(value, dict):
            return _wrapped("{", [f"{inner(key)}: {inner(part)}" for key, part in value.items()], "}", indent)
        if isinstance(value, list):
            return _wrapped("[", list(map(inner, value)), "]", indent)
        if isinstance(value, tuple):
            return f"({inner(value[0])},)" if len(value) == 1 else _wrapped("(", list(map(inner, value)), ")", indent)
        if isinstance(value, float):
            return repr(float(value)) if math.isfinite(value) else f'float("{value}")'
        if value is None or type(value) in (str, int, bool):
            return repr(value)
        raise TypeError(f"A described call cannot hold a {type(value).__name__}")

    def use(self, path: str) -> str:
        """Make "module:name" available, and return the name."""
        module, name = path.split(":")
        if module == lazy.__name__:
            self.imports.add(f"import {getattr(lazy, name).__name__} as {name}")
        elif module.split(".")[0] != "workbench":
            self.imports.add(f"from {module} import {name.split('.')[0]}")
        else:
            self._paste(module, name)
        return name

    def _paste(self, module: str, name: str) -> None:
        lines, statements = _top_level(module)
        node = statements[name]
        if isinstance(node, ast.ImportFrom):
            alias = next(alias for alias in node.names if (alias.asname or alias.name) == name)
            if alias.asname:
                self.imports.add(f"from {node.module} import {ast.unparse(alias)}")
            else:
                self.use(f"{node.module}:{name}")
        elif isinstance(node, ast.Import):
            self.imports.add(ast.unparse(node))
        elif name not in self._homes:
            self._homes[name] = module
            for used in _globals_of(node):
                if used in statements:
                    self._paste(module, used)
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            self.definitions[name] = "\n".join(lines[first - 1 : node.end_lineno])
        elif self._homes[name] != module:
            raise TypeError(f"{name} is pasted from both {module} and {self._homes[name]}; rename one")


@cache
def _top_level(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """A module's lines, and the statement that binds each of its names."""
    found: Any = find_spec(module)
    source = Path(found.origin).read_text("utf-8")
    statements: dict[str, ast.stmt] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            statements[node.name] = node
        elif isinstance(node, ast.Import | ast.ImportFrom):
            statements |= {(alias.asname or alias.name).split(".")[0]: node for alias in node.names}
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            statements |= {n.id: node for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
    return source.split("\n"), statements


def _globals_of(node: ast.stmt) -> list[str]:
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    return list(dict.fromkeys(name.id for name in names if name.id not in bound))


def _wrapped(opening: str, parts: list[str], closing: str, indent: int) -> str:
    line = opening + ", ".join(parts) + closing
    if "\n" not in line and len(line) + indent <= WIDTH:
        return line
    margin = " " * indent
    return f"{opening}\n" + "".join(f"{margin}    {part},\n" for part in parts) + margin + closing
