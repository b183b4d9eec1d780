"""Prints described calls as Python, pasting this package's own functions so that the result stands alone."""

import ast
import keyword
import math
import symtable
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import count, groupby
from pathlib import Path
from typing import Any

from workbench.core import lazy
from workbench.core.calls import Call, Name
from workbench.core.spec import Spec

WIDTH = 100
PACKAGE = "workbench"


@dataclass(frozen=True)
class Code:
    """Printed as it is. It never holds the analyst's text."""

    text: str


def comment(text: str) -> str:
    """Captions hold the analyst's text, which must not get out of the comment."""
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)


def substituted(value: Any, old: Any, new: Code) -> Any:
    """The description, with a variable wherever it holds `old`."""
    if type(value) is type(old) and value == old:
        return new
    if isinstance(value, Call):
        return Call(value.path, substituted(value.args, old, new), substituted(value.kwargs, old, new))
    if isinstance(value, dict):
        return {key: substituted(part, old, new) for key, part in value.items()}
    return type(value)(substituted(part, old, new) for part in value) if isinstance(value, list | tuple) else value


class Program:
    """Collects the imports and definitions that printed expressions need."""

    def __init__(self, variable: Callable[[Any], str] | None = None, reserved: tuple[str, ...] = ()) -> None:
        self.variable = variable  # Names the variable that holds a Table.
        self.reserved = reserved  # The variables of the code around the expressions.
        self.definitions: list[str] = []
        self._modules: set[str] = set()
        self._members: set[tuple[str, str]] = set()
        self._names: dict[tuple[str, str], str] = {}  # By module and name: what it is called here.

    def imports(self) -> str:
        lines = sorted(self._modules)
        for module, members in groupby(sorted(self._members), key=lambda member: member[0]):
            names = [name for _, name in members]
            line = f"from {module} import {', '.join(names)}"
            lines.append(line if len(line) <= WIDTH else _broken(f"from {module} import (", names, ")", 0))
        standard = [line for line in lines if line.split()[1].split(".")[0] in sys.stdlib_module_names]
        groups = (["from __future__ import annotations"], standard, [line for line in lines if line not in standard])
        return "\n\n".join("\n".join(group) for group in groups if group)

    def helpers(self) -> str:
        """The definitions, with constants that follow one another kept together."""
        runs = groupby(self.definitions, key=lambda text: "\n" not in text)
        return "\n\n\n".join(("\n" if short else "\n\n\n").join(texts) for short, texts in runs)

    def expression(self, value: Any, *leading: str, indent: int = 0, taken: int = 0) -> str:
        """Python for a value as core.calls.build would make it. `leading` is code for a call's first arguments, and
        `taken` is how much of the first line is already used."""

        def inner(part: Any, before: str = "") -> str:
            return before + self.expression(part, indent=indent + 4, taken=len(before))

        def wrapped(opening: str, parts: list[str], closing: str, fill: bool = False) -> str:
            line = opening + ", ".join(parts) + closing
            fits = "\n" not in line and indent + taken + len(line) <= WIDTH
            return line if fits else _broken(opening, _filled(parts, indent) if fill else parts, closing, indent)

        if isinstance(value, Call):
            value = _with_numbers_named(value, len(leading))
            named = [
                inner(part, f"{key}=")
                if key.isidentifier() and not keyword.iskeyword(key)
                else inner({key: part}, "**")
                for key, part in value.kwargs.items()
            ]
            return wrapped(f"{self.use(value.path)}(", [*leading, *map(inner, value.args), *named], ")")
        if isinstance(value, Name):
            return self.use(value.path)
        if isinstance(value, Code):
            return value.text
        if isinstance(value, Spec) and self.variable:
            return self.variable(value)
        if isinstance(value, dict):
            pairs = [inner(part, f"{inner(key)}: ") for key, part in value.items()]
            return wrapped("{", pairs, "}", _are_plain(value.values()))
        if isinstance(value, tuple) and len(value) == 1:
            return f"({inner(value[0])},)"
        if isinstance(value, list | tuple):
            opening, closing = ("[", "]") if isinstance(value, list) else ("(", ")")
            return wrapped(opening, list(map(inner, value)), closing, _are_plain(value))
        if isinstance(value, float):
            return repr(float(value)) if math.isfinite(value) else f'float("{value}")'
        if type(value) is str:
            text = repr(value)
            return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
        if value is None or type(value) in (int, bool):
            return repr(value)
        raise TypeError(f"A described call cannot hold a {type(value).__name__}")

    def module(self, name: str, alias: str = "") -> str:
        """Import a whole module, and return its name."""
        self._modules.add(f"import {name} as {alias}" if alias and alias != name else f"import {name}")
        return self._names.setdefault((name, alias), alias or name.split(".")[0])

    def use(self, path: str) -> str:
        """Make "module:name" available, and return what it is called here."""
        module, whole = path.split(":")
        name, dot, rest = whole.partition(".")
        if (module, name) in self._names:
            here = self._names[module, name]
        elif module == lazy.__name__:
            here = self.module(getattr(lazy, name).__name__, name)
        elif module.split(".")[0] == PACKAGE:
            here = self._paste(module, name)
        else:
            here = self._claim(module, name)
            self._members.add((module, name if here == name else f"{name} as {here}"))
        return here + dot + rest

    def _claim(self, module: str, name: str) -> str:
        """Two modules may use one name for different things; the later one gets a number."""
        taken = {*self._names.values(), *self.reserved, *lazy.__all__}
        candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
        self._names[module, name] = next(candidate for candidate in candidates if candidate not in taken)
        return self._names[module, name]

    def _paste(self, module: str, name: str) -> str:
        lines, statements = _top_level(module)
        node = statements[name]
        if isinstance(node, ast.Import | ast.ImportFrom):
            alias = next(alias for alias in node.names if (alias.asname or alias.name).split(".")[0] == name)
            if isinstance(node, ast.Import):
                return self.module(alias.name, alias.asname or "")
            return self.use(f"{node.module}:{alias.name}")
        names = {own: self._claim(module, own) for own, statement in statements.items() if statement is node}
        names |= {used: self.use(f"{module}:{used}") for used in _globals_of(node) if used in statements}
        self.definitions.append(_source(node, lines, names))
        return names[name]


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


