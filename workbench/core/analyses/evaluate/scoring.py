"""New rows: their predictions, and how they differ from the training rows."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import USE, ModelView, legible
from workbench.core.analyses.evaluate.confusion import score_column
from workbench.core.analyses.evaluate.drawing import along, is_measured, places
from workbench.core.analyses.subject import Subject
from workbench.core.differences import differences, differences_table, level_counts
from workbench.core.errors import Refusal
from workbench.core.evaluation.prediction.intervals import USUAL_COVERAGE
from workbench.core.evaluation.prediction.overlap import trained_on
from workbench.core.evaluation.prediction.predict import UNSEEN, SavePredictions, Scorer, apart_from, rows_to_score
from workbench.core.evaluation.scoring.folds import encode_target, has_target
from workbench.core.evaluation.trained import Trained, called
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import names_of, sample, to_arrow, to_frame
from workbench.core.intake.source import ImportOptions
from workbench.core.lazy import np, pa, pd
from workbench.core.notes import Action
from workbench.core.scope import Scope
from workbench.core.spec import Values, option
from workbench.core.store import Bundle
from workbench.core.words import count, number, shorten

PREVIEWED, COMPARED, COMPARED_CELLS, PANELS, BARS, LEVELS = 1000, 50_000, 5_000_000, 6, 20, 6
SOURCES = {"file": "Another file", "table": "This table's rows with no target"}

REMEDIES: dict[str, dict[str, dict[str, Any]]] = {
    "--blank-unreadable": {"Read such cells as missing": {"blank_unreadable": True}},
    "--date-order": {"The day comes first": {"date_order": "dmy"}, "The month comes first": {"date_order": "mdy"}},
}


class NewRowsView(ModelView):
    group = USE
    source: Literal["file", "table"] | None = option(None, "Rows", offer=SOURCES)
    path: str = option("", "File", editor="file", when={"source": "file"})
    reading: ImportOptions = option(ImportOptions(), "How to read it", when={"source": "file"}, rare=True)

    def fill(self, scope: Scope) -> Self:
        unlabelled = bool(scope.run and scope.run.plan.rows_used < scope.run.plan.rows_in)
        return self if self.source else self.but(source="table" if unlabelled and not self.path else "file")

    def file(self) -> Path | None:
        if self.source != "table" and not self.path:
            raise Refusal("Choose a file of new rows, at the right. It needs the columns that the model uses.")
        return None if self.source == "table" else Path(self.path)

    def from_rows(self, subject: Subject, compute: Callable[[], Bundle], *options: object) -> Bundle:
        run = subject.trained.run
        stamp = (self.path, (stat := path.stat()).st_mtime_ns, stat.st_size) if (path := self.file()) else None
        try:
            return subject.costly((self.kind, run.chosen, run.thresholds, stamp, self.reading, options), compute)
        except Refusal as refusal:  # The reader names its remedies as options of the command line.
            named = (
                remedy for flag, remedies in REMEDIES.items() if flag in str(refusal) for remedy in remedies.items()
            )
            actions = (Action(text=text, change=self.but(reading=self.reading.but(**change))) for text, change in named)
            raise Refusal(str(refusal), *refusal.actions, *actions) from None

    def same_rows(self, kind: type[NewRowsView]) -> NewRowsView:
        return kind(source=self.source, path=self.path, reading=self.reading)


def _is_regression(_values: Values, scope: Scope) -> bool:
    return bool(scope.run and not scope.run.plan.classes)


class ScoreRows(NewRowsView):
    """Predictions for the rows of another file, or for this table's rows that have no target."""

    kind = "score_rows"
    label = "Score new rows"
    coverage: float = option(
        USUAL_COVERAGE,
        "Coverage of the intervals",
        "The share of true values that should lie between the low and the high prediction.",
        when=_is_regression,
        low=0.5,
        high=0.999,
    )

    def compute(self, subject: Subject) -> Finding:
        trained, path = subject.trained, self.file()

        def preview() -> Bundle:
            scorer, batches = Scorer(trained, self.coverage), rows_to_score(trained, path, self.reading)
            given, ready = next(batches)
            added = scorer.columns(ready[:PREVIEWED])
            shown = legible(added if scorer.flagged else added.drop(columns=UNSEEN, errors="ignore"))
            rows = pd.concat([shown, apart_from(given[:PREVIEWED], added)], axis=1)
            return {"rows": rows, "more": len(given) > PREVIEWED or any(True for _ in batches), "notes": scorer.notes()}

        found = self.from_rows(subject, preview, self.coverage)
        rows, name = found["rows"], path.name if path else trained.run.table.name
        summary = f"Scored {count(len(rows), 'row')} of “{name}”."
        if found["more"]:
            summary = f"These are the first {len(rows):,} of the rows to score in “{name}”. Saving scores them all."
        basis = f"By {trained.run.chosen}, fitted on all {count(trained.plan.rows_used, 'row')} that have a target."
        if (threshold := Scorer(trained).threshold) is not None:
            basis += f" It uses your threshold of {number(threshold)}."
        save = SavePredictions(
            stem=f"{Path(name).stem} predictions",
            run=trained.run,
            path=str(path or ""),
            options=self.reading,
            coverage=self.coverage,
        )
        actions = [
            Action(text="Save the predictions…", change=save),
            Action(text="Check for drift", change=self.same_rows(Drift)),
        ]
        title = f"First {len(rows):,} rows" if found["more"] else "Predictions"
        return Finding(
            summary, basis, None, {title: rows}, raw=frozenset([title]), notes=found["notes"], actions=actions
        )


