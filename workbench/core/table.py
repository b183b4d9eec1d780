"""A table is a source and the steps that were applied to it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from workbench.core.intake.source import Source
from workbench.core.spec import Spec, key_of, new_id
from workbench.core.steps.base import FeatureStep, TableStep


class Table(Spec):
    """A whole value: a step that uses another table holds that table, so the key covers everything it rests on."""

    kind = "table"
    id: str = Field(default_factory=new_id)
    name: str
    source: Source
    steps: tuple[TableStep, ...] = ()
    features: tuple[FeatureStep, ...] = ()
    automatic: bool = True  # Whether what the feature steps leave is prepared to suit each model.

    @field_validator("steps")
    @classmethod
    def _fit_the_source(cls, steps: tuple[TableStep, ...], info: ValidationInfo) -> tuple[TableStep, ...]:
        """However the source is swapped, a step that belongs to the old file is switched off, and kept."""
        source_id = info.data["source"].id if "source" in info.data else ""
        return tuple(step.but(enabled=False) if step.enabled and step.misfit(source_id) else step for step in steps)

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def key(self) -> str:
        """Names the rows and columns after the table steps."""
        return self._key

    @cached_property
    def _key(self) -> str:
        """Private, which keeps it out of the spec's fields."""
        return key_of(self.source.id, self.steps) if self.steps else self.source.id

    @property
    def active_features(self) -> tuple[FeatureStep, ...]:
        return tuple(step for step in self.features if step.enabled)

    @property
    def slow(self) -> bool:
        """Whether computing it may take a fit."""
        return any(step.slow and step.enabled for step in self.steps)

    def caption(self) -> str:
        return self.name

    def upto(self, steps: int) -> Table:
        return self.but(steps=self.steps[:steps])

    def with_step(self, step: TableStep | FeatureStep, place: int | None = None) -> Table:
        """With the step at the end of its list, or instead of the one at `place`."""
        name = "features" if isinstance(step, FeatureStep) else "steps"
        steps = getattr(self, name)
        at = len(steps) if place is None else place
        return self.but(**{name: (*steps[:at], step, *steps[at + 1 :])})


def following(value: Any, table: Table) -> Any:
    """The value, with the newest state of `table` wherever it holds an older one."""
    if isinstance(value, Table):
        return table if value.id == table.id else value.but(steps=following(value.steps, table))
    if isinstance(value, Spec):
        changes = dict(_changes(value, table))
        return value.but(**changes) if changes else value
    return tuple(following(part, table) for part in value) if isinstance(value, tuple) else value


def _changes(spec: Spec, table: Table) -> Iterator[tuple[str, Any]]:
    for name, part in spec:
        if isinstance(part, Spec | tuple) and (followed := following(part, table)) != part:
            yield name, followed
