"""A spec is a frozen value. Its typed fields give its form, its validation, its JSON and its caption."""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from workbench.core.errors import Refusal
from workbench.core.words import listing

TAG = "@kind"
PLAIN = frozenset({str, int, float, bool, type(None)})
KINDS: dict[str, type[Spec]] = {}
S = TypeVar("S", bound="Spec")

Values = Mapping[str, Any]
Offer = Callable[[Values, Any], Mapping[Any, str]]  # From a form's values and its Scope, to values and their labels.


@dataclass(frozen=True)
class Hint:
    """How a field appears in a form. A field without one is not shown."""

    label: str
    help: str = ""
    offer: Mapping[Any, str] | Offer | None = None
    when: Values | Callable[[Values, Any], bool] | None = None  # Shown only for these values of other fields.
    rare: bool = False  # Folded away under "More options".
    blank: str = ""  # What None, or an empty choice, means.
    low: float | None = None
    high: float | None = None
    editor: str = ""  # "slider", "lines", "file", or the name of a hand-built editor.

    def choices(self, values: Values, scope: Any) -> Mapping[Any, str]:
        return self.offer(values, scope) if callable(self.offer) else self.offer or {}

    def shown(self, values: Values, scope: Any) -> bool:
        if callable(self.when):
            return self.when(values, scope)
        wanted = (self.when or {}).items()
        return all(values[name] in (value if isinstance(value, tuple) else (value,)) for name, value in wanted)


def option(default: Any, label: str, help: str = "", **hints: Any) -> Any:
    """Declare a field that the analyst sets. `default` may be a function that makes it; see Hint for the rest."""
    hint = Hint(label, help, **hints)
    start: dict[str, Any] = {"default_factory" if callable(default) else "default": default}
    field = Field(**start, title=label, ge=hint.low, le=hint.high)
    field.metadata.append(hint)
    return field


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str] = ""  # The name in saved projects. It never changes.
    label: ClassVar[str] = ""
    group: ClassVar[str] = ""  # The heading that it stands under in a menu.

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "kind" in vars(cls) and KINDS.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"Two specs are called {cls.kind!r}")

    @classmethod
    def hints(cls) -> dict[str, Hint]:
        fields = cls.model_fields.items()
        return {name: hint for name, field in fields for hint in field.metadata if isinstance(hint, Hint)}

    @classmethod
    def about(cls) -> str:
        """The docstring is written for the analyst, who sees it in the window."""
        return " ".join((cls.__doc__ or "").split())

    def but(self, **changes: Any) -> Self:
        return type(self)(**{**dict(self), **changes})

    def settings(self) -> str:
        """The options that differ from their defaults, in the words of the form."""
        said = []
        for name, hint in self.hints().items():
            value, default = getattr(self, name), type(self).model_fields[name].get_default(call_default_factory=True)
            if value != default and (callable(hint.when) or hint.shown(dict(self), None)):
                said.append(f"{hint.label.lower()}: {_say(value, hint)}")
        return "; ".join(said)

    def caption(self) -> str:
        """One line for lists, undo and the report."""
        return f"{self.label} ({settings})" if (settings := self.settings()) else self.label


def _say(value: Any, hint: Hint) -> str:
    if isinstance(value, tuple):
        return listing(_say(item, hint) for item in value) or hint.blank
    if isinstance(value, Spec):
        return value.caption()
    if isinstance(hint.offer, Mapping) and value in hint.offer:
        return hint.offer[value]
    if isinstance(value, bool):
        return "yes" if value else "no"
    return hint.blank if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def find(value: Any, wanted: type[S]) -> Iterator[S]:
    """Every spec of one class inside a value, at any depth."""
    if isinstance(value, wanted):
        yield value
    parts = vars(value).values() if isinstance(value, Spec) else value if isinstance(value, tuple) else ()
    for part in parts:
        yield from find(part, wanted)


def encode(value: Any, stand_ins: Mapping[int, Any] = {}) -> Any:
    """`stand_ins` take the place of some specs, which are known by their identity."""
    if isinstance(value, Spec):
        if id(value) in stand_ins:
            return stand_ins[id(value)]
        if not value.kind:
            raise TypeError(f"{type(value).__name__} has no kind to be stored under")
        # A wide table has tens of thousands of plain fields, and every autosave holds up the window for them.
        fields = ((name, part) for name, part in vars(value).items() if name[0] != "_")
        return {TAG: value.kind, **{n: part if type(part) in PLAIN else encode(part, stand_ins) for n, part in fields}}
    if isinstance(value, dict):  # A key may be the analyst's text, and must not pass for the tag.
        return {f"@{key}" if str(key).startswith("@") else key: encode(part, stand_ins) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [part if type(part) in PLAIN else encode(part, stand_ins) for part in value]
    return value


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(part) for part in data]
    if not isinstance(data, dict):
        return data
    parts = {key.removeprefix("@"): decode(part) for key, part in data.items() if key != TAG}
    if TAG not in data:
        return parts
    if data[TAG] not in KINDS:
        raise Refusal(f"This version of Workbench does not know “{data[TAG]}”. Update Workbench.")
    return KINDS[data[TAG]](**parts)


def to_json(value: Any) -> str:
    return json.dumps(encode(value), ensure_ascii=False)


def from_json(text: str | bytes) -> Any:
    return decode(json.loads(text))


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(encode(parts)).encode()).hexdigest()[:24]


def new_id() -> str:
    return secrets.token_hex(12)
