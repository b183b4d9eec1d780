"""The shape of most feature steps: one transformer, applied to chosen columns."""

from __future__ import annotations

from typing import ClassVar, Self

from workbench.core.calls import Call, call
from workbench.core.frames import ColumnType
from workbench.core.scope import Scope
from workbench.core.steps.base import FeatureStep, Purpose


class ColumnStep(FeatureStep):
    types: ClassVar[tuple[ColumnType, ...]] = ("number",)
    scales: ClassVar[bool] = False  # Automatic preparation leaves the scale of what it makes alone.
    columns: tuple[str, ...] = ()

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if column is None:
            return cls()
        return cls(columns=(column,)) if column in scope.schema.names(*cls.types) else None

    def transformer(self, purpose: Purpose) -> Call:
        raise NotImplementedError

    def call(self, purpose: Purpose) -> Call:
        wrapper = "workbench.core.steps.feature.transformers:OnColumns"
        return call(wrapper, self.transformer(purpose), list(self.columns), types=list(self.types), scales=self.scales)
