"""A described call. `build` runs it and the script exporter prints it, so the two cannot drift apart."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from workbench.core.spec import Spec


@dataclass(frozen=True)
class Name:
    """A class or function that is passed on, not called: "sklearn.feature_selection:chi2"."""

    path: str


@dataclass(frozen=True)
class Call:
    path: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)


def call(target: str | Callable[..., Any], /, *args: Any, **kwargs: Any) -> Call:
    """Describe a call of a function, or of "module:name" where importing it would be slow.

    Arguments are literals, containers, Calls, Names and Tables. A target in this package is pasted into exported
    scripts with whatever it uses, so it must not touch a spec, or import this package inside its body.
    """
    return Call(target if isinstance(target, str) else f"{target.__module__}:{target.__name__}", args, kwargs)


def build(value: Any, *leading: Any, frames: Callable[[Any], Any] | None = None) -> Any:
    """Make the value that is described. `leading` goes before a call's arguments; `frames` computes a Table."""
    if isinstance(value, Call):
        args, kwargs = build(value.args, frames=frames), build(value.kwargs, frames=frames)
        return resolve_name(value.path)(*leading, *args, **kwargs)
    if isinstance(value, Name):
        return resolve_name(value.path)
    if isinstance(value, Spec) and frames:
        return frames(value)
    if isinstance(value, dict):
        return {key: build(part, frames=frames) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(build(part, frames=frames) for part in value)
    return value
