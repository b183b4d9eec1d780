"""Preferences: the theme, and how much of the machine the workers may use."""

import os
from contextlib import suppress
from typing import Any, Literal

from pydantic import ValidationError
from PySide6.QtWidgets import QWidget

from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.spec import Spec, option
from workbench.gui import theme
from workbench.gui.dialogs import Dialog
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.plain import button, column, label, row
from workbench.session import Session
from workbench.storage.settings import recall, remember

CLUSTER = "With a cluster, comparing and tuning send your table to it. Otherwise nothing leaves this computer."


class Preferences(Spec):
    theme: Literal["system", "light", "dark"] = option(
        "system", "Theme", offer={"system": "Follow the system", "light": "Light", "dark": "Dark"}
    )
    cores: int | None = option(
        None,
        "Processor cores",
        "How many models are fitted at once. Fewer leave more of the machine to other programs.",
        offer={cores: str(cores) for cores in range(1, (os.cpu_count() or 1) + 1)},
        blank="All",
        low=1,
    )
    cache: float = option(
        4.0,
        "Disk cache, in GB",
        "Room for results that could be computed again, for each window.",
        low=0.1,
        high=10_000,
    )
    scheduler: str = option(
        "", "Dask cluster", "Its scheduler's address, such as tcp://host:8786.", blank="None: use this computer"
    )


def preferences() -> Preferences:
    stored: dict[str, Any] = recall("preferences", {})
    with suppress(ValidationError):
        return Preferences(**{name: value for name, value in stored.items() if name in Preferences.model_fields})
    return Preferences()


def apply_to_workers(session: Session) -> None:
    """What is not set here is left as the program's own environment has it."""
    chosen = preferences()
    variables = {
        "WORKBENCH_CORES": chosen.cores,
        "WORKBENCH_CACHE_BYTES": round(chosen.cache * 2**30),
        "WORKBENCH_SCHEDULER": chosen.scheduler.strip(),
    }
    session.pool.environment |= {name: str(value or os.environ.get(name, "")) for name, value in variables.items()}


def edit_preferences(parent: QWidget, session: Session) -> None:
    """Each change takes effect at once."""

    def change(chosen: Preferences) -> None:
        before = preferences()
        remember("preferences", dict(chosen))
        apply_to_workers(session)
        if chosen.theme != before.theme:
            theme.apply(chosen.theme)

    dialog, form = Dialog(parent, "Preferences"), Form()
    form.edit(preferences(), Scope(Schema()))
    form.changed.connect(change)
    close = button("Close", dialog.accept, "primary")
    dialog.setLayout(column(form, label(CLUSTER, "faint"), None, row(None, close), margin=18))
    dialog.setMinimumWidth(380)
    dialog.open()
