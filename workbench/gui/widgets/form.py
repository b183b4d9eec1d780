"""A form, generated from a spec's typed fields and their hints."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from pydantic import ValidationError
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.spec import Hint, Spec
from workbench.core.table import Table
from workbench.gui.editors import basic
from workbench.gui.editors.basic import Choices, ComboBox, Editor
from workbench.gui.widgets.plain import button, clear, column, frame, label, literal, row, say, tip

PLAIN_EDITORS: dict[str, Callable[[Hint], Editor]] = {"lines": basic.Lines, "file": basic.FileChoice}


class Form(QWidget):
    changed = Signal(object)  # A valid spec, after each edit.

    def __init__(self, omit: Collection[str] = ()) -> None:
        super().__init__()
        self.spec: Any = None
        self.editors: dict[str, Editor] = {}
        self._omit, self._scope = omit, Scope(Schema())
        self._rows: dict[str, QWidget] = {}
        self._usual, self._rare = column(), column()
        self._error = label(role="error")
        self.more = button("More options", self._display, "link")
        self.more.setCheckable(True)
        self.setLayout(column(self._usual, self.more, self._rare, self._error))
        self.more.hide()
        self._error.hide()

    def edit(self, spec: Spec, scope: Scope) -> None:
        if type(spec) is not type(self.spec):
            clear(self._usual)
            clear(self._rare)
            self.editors, self._rows = {}, {}
        self.spec, self._scope = spec, scope
        self._display()

    def set(self, name: str, value: Any) -> None:
        """Change one option, as if through its editor."""
        before, values = dict(self.spec), {**dict(self.spec), name: value}
        for other, hint in self.spec.hints().items():  # A choice that this edit has ruled out gives way.
            if other != name and callable(hint.offer):
                was, now = hint.choices(before, self._scope), hint.choices(values, self._scope)
                if was != now and isinstance(values[other], tuple):
                    values[other] = tuple(v for v in values[other] if isinstance(v, Spec) or v in now)
                elif was != now and not isinstance(values[other], Spec) and values[other] not in now:
                    default = type(self.spec).model_fields[other].default
                    values[other] = default if hint.blank else next(iter(now), default)
        try:
            self.spec = type(self.spec)(**values)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Input ").removeprefix("Value error, ")
            say(self._error, f"{self.spec.hints()[name].label}: {reason}.")
            return
        self._display()
        self.changed.emit(self.spec)

    def _add(self, name: str, hint: Hint) -> None:
        """Editors are made when first shown, which keeps a long form quick to open."""
        editor = self.editors[name] = editor_for(type(self.spec).model_fields[name].annotation, hint)
        editor.edited.connect(lambda value: self.set(name, value))
        editor.refused.connect(lambda message: say(self._error, message))
        caption = [] if isinstance(editor, basic.Check) else [label(hint.label, "faint")]
        self._rows[name] = frame(column(*caption, editor, spacing=2))
        self._rows[name].setToolTip(tip(f"{hint.help} ({name})".strip()))
        peers = [other for other, its in self._hints().items() if its.rare == hint.rare and other in self._rows]
        (self._rare if hint.rare else self._usual).insertWidget(peers.index(name), self._rows[name])

    def _hints(self) -> dict[str, Hint]:
        """A class's own rare options stand before the ones that it inherits."""
        inherited = type(self.spec).__mro__[1].model_fields  # type: ignore[attr-defined]
        hints = [(name, hint) for name, hint in self.spec.hints().items() if name not in self._omit]
        return dict(sorted(hints, key=lambda item: item[1].rare and item[0] in inherited))

    def _display(self) -> None:
        values, hints = dict(self.spec), self._hints()
        inner = replace(self._scope, outer={**self._scope.outer, **values})
        relevant = {name for name, hint in hints.items() if hint.shown(values, self._scope)}
        for name, hint in hints.items():
            shown = name in relevant and (self.more.isChecked() or not hint.rare)
            if shown and name not in self._rows:
                self._add(name, hint)
            if shown:
                self.editors[name].display(values[name], hint.choices(values, self._scope), inner)
            if name in self._rows:
                self._rows[name].setVisible(shown)
        self.more.setVisible(any(hints[name].rare for name in relevant))
        self.more.setText("Fewer options" if self.more.isChecked() else "More options")
        self._error.hide()


