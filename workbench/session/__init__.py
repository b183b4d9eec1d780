"""The open project, its undo history and its jobs, with no Qt. Pages talk to this, and never to each other."""

from workbench.session.session import Session
from workbench.session.signals import Question, Signal

__all__ = ["Question", "Session", "Signal"]
