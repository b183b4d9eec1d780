"""The profile: what each column holds."""

from __future__ import annotations

from typing import Any

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.distribution import Distribution
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Lead
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.words import count


def profile_json(frame: pd.DataFrame) -> dict[str, Any]:
    described = [
        {
            "name": name,
            "kind": type_of(column),
            "missing": int(column.isna().sum()),
            "distinct": int(column.nunique()),
            "mean": float(column[np.isfinite(column)].mean()) if type_of(column) == "number" else None,
        }
        for name, column in frame.items()
    ]
    return {"rows": len(frame), "columns": described, "warnings": []}


class Profile(Analysis):
    """Every column at a glance."""

    kind = "profile"
    label = "Profile"
    group = "Overview"
    in_report = True

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        return Finding(
            f"The table has {count(len(frame), 'row')} and {count(frame.shape[1], 'column')}.",
            rows_used(len(frame), len(frame)),
            tables={"Columns": pd.DataFrame(profile_json(frame)["columns"]).rename(columns=str.capitalize)},
            leads={"Columns": lambda row: Lead(change=Distribution(column=frame.columns[row]))},
        )