def new_spec(kind: Any, scope: Scope) -> Spec:
    return (kind.suggest(scope) if hasattr(kind, "suggest") else None) or kind()


class Nested(Editor):
    """A spec inside a spec, with a list of the kinds that it may be."""

    def __init__(self, hint: Hint) -> None:
        self.box, self.form = ComboBox(), Form()
        super().__init__(hint, frame(column(self.box, self.form)))
        self.box.setAccessibleName(hint.label)
        self.box.on_choice(lambda kind: self.edited.emit(kind and new_spec(kind, self._scope)))
        self.form.changed.connect(self.edited.emit)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self._scope = scope
        self.box.setVisible(bool(choices))
        self.box.offer({**({None: self.hint.blank} if self.hint.blank else {}), **choices}, value and type(value))
        self.form.setVisible(value is not None)
        if value is not None:
            self.form.edit(value, scope)


class Repeated(Editor):
    """Any number of specs, each on a card."""

    def __init__(self, hint: Hint, kind: type[Spec]) -> None:
        self._cards, self.add = column(spacing=6), button("Add", self._ask, "link")
        super().__init__(hint, frame(column(self._cards, self.add, spacing=2)))
        self._kind = kind
        self._specs: tuple[Spec, ...] = ()
        self.forms: list[Form] = []
        self.menu = QMenu(self)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self._choices, self._scope = choices, scope
        if list(map(type, value)) != list(map(type, self._specs)):
            clear(self._cards)
            self.forms = [self._card(place, spec) for place, spec in enumerate(value)]
        self._specs = tuple(value)
        self.add.setText("Add…" if choices else f"Add {self._kind.label.lower()}".strip())
        for form, spec in zip(self.forms, value, strict=True):
            form.edit(spec, scope)

    def _card(self, place: int, spec: Spec) -> Form:
        form = Form()
        form.changed.connect(lambda changed: self._splice(place, changed))
        head = row((label(spec.label, "strong"), 1), button("Remove", lambda: self._splice(place), "link"))
        self._cards.addWidget(frame(column(head, form, margin=8, spacing=2), "card"))
        return form

    def _splice(self, place: int, *specs: Spec) -> None:
        self.edited.emit((*self._specs[:place], *specs, *self._specs[place + 1 :]))

    def _append(self, kind: type[Spec]) -> None:
        self._splice(len(self._specs), new_spec(kind, self._scope))

    def _ask(self) -> None:
        if not self._choices:
            self._append(self._kind)
            return
        self.menu.clear()
        for kind, text in self._choices.items():
            self.menu.addAction(literal(text), partial(self._append, kind))
        self.menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))


def editor_for(annotation: Any, hint: Hint) -> Editor:
    if hint.editor in PLAIN_EDITORS:
        return PLAIN_EDITORS[hint.editor](hint)
    if hint.editor not in ("", "slider"):
        return resolve_name(f"workbench.gui.editors.{hint.editor}:{hint.editor.title().replace('_', '')}Editor")(hint)
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    optional, wanted = NoneType in options, next(option for option in options if option is not NoneType)
    if get_origin(wanted) is tuple:
        item = get_args(wanted)[0]
        if _is_spec(item):
            return Repeated(hint, item)
        if hint.offer is not None:
            return basic.SeveralChoices(hint)
        parse = basic.parser(item)
        return basic.Typed(hint, lambda text: tuple(parse(part.strip()) for part in text.split(",") if part.strip()))
    if _is_spec(wanted):
        return Nested(hint)
    if hint.offer is not None:
        return basic.Choice(hint, None if optional else "")
    if wanted is bool:
        return basic.Check(hint)
    if hint.editor == "slider":
        return basic.Slider(hint, basic.parser(wanted, optional), whole=wanted is int)
    return basic.Typed(hint, basic.parser(wanted, optional))


def _is_spec(annotation: Any) -> bool:
    """Another table is chosen from a list, not edited."""
    return isinstance(annotation, type) and issubclass(annotation, Spec) and annotation is not Table
