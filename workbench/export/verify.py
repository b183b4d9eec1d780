"""Runs the exported script in a fresh process, to show that it gives the score on screen."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.spec import find
from workbench.core.table import Table
from workbench.core.workspace import Workspace
from workbench.export.destination import with_model
from workbench.export.script import script_for

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Verdict:
    agrees: bool
    message: str


def verify(workspace: Workspace, run: Run | None) -> Verdict:
    run = with_model(run)
    if (expected := run.score()) is None:
        raise Refusal(f"{run.chosen} has no score to compare with.")
    status, lines = _execute(script_for(workspace, run), run.plan.folds)
    if status:
        sources = (Path(table.source.path) for table in find(run.table, Table))
        if absent := next((path for path in sources if not path.exists()), None):
            return Verdict(False, f"The script reads “{absent}”, which is not there. Put the file back to verify.")
        return Verdict(False, f"The script stopped: {lines[-1] if lines else f'exit status {status}'}")
    got = next(json.loads(line) for line in reversed(lines) if line.startswith('{"metric"'))["score"]
    said = f"In a fresh process the script scores {run.chosen} at {run.plan.ranked_by.label} {got:.6f}"
    if abs(got - expected) <= TOLERANCE:
        return Verdict(True, f"Verified. {said}, the same as on screen.")
    cause = "The data file or the libraries may have changed since the models were compared."
    return Verdict(False, f"The scores differ. {said}, against {expected:.6f} on screen. {cause}")


def _execute(script: str, folds: int) -> tuple[int, list[str]]:
    """Its exit status, and all that it printed."""
    environment = {name: value for name, value in os.environ.items() if name != "PANDAS_COPY_ON_WRITE"}
    lines: list[str] = []
    with tempfile.TemporaryDirectory(prefix="workbench-verify-") as folder:
        Path(folder, "analysis.py").write_text(script, "utf-8")
        progress.report("Running the script", 0, folds)
        with subprocess.Popen(
            [sys.executable, "-X", "utf8", "analysis.py"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            for line in process.stdout or ():
                lines.append(line.strip())
                if line.startswith("Fold "):
                    progress.report("Running the script", sum(said.startswith("Fold ") for said in lines), folds)
    return process.returncode, list(filter(None, lines))
