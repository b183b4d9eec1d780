"""Views of one result, such as a clustering, share the options that define it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from workbench.core.analyses.base import Analysis
from workbench.core.spec import Hint, Spec

if TYPE_CHECKING:
    from workbench.core.analyses.subject import Subject
    from workbench.core.store import Bundle

S = TypeVar("S", bound=Spec)


class Sharing(Analysis):
    shared: ClassVar[type[Spec]]  # A base class of the view. Its fields carry from one view of the family to the next.
    hidden: ClassVar[tuple[str, ...]] = ()  # Shared options that this view only passes on.

    @classmethod
    def hints(cls) -> dict[str, Hint]:
        return {name: hint for name, hint in super().hints().items() if name not in cls.hidden}


def carried(view: Analysis, recent: Iterable[Analysis]) -> Analysis:
    """The view, with the shared options of the first of its family among the recent views."""
    if not isinstance(view, Sharing):
        return view
    source = next((other for other in recent if isinstance(other, view.shared)), view)
    return view.but(**{name: getattr(source, name) for name in view.shared.model_fields})


def recast(spec: Spec, kind: type[S], **changes: Any) -> S:
    """Another view, a step or an output, with the options that it has in common with `spec`."""
    common = {name: value for name, value in spec if name in kind.model_fields and name != "title"}
    return kind(**{**common, **changes})


def computed(subject: Subject, key: Any, compute: Callable[[], Bundle], quick: bool) -> Bundle:
    """Quick work is done at once, so that it follows a slider. The rest becomes a job that can be cancelled."""
    return subject.remember(key, compute) if quick else subject.costly(key, compute)
