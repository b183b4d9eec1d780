"""How much each column adds to a prediction, or takes from it."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.asking import ROW_HELP, RowView, written
from workbench.core.analyses.evaluate.base import WHY, ModelView, capital, class_option, code_of, output_name, outputs
from workbench.core.analyses.evaluate.drawing import is_measured, mark_rows, name_rows
from workbench.core.analyses.evaluate.probing import (
    fitted,
    folds_by_use,
    some_of,
    telling_columns,
    unseen_basis,
)
from workbench.core.analyses.evaluate.shapley import shapley
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np, pd
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, number, quoted, shorten

ANSWERS, CELLS = 120_000, 30_000_000  # What one view may ask of the model.
SUMMARY_PLAYERS, ROW_PLAYERS, DRAWN = 40, 150, 14


def _explained(subject: Subject, rows: pd.DataFrame, fold: int | None, most_players: int, effort: float) -> Bundle:
    trained = subject.trained
    problem, model = trained.problem, fitted(trained, fold)
    names = telling_columns(subject)[:most_players]
    walks = min(ANSWERS * effort, CELLS / rows.shape[1]) / len(rows) / len(names)
    pool = problem.X.take(some_of(np.arange(len(problem.y)) if fold is None else problem.splits[fold][0], 1000))
    # Reference rows spread evenly over the model's answers stand for the table better than a random few.
    answers = outputs(model.answers(pool))
    ranked = np.lexsort((answers.max(axis=1) if answers.shape[1] > 2 else answers[:, -1], answers.argmax(axis=1)))
    wanted = int(min(len(pool), 100, max(4, walks // 2)))
    references = pool.take(ranked[((np.arange(wanted) + 0.5) * len(pool) / wanted).astype(int)])
    values, base = shapley(model.answers, rows, references, names, int(min(24, max(2, walks // wanted))))
    rest = [count(rows.shape[1] - len(names), "other column")] if len(names) < rows.shape[1] else []
    return {"values": values, "base": base, "names": names, "rest": rest, "references": wanted}


def _against(found: Bundle) -> str:
    return f"Estimated against {count(found['references'], 'training row')}."


@dataclass(frozen=True)
class Swarm:
    values: pd.DataFrame  # The largest effects first.
    rows: pd.DataFrame
    output: str


class ShapSummary(ModelView):
    """How far each column pushes predictions up or down. Each dot is a row, coloured by its value in that column."""

    kind = "shap_summary"
    label = "SHAP summary"
    group = WHY
    about_class: str = class_option()
    rows: int = option(150, "Rows to explain", "A random sample. More take longer.", low=10, high=5000, rare=True)

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        fold, code = folds_by_use(trained)[0], code_of(trained.plan, self.about_class)
        rows = trained.problem.X.take(some_of(trained.problem.splits[fold][1], self.rows))
        found = subject.costly(
            (self.kind, trained.run.chosen, len(rows)),
            lambda: _explained(subject, rows, fold, SUMMARY_PLAYERS, max(1, len(rows) / 150)),
        )
        values = pd.DataFrame(found["values"][:, :, code], rows.index, [*found["names"], *found["rest"]])
        sizes = values.abs().mean().sort_values(ascending=False, kind="stable")
        output, strongest = output_name(trained.plan, code), [n for n in sizes.index[sizes > 1e-12] if n in rows]
        summary = f"No column moves the {output}."
        if strongest:
            summary = f"The {output} is moved most by {quoted(strongest[:3])}, from a base of "
            summary += f"{number(found['base'][code])}."
        tables = {"Columns": sizes.rename_axis("Column").reset_index(name="Mean size"), "Rows": values[sizes.index]}
        return Finding(
            summary,
            f"{unseen_basis(trained, len(rows), [fold])} {_against(found)}",
            Swarm(tables["Rows"], rows, output),
            tables,
            {"Rows": lambda at: Lead(change=Waterfall(row=int(rows.index[at]) + 1, about_class=self.about_class))},
            frozenset(["Rows"]),
        )

    def draw(self, chart: Swarm, canvas: Canvas) -> None:
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import LinearSegmentedColormap

        colours, values = canvas.colours, chart.values.iloc[:, :DRAWN]
        shades = LinearSegmentedColormap.from_list("", [colours.nth(0), colours.nth(3), colours.nth(4)])
        axes = canvas.axes(shorten(f"Effect on the {chart.output}", 70), grid="x")
        lines, ranks, reach = [], [], np.ptp(values.to_numpy()) or 1
        for line, name in enumerate(values.columns):
            crowd = (values[name] // (reach / 70)).to_numpy()
            turn = values[name].groupby(crowd).cumcount().to_numpy()
            lines.append(line + (turn + 1) // 2 * (-1) ** turn * min(0.07, 0.8 / (turn.max() + 1)))
            ordered = name in chart.rows and (is_measured(chart.rows[name]) or chart.rows[name].dtype.kind == "b")
            rank = chart.rows[name].rank().astype(float) if ordered else pd.Series(np.nan, values.index)
            ranks.append((rank - rank.min()) / (rank.max() - rank.min()))
        x, y = values.to_numpy().T.ravel(), np.concatenate(lines)
        axes.scatter(x, y, 12, shades.with_extremes(bad=colours.faint)(np.concatenate(ranks)), linewidths=0)
        axes.axvline(0, color=colours.faint, linewidth=1)
        name_rows(canvas, axes, list(values.columns))
        key = canvas.figure.colorbar(ScalarMappable(cmap=shades), ax=axes, shrink=0.6, aspect=30)
        key.set_ticks([0, 1], labels=["Low", "High"])
        key.set_label("Its value (grey: a category or a gap)")
        key.ax.set_navigate(False)
        rows = np.tile(values.index.to_numpy(), values.shape[1])

        def inside(xs: tuple[float, float], ys: tuple[float, float]) -> Lead:
            return Lead(rows=lambda: np.unique(rows[(x >= xs[0]) & (x <= xs[1]) & (y >= ys[0]) & (y <= ys[1])]))

        canvas.on_box(axes, inside)


class Waterfall(RowView):
    """One prediction taken apart: the base, and what each of the row's values adds to it or takes from it (SHAP)."""

    kind = "shap_waterfall"
    label = "One row explained"
    group = WHY
    row: int | None = option(1, "Row", ROW_HELP, blank="A typical row", low=1)
    about_class: str = class_option()

    def compute(self, subject: Subject) -> Finding:
        trained, asked = subject.trained, self.asked(subject)
        found = subject.costly(
            (self.kind, trained.run.chosen, self.row, self.values),
            lambda: _explained(subject, asked.row, asked.fold, ROW_PLAYERS, 0.2),
        )
        answers = found["base"] + found["values"][0].sum(axis=0)
        code = code_of(trained.plan, self.about_class, int(answers.argmax()))
        table = pd.DataFrame(
            {
                "Column": [*found["names"], *found["rest"]],
                "Value": [written(asked.row[name].iloc[0]) for name in found["names"]] + [""] * len(found["rest"]),
                "Effect": found["values"][0, :, code],
            }
        ).sort_values("Effect", key=lambda effect: -effect.abs(), kind="stable", ignore_index=True)
        output, base = output_name(trained.plan, code), float(found["base"][code])
        summary = f"For {asked.name}, the {output} is {number(answers[code])}, from a base of {number(base)}."
        name, _, effect = table.iloc[0]
        if abs(effect) > 1e-12:
            summary += f" “{name}” counts most, and {'adds' if effect > 0 else 'takes away'} {number(abs(effect), 3)}."
        ends = pd.DataFrame({"Column": ["Base", "Prediction"], "Value": "", "Effect": [base, answers[code]]})
        tables = {"Effects": pd.concat([ends[:1], table, ends[1:]], ignore_index=True)}
        return Finding(summary, f"{asked.basis} {_against(found)}", (table, base, output), tables, notes=asked.notes)

    def draw(self, chart: tuple[pd.DataFrame, float, str], canvas: Canvas) -> None:
        table, base, output = chart
        shown = table if len(table) <= DRAWN else table[: DRAWN - 1]
        names = [f"{shorten(name, 22)} = {value}" if value else name for name, value, _ in shown.to_numpy()]
        effects = shown["Effect"].to_numpy()
        if len(shown) < len(table):
            names, effects = [*names, "All the others"], np.append(effects, table["Effect"][len(shown) :].sum())
        ends, axes = base + np.cumsum(effects), canvas.axes(shorten(capital(output), 70), grid="x")
        shades = [canvas.colours.nth(4 if effect > 0 else 0) for effect in effects]
        axes.use_sticky_edges = False
        drawn = axes.barh(np.arange(len(effects)) + 1, effects, 0.7, ends - effects, color=shades, linewidth=0)
        signed = [("+" if effect > 0 else "−") + number(abs(effect), 3) for effect in effects]
        axes.bar_label(
            drawn, [text if abs(e) > 1e-12 else "" for text, e in zip(signed, effects, strict=True)], padding=3
        )
        for line, value in ((0, base), (len(effects) + 1, ends[-1])):
            axes.plot(value, line, "D", color=canvas.colours.ink)
            axes.annotate(number(value), (value, line), (8, 0), textcoords="offset points", va="center", weight="bold")
        lines = np.arange(len(effects) + 1)
        axes.vlines([base, *ends], lines, lines + 1, color=canvas.colours.faint, linewidth=0.8, zorder=0.9)
        axes.margins(x=0.26)
        name_rows(canvas, axes, ["Base", *names, "Prediction"])
        tips = (f"{name}: {text}" for name, text in zip(names, signed, strict=True))
        mark_rows(canvas, axes, ["The mean prediction for the reference rows", *tips], lambda _: None)
