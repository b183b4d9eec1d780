"""The user's private folder, which holds preferences, autosaved work and the log."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder, made if need be. ``WORKBENCH_HOME`` names another one."""
    folder = Path(os.environ.get("WORKBENCH_HOME") or platformdirs.user_data_dir("Workbench", appauthor=False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
