"""The shape of most feature steps: one transformer, applied to chosen columns."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, ClassVar, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import ColumnType
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope
from workbench.core.steps.base import FeatureStep
from workbench.core.words import count, quoted

FITTED = "workbench.core.steps.feature.fitted"


class ColumnStep(FeatureStep):
    types: ClassVar[tuple[ColumnType, ...]] = ("number",)  # What it works on where no column is named.
    also: ClassVar[tuple[ColumnType, ...]] = ()  # What else it takes by name.
    columns: tuple[str, ...] = ()

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if column is None:
            return cls()
        return cls(columns=(column,)) if column != scope.target and column in scope.schema.names(*cls.types) else None

    def on_columns(self, transformer: str, **options: Any) -> Call:
        types = [*self.types, *self.also] if self.columns else list(self.types)
        return call(f"{FITTED}.{transformer}", list(self.columns), types, **options)


def blanked_infinities(fitted: Any, before: pd.DataFrame) -> Iterator[str]:
    for name in fitted.columns_:
        if before[name].dtype.kind == "f" and (infinite := int(np.isinf(before[name]).sum())):
            yield f"{count(infinite, 'infinite value')} of “{name}” counted as missing."


def require_inputs(steps: Sequence[FeatureStep], columns: Collection[str]) -> None:
    for place, step in enumerate(steps):
        require_inputs_of(step, steps[:place], columns)


def require_inputs_of(step: FeatureStep, earlier: Sequence[FeatureStep], columns: Collection[str]) -> None:
    """Refuse a step that names a column which the table lacks, and which no step before it could make."""
    made = re.compile("|".join(other.makes for other in earlier if other.enabled), re.DOTALL)
    if step.enabled and (absent := [name for name in step.reads() if name not in columns and not made.fullmatch(name)]):
        raise Refusal(
            f"The feature step “{step.label}” needs {quoted(absent)}, which the table no longer has. "
            "Edit or remove that step on the Prepare page."
        )