class Drift(NewRowsView):
    """Which columns of the new rows differ from the training rows. A model is less to be trusted on rows unlike its
    own. If the new rows have the target, they are scored too."""

    kind = "drift"
    label = "Drift"

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        found = self.from_rows(subject, lambda: self._compare(trained))
        table, new, columns = found["table"], found["drawn"], count(len(trained.plan.columns), "column")
        summary = f"None of the model's {columns} differs by more than a little, or than chance would explain."
        if len(table):
            summary = f"Differences in {count(table['Column'].nunique(), 'column')}. {table['What changed'].iloc[0]}"
        tables = {"Differences": table} if len(table) else {}
        if "scores" in found:
            tables["Scores"] = scores = found["scores"]
            label, then, now = scores[scores["Metric"] == trained.plan.ranked_by.label].iloc[0]
            if pd.notna(now):
                summary += f" {label} is {number(now)} on the new rows, against {number(then)} in validation."
        if seen := found.get("seen"):
            summary += f" No score counts the {count(seen, 'row')} that the model trained on, as that would flatter it."
        rows = count(found["total"], "new row")
        rows = f"all {rows}" if found["used"] == found["total"] else f"a random {found['used']:,} of {rows}"
        chart = (sample(trained.frame[new.columns].loc[trained.problem.X.index], COMPARED), new) if new.size else None
        actions = [Action(text="Score these rows", change=self.same_rows(ScoreRows))]
        return Finding(
            summary, f"From {rows}, against the rows that the model trained on.", chart, tables, actions=actions
        )

    def _compare(self, trained: Trained) -> Bundle:
        plan, rng = trained.plan, np.random.default_rng(0)
        most, total = min(COMPARED, COMPARED_CELLS // len(plan.columns)), 0
        kept: list[pa.Table] = []
        draws = np.zeros(0)
        for _, ready in rows_to_score(trained, self.file(), self.reading):  # The rows with the lowest draws stay.
            total, draws = total + len(ready), np.append(draws, rng.random(len(ready)))
            chosen = np.sort(np.argsort(draws)[:most])
            both = pa.concat_tables([*kept, to_arrow(ready)], promote_options="permissive")
            kept, draws = [both.take(chosen)], draws[chosen]
        new = to_frame(kept[0])
        targeted = plan.target in new and new[plan.target].count() > 0
        new = new[[*plan.columns, *([plan.target] if targeted else [])]]
        table = differences_table(differences(trained.frame[new.columns].loc[trained.problem.X.index], new))
        drawable = names_of(new, "number", "date", "category", "boolean")
        names = [name for name in table["Column"].unique() if name in drawable] or drawable
        found = {"table": table, "drawn": new[names[:PANELS]], "total": total, "used": len(new)}
        if not targeted:
            return found
        known = has_target(truth := encode_target(new[plan.target], list(plan.classes)))
        seen = trained_on(trained.problem, new[list(plan.columns)], truth) & known
        known, found["seen"] = known & ~seen, int(seen.sum())
        if known.any():
            scorer, said = Scorer(trained), trained.predictions()
            answers = scorer.answers(new[known])
            sides = {
                "Validation rows": (said.truth, said.answers, plan.positive, said.predicted),
                "New rows": (truth[known], answers, plan.positive, called(answers, plan.positive, scorer.threshold)),
            }
            scores = pd.DataFrame({title: score_column(*side) for title, side in sides.items()})
            scores.loc["Rows"] = len(said.truth), known.sum()
            found["scores"] = scores.reset_index(names="Metric")
        return found

    def draw(self, chart: tuple[pd.DataFrame, pd.DataFrame], canvas: Canvas) -> None:
        old, new = chart
        shades, across = [canvas.colours.faint, canvas.colours.nth(0)], min(new.shape[1], 2)
        for place, name in enumerate(new.columns):
            axes = canvas.figure.add_subplot(-(-new.shape[1] // across), across, place + 1)
            sides = (old[name], new[name])
            if is_measured(old[name]) and is_measured(new[name]):
                along(axes, old[name].head(0))
                values = [at[np.isfinite(at)] for at in (places(side, side) for side in sides)]
                ends = [end for at in values if len(at) for end in np.quantile(at, (0.005, 0.995))] or [0]
                edges = np.linspace(min(ends), max(max(ends), min(ends) + max(abs(min(ends)) * 1e-6, 1e-9)), BARS + 1)
                for at, shade in zip(values, shades, strict=True):
                    shares = np.histogram(at.clip(edges[0], edges[-1]), edges)[0] / max(len(at), 1)
                    axes.stairs(shares, edges, fill=True, color=shade, alpha=0.55)
                if old[name].dtype.kind != "M":
                    axes.locator_params(axis="x", nbins=4)
            else:
                counts = level_counts(*sides)[:LEVELS]
                x = along(axes, counts.index.to_series())
                for side, column, shade, shift in zip(sides, counts, shades, (-0.2, 0.2), strict=True):
                    axes.bar(x + shift, counts[column] / max(side.count(), 1), 0.4, color=shade)
            axes.set(xlabel="", title=shorten(name, 30))
            axes.yaxis.set_major_formatter(lambda share, _: f"{share * 100:.3g}%")
            axes.tick_params(labelsize=8)
        canvas.legend(["Training", "New"], shades)
