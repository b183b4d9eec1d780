"""Scoring new rows with a run's chosen model."""

from __future__ import annotations

from pathlib import Path

from workbench.core import intake
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.trained import Trained, called
from workbench.core.frames import require, to_arrow
from workbench.core.intake.source import ImportOptions
from workbench.core.lazy import np, pd
from workbench.core.workspace import Workspace


def predict_file(workspace: Workspace, run: Run, path: Path, options: ImportOptions, out: Path) -> None:
    trained = Trained(workspace, run)
    batches = intake.read_like(path, run.table.source, options)
    intake.write((to_arrow(scored(trained, batch), rows=False) for batch in batches), out)


def scored(trained: Trained, frame: pd.DataFrame) -> pd.DataFrame:
    plan = trained.plan
    require(frame, plan.columns)
    answers = trained.final_model().answers(frame[list(plan.columns)])
    predicted = called(answers, plan.positive, trained.run.thresholds.get(trained.run.standing().name))
    if not plan.classes:
        return frame.assign(prediction=predicted)
    probabilities = {f"probability_{name}": answers[:, code] for code, name in enumerate(plan.classes)}
    return frame.assign(prediction=np.array(plan.classes)[predicted], **probabilities)
