"""The two kinds of step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from workbench.core.calls import Call
from workbench.core.lazy import pd
from workbench.core.spec import Spec

if TYPE_CHECKING:
    from workbench.core.scope import Scope
    from workbench.core.workspace import Workspace

Task = Literal["classification", "regression"]


class Effect(Spec):
    """What one step did."""

    kind = "effect"
    before: tuple[int, int]
    after: tuple[int, int]
    remarks: tuple[str, ...] = ()
    broken: str = ""  # Why the step could not apply.


class Step(Spec):
    enabled: bool = True

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        """The step with its columns already chosen. Given a column that it does not suit, None."""
        return None if column else cls()


class TableStep(Step):
    # On new rows to be scored, a step is replayed, skipped (it drops or orders rows), or rules out replay
    # (it makes different rows, so the new file must already have their shape).
    on_new_rows: ClassVar[Literal["replay", "skip", "reshapes"]] = "replay"

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        """Describe a function that takes the frame first and returns a new one. Refuse where it cannot apply."""
        raise NotImplementedError

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterable[str]:
        """Count whatever the step blanked or dropped."""
        return ()

    def learned_columns(self) -> tuple[str, ...]:
        """The columns that it adds from a fit on all rows, on which no supervised score may rest."""
        return ()


@dataclass(frozen=True)
class Purpose:
    """What a pipeline is fitted for. With a target, `y` is numbers, or class codes from 0."""

    task: Task | None = None
    classes: int = 0
    seed: int = 0


class FeatureStep(Step):
    def call(self, purpose: Purpose) -> Call:
        """Describe a transformer from a frame to a frame; models/learner.py says what else it may have."""
        raise NotImplementedError
