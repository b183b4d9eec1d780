"""Warnings, each with the change that would mend it."""

from workbench.core.spec import Spec


class Action(Spec):
    """A button. What it does follows from the class of `change`; see Session.apply."""

    kind = "action"
    text: str
    change: Spec


class Note(Spec):
    kind = "note"
    topic: str
    message: str
    columns: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()

    def as_json(self) -> dict[str, object]:
        return {"kind": self.topic, "columns": list(self.columns), "message": self.message}