@cache
def _globals_of(node: ast.stmt) -> list[str]:
    """The names that a statement takes from its module, in any of its scopes."""

    def of_scope(scope: symtable.SymbolTable) -> Iterator[str]:
        yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
        for child in scope.get_children():
            yield from of_scope(child)

    return list(dict.fromkeys(of_scope(symtable.symtable(ast.unparse(node), "pasted", "exec"))))


def _source(node: ast.stmt, lines: list[str], names: dict[str, str]) -> str:
    """The statement as it was written, comments and all, unless a name in it has to change."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    text = "\n".join(lines[first - 1 : node.end_lineno])
    if all(old == new for old, new in names.items()):
        return text
    copy = ast.parse(text).body[0]
    if isinstance(copy, ast.FunctionDef | ast.ClassDef):
        copy.name = names[copy.name]
    _rename(copy, names)
    return ast.unparse(copy)


def _rename(node: ast.AST, names: dict[str, str]) -> None:
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        hidden = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        names = {old: new for old, new in names.items() if old not in hidden}
    if isinstance(node, ast.Name):
        node.id = names.get(node.id, node.id)
    for child in ast.iter_child_nodes(node):
        _rename(child, names)


def _with_numbers_named(described: Call, leading: int) -> Call:
    """A bare 0 tells a reader nothing, so from the first number on, this package's parameters are named."""
    module, name = described.path.split(":")
    node = _top_level(module)[1].get(name) if module.split(".")[0] == PACKAGE else None
    if isinstance(node, ast.ClassDef):
        node, leading = next((part for part in node.body if getattr(part, "name", "") == "__init__"), None), leading + 1
    first = next((place for place, part in enumerate(described.args) if isinstance(part, int | float)), None)
    if first is None or not isinstance(node, ast.FunctionDef) or node.args.vararg or node.args.posonlyargs:
        return described
    names = (parameter.arg for parameter in node.args.args[leading + first :])
    named = dict(zip(names, described.args[first:], strict=False))
    return Call(described.path, described.args[:first], named | described.kwargs)


def _are_plain(values: Any) -> bool:
    return not any(isinstance(value, Call | list | tuple | dict) for value in values)


def _filled(parts: list[str], indent: int) -> list[str]:
    """Short values, as many to a line as fit."""
    lines = parts[:1]
    for part in parts[1:]:
        if indent + len(lines[-1]) + len(part) + 7 <= WIDTH:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    return lines


def _broken(opening: str, parts: list[str], closing: str, indent: int) -> str:
    margin = " " * indent
    return f"{opening}\n" + "".join(f"{margin}    {part},\n" for part in parts) + margin + closing
