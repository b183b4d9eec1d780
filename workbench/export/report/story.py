"""The standard sections: what was done and what came of it, for someone who was not there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.core.analyses.leaderboard.spread import figures
from workbench.core.evaluation.run import Run, Standing
from workbench.core.evaluation.scoring.metrics import METRICS
from workbench.core.project import Project
from workbench.core.spec import find
from workbench.core.table import Table
from workbench.core.versions import versions
from workbench.core.words import count, listing, number, quoted
from workbench.core.workspace import Workspace
from workbench.export.report.document import Block, Bullets, Cell, Grid, Headline, Paragraph

MOST_WARNINGS, MOST_DOUBTS = 10, 3
TYPES = {
    "number": "numbers",
    "category": "categories",
    "text": "text",
    "date": "dates",
    "boolean": "yes or no",
}
ALSO_SHOWN = ("accuracy", "f1", "r2", "neg_root_mean_squared_error", "neg_mean_absolute_error", "roc_auc")
STALE = "Models were compared, but the table or its steps have changed since. Their results are left out."


@dataclass
class Story:
    workspace: Workspace
    project: Project
    table: Table
    run: Run | None
    warnings: Sequence[str] | None  # The profile's, where it could be made.
    gaps: Sequence[str]  # Sentences on the views that are left out.
    why: str  # What the chosen model leans on.

    def tell(self, key: str) -> list[Block]:
        of_table = {
            "summary": self._summary,
            "data": self._data,
            "quality": self._quality,
            "steps": self._steps,
            "caveats": self._caveats,
            "versions": self._versions,
        }
        if key in of_table:
            return list(of_table[key]())
        return list({"validation": _validation, "ranking": _ranking}[key](self.run)) if self.run else []

    @cached_property
    def warnings_told(self) -> set[str]:
        """What the standard sections warn of, and a view need not repeat."""
        notes = (*self.table.source.notes, *(self.run.notes if self.run else ()))
        return {*(self.warnings or ()), *(note.message for note in notes)}

    @property
    def _stale(self) -> bool:
        return self.project.run is not None and not self.project.is_current(self.project.run)

    def _summary(self) -> Iterator[Block]:
        schema, run = self.workspace.schema(self.table), self.run
        rows, columns = schema.rows, len(schema.columns)
        gaps = [column.missing for column in schema.columns if column.missing]
        share = _share(sum(gaps), rows * columns)
        headline = {"Rows": f"{rows:,}", "Columns": f"{columns:,}"}
        if run:
            headline["Models compared"] = str(len(run.scored))
            headline[f"{run.plan.ranked_by.label} in validation"] = _score(run.score())
        else:
            headline |= {
                "Values missing": share,
                "Quality warnings": "?" if self.warnings is None else str(len(self.warnings)),
            }
        yield Headline(headline)
        if run:
            yield Paragraph(" ".join([*_result(run), self.why]).strip())
            if run.verdict:
                yield Paragraph(run.verdict)
            yield from (Paragraph(doubt, "warning") for doubt in _doubts(run)[:MOST_DOUBTS])
        steps = sum(step.enabled for step in self.table.steps)
        after = f", after {count(steps, 'step')} of preparation" if steps else ""
        said = [f"“{self.table.name}” has {count(rows, 'row')} and {count(columns, 'column')}{after}."]
        said += [f"Of its values, {share} are missing, in {count(len(gaps), 'column')}." if gaps else "It has no gaps."]
        if self.warnings:
            said += [f"A check of its quality raised {count(len(self.warnings), 'warning')}."]
        yield Paragraph(" ".join(said))
        if run:
            yield Paragraph(f"About {run.plan.ranked_by.label}. {run.plan.ranked_by.help}", "faint")
        if self._stale:
            yield Paragraph(STALE, "warning")

    def _data(self) -> Iterator[Block]:
        for table in {table.source.id: table for table in find(self.table, Table)}.values():
            source, read = table.source, self.workspace.source_table(table.source)
            size = f"{count(read.num_rows, 'row')} and {count(read.num_columns, 'column')}"
            yield Paragraph(f"{size} were read from “{source.name}”.")
            yield Paragraph(f"How it was read: {source.summary.rstrip('.')}.", "faint")
            yield from (Paragraph(note.message, "warning") for note in source.notes)
        schema = self.workspace.schema(self.table)
        kinds = {word: [c.name for c in schema.columns if c.type == kind] for kind, word in TYPES.items()}
        rows = [(word.capitalize(), len(names), listing(names, 8)) for word, names in kinds.items() if names]
        yield Grid("What the columns hold", ("Holding", "Columns", "Names"), rows)

    def _quality(self) -> Iterator[Block]:
        if not self.warnings:
            outcome = "could not be made" if self.warnings is None else "raised no warning"
            yield Paragraph(f"The check of the data's quality {outcome}.")
            return
        yield Bullets(self.warnings[:MOST_WARNINGS])
        if (more := len(self.warnings) - MOST_WARNINGS) > 0:
            yield Paragraph(f"And {count(more, 'more warning')}.", "faint")
            yield Grid("All warnings", ("Warning",), [(warning,) for warning in self.warnings], folded=True)

    def _steps(self) -> Iterator[Block]:
        table, rows = self.table, list[Sequence[Cell]]()
        for step, effect in zip(table.steps, self.workspace.effects(table), strict=True):
            if step.enabled:
                what = f"It no longer applies. {effect.broken}" if effect.broken else " ".join(effect.remarks)
                rows.append((len(rows) + 1, step.caption(), effect.before[0], *effect.after, what))
        if rows:
            header = ("Step", "What was done", "Rows in", "Rows out", "Columns", "Remarks")
            yield _without_blank_columns("Steps applied to the table", header, rows)
        else:
            yield Paragraph("No step changed the table: it is as it was read.")
        if table.active_features:
            yield Paragraph("These steps are part of each model, and learn from its training rows only:")
            yield Bullets([step.caption() for step in table.active_features])
        if self.run and table.automatic:
            yield Paragraph(
                "Each model also fills gaps, turns categories, dates and text into numbers, and scales them where it "
                "needs that. All of this is learned from its training rows only."
            )

    def _caveats(self) -> Iterator[Block]:
        effects = zip(self.table.steps, self.workspace.effects(self.table), strict=True)
        said = [f"A step no longer applies, and was passed over: {s.caption()}." for s, e in effects if e.broken]
        if sampling := self.table.source.decisions.sampling:
            said += [f"Only a random sample was read: {sampling.rows:,} of the file's {count(sampling.of, 'row')}."]
        said += [STALE] if self._stale else []
        said += _cautions(self.run) if self.run else []
        said += [*self.gaps, "The findings show what goes together in these rows. They do not show what causes what."]
        yield Bullets(list(dict.fromkeys(said)))

    def _versions(self) -> Iterator[Block]:
        used = self.run.versions if self.run else versions()
        if self.run:
            seed = self.run.plan.setting.seed
            yield Paragraph(f"The seed was {seed}. The same data, seed and versions give the same scores.")
        yield Paragraph(f"Made with {listing((f'{name} {version}' for name, version in used.items()), 30)}.", "faint")
        if used != versions():
            now = (f"{name} {version}" for name, version in versions().items() if used.get(name) != version)
            yield Paragraph(f"The models were compared under those. This report used {listing(now, 30)}.", "faint")


def _result(run: Run) -> Iterator[str]:
    plan, chosen, metric = run.plan, run.standing(), run.plan.ranked_by
    aim = f"The aim is to predict “{plan.target}”"
    if plan.positive is not None:
        aim = f"The aim is to predict where “{plan.target}” is “{plan.classes[plan.positive]}”"
    elif plan.classes:
        aim += f", which has {len(plan.classes)} classes,"
    yield f"{aim} from {count(len(plan.columns), 'other column')}."
    yield f"The chosen model is {chosen.name}, whose {metric.label} is {_score(run.score())} on rows new to it."
    if (sealed := run.test_scores.get(chosen.name, {}).get(plan.metric)) is not None:
        yield f"On the sealed test set, {count(plan.rows_sealed, 'row')} kept out of training, it is {_score(sealed)}."


def _doubts(run: Run) -> list[str]:
    """The warnings that still await a decision. They may overturn the score, so they stand next to it."""
    settled = {excluded.column for excluded in run.plan.excluded}
    return [note.message for note in run.notes if note.actions and not (note.columns and set(note.columns) <= settled)]


def _validation(run: Run) -> Iterator[Block]:
    plan = run.plan
    yield Paragraph(plan.validation())
    rows = {
        "In the table": plan.rows_in,
        f"Left out, with no value for “{plan.target}”{' or as repeats' * bool(plan.distinct_by)}": plan.rows_in
        - plan.rows_used,
        "Sealed as a test set": plan.rows_sealed,
        "Used to train and validate": plan.rows_used - plan.rows_sealed,
    }
    yield Grid("Rows in and rows used", ("Which rows", "Rows"), [row for row in rows.items() if row[1]])
    if plan.excluded:
        rows_out = [(excluded.column, excluded.reason) for excluded in plan.excluded]
        yield Grid("Columns that no model used", ("Column", "Why"), rows_out)


def _ranking(run: Run) -> Iterator[Block]:
    plan, metric = run.plan, run.plan.ranked_by
    best = "highest" if metric.higher_is_better else "lowest"
    yield Paragraph(f"The models are ranked by {metric.label}, the {best} first. {_about(run.standing())}")

    def remarks(standing: Standing) -> str:
        said = ["Chosen." * (standing.name == run.chosen), "Tuned." * standing.tuned, standing.remark]
        return f"Not scored. {standing.error}" if standing.error else " ".join(filter(None, said))

    unwanted = {"Seconds", *(other.label for name, other in METRICS.items() if name not in (*ALSO_SHOWN, plan.metric))}
    shown = [column for column in figures(run) if column.title not in unwanted and set(column.values) != {None}]
    rows = [
        (row.name, *(column.values[place] for column in shown), remarks(row)) for place, row in enumerate(run.board)
    ]
    yield Grid("Leaderboard", ("Model", *(column.title for column in shown), "Remarks"), rows, scores=True)
    yield Paragraph(" ".join(f"{column.title}: {column.help}" for column in shown[1:]), "faint")


def _about(chosen: Standing) -> str:
    settings = chosen.model.but(name="").settings()
    return f"The chosen one is {chosen.name}{f' ({settings})' if settings else ''}. {chosen.model.about()}"


def _cautions(run: Run) -> Iterator[str]:
    plan, chosen = run.plan, run.standing()
    yield from (note.message for note in run.notes)
    if chosen.tuned:
        yield f"The settings of {chosen.name} were tuned on the folds that score it, so that score is optimistic."
    if not plan.rows_sealed:
        yield "No test set was sealed. The model was chosen by the scores shown, which may flatter it a little."
    elif not run.opened:
        yield "The sealed test set has not been opened, so the scores here still lack that last check."
    elif run.opened == 1:
        yield "The sealed test set was opened once."
    else:
        yield f"The sealed test set was opened {run.opened} times. A choice made after seeing it flatters its score."
    if plan.positive is not None and (threshold := run.thresholds.get(chosen.name)) is not None:
        yield (
            f"{chosen.name} calls a row “{plan.classes[plan.positive]}” from a probability of {number(threshold)}, a "
            "threshold that the analyst set. The leaderboard's scores take the likelier class."
        )
    if failed := [standing.name for standing in run.board if standing.error]:
        yield f"{quoted(failed)} could not be scored."
    yield "The scores hold for new rows that are like these. Where the world changes, the model must be tested again."


def _without_blank_columns(title: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Grid:
    used = [place for place in range(len(header)) if any(row[place] not in (None, "") for row in rows)]
    return Grid(title, [header[place] for place in used], [[row[place] for place in used] for row in rows])


def _score(value: float | None) -> str:
    return "not defined" if value is None else f"{value:z.3f}" if 0.01 <= abs(value) <= 1 else number(value)


def _share(part: int, whole: int) -> str:
    return "under 0.1%" if 0 < part < whole / 1000 else f"{part / max(whole, 1):.1%}".replace(".0%", "%")
