"""The two kinds of step."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from workbench.core.calls import Call
from workbench.core.errors import Refusal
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
    learned: tuple[str, ...] = ()  # The columns that, after this step, rest on a fit on all rows.


class Step(Spec):
    enabled: bool = True

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        """The step with its columns already chosen. Given a column that it does not suit, None."""
        return None if column else cls()

    def reads(self) -> tuple[str, ...]:
        """The columns that it names. By default those in its fields `column` and `columns`."""
        values = dict(self)
        return tuple(filter(None, (values.get("column"), *values.get("columns", ()))))


class TableStep(Step):
    # On new rows to be scored, a step is replayed, skipped (it drops or orders rows), or rules out replay
    # (it makes different rows, so the new file must already have their shape).
    on_new_rows: ClassVar[Literal["replay", "skip", "reshapes"]] = "replay"
    charted: ClassVar[bool] = True  # Whether a distribution helps to judge it, more than its rows do.
    slow: ClassVar[bool] = False  # It fits something, so it is kept out of the drawing worker and its result is stored.
    adds_rows: ClassVar[bool] = False  # Another table's, so a first look may sample that table too.

    @property
    def summarises(self) -> bool:
        """Whether a row of its result rests on many, so that a first look at a sample would mislead."""
        return self.on_new_rows == "reshapes"

    def writes(self) -> tuple[str, ...]:
        """Any column that it may overwrite, other than those that it reads."""
        return ()

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        """Describe a function that takes the frame first and returns a new one. Refuse where it cannot apply."""
        raise NotImplementedError

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterable[str]:
        """Count whatever the step blanked or dropped."""
        return ()

    def details(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> dict[str, pd.DataFrame]:
        """Tables, by title, that help to judge the step in its preview."""
        return {}

    def for_new_rows(self, columns: Collection[str]) -> Self | None:
        """The step as it is replayed on rows to be scored, which have these columns. None where it is not."""
        idle = self.reads() and not any(name in columns for name in self.reads())
        return self if self.enabled and self.on_new_rows == "replay" and not idle else None

    def misfit(self, source_id: str) -> str:
        """Why the step must stay off for this source, if it must."""
        return ""

    def learned_columns(self) -> tuple[str, ...]:
        """The columns that it adds from a fit on all rows, on which no supervised score may rest."""
        return ()

    def learned_after(
        self, learned: Collection[str], before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace
    ) -> Iterable[str]:
        """Its own learned columns, those that pass through it, and whatever it makes from one."""
        inherits = any(name in learned for name in self.reads())
        known = {*learned, *self.learned_columns()}
        made = {*after.columns.difference(before.columns), *self.writes()} if inherits else set()
        return (name for name in after.columns if name in known or name in made)


@dataclass(frozen=True)
class Purpose:
    """What a pipeline is fitted for. With a target, `y` is numbers, or class codes from 0."""

    task: Task | None = None
    classes: int = 0
    seed: int = 0


class FeatureStep(Step):
    needs_target: ClassVar[bool] = False
    makes: ClassVar[str] = ""  # A pattern for the names of the columns that it may add.

    @property
    def slow(self) -> bool:
        """Whether fitting it takes long enough to need a job that can be cancelled."""
        return False

    def stand_in(self) -> FeatureStep:
        """Itself or, where that is slow even on a few rows, a quick step that leaves as many columns."""
        return self

    def call(self, purpose: Purpose) -> Call:
        """Describe a transformer from a frame to a frame; models/learner.py says what else it may have."""
        raise NotImplementedError

    def task(self, purpose: Purpose) -> Task:
        if purpose.task is None:
            raise Refusal(f"“{self.label}” learns from the target. Choose one on the Model page.")
        return purpose.task

    def remarks(self, fitted: Any, before: pd.DataFrame, after: pd.DataFrame) -> Iterable[str]:
        """Count what the fitted step changed."""
        return ()

    def details(self, fitted: Any) -> dict[str, pd.DataFrame]:
        """What the fitted step learned, as tables by title."""
        return {}
