"""A decision tree, drawn with its questions in the analyst's own columns and units."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import WHY, ModelView, model_for, models, outputs
from workbench.core.analyses.evaluate.probing import some_of
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Standing
from workbench.core.evaluation.trained import Trained
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, listing, number, shorten

ROWS, CELLS, DEEPEST = 50_000, 10_000_000, 8


@dataclass(frozen=True)
class Drawn:
    nodes: pd.DataFrame  # Indexed as in a heap: the children of n are 2n, for yes, and 2n + 1.
    rows: np.ndarray
    reached: np.ndarray  # The deepest node of each row.

    def rows_of(self, node: int) -> Lead:
        above = np.log2(self.reached).astype(int) - (node.bit_length() - 1)
        return Lead(rows=lambda: self.rows[(above >= 0) & (self.reached >> above.clip(0) == node)])


def _is_tree(standing: Standing) -> bool:
    return standing.model.kind == "tree"


class Tree(ModelView):
    """The questions that a decision tree asks. Yes goes up, and no goes down. Click a box for its rows."""

    kind = "drawn_tree"
    label = "Decision tree"
    group = WHY
    of: str = option("", "Tree", offer=models(_is_tree), blank="This model, or the best tree")
    depth: int = option(3, "Questions deep", low=1, high=DEEPEST, editor="slider")

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.run and any(map(_is_tree, scope.run.scored)))

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        name = model_for(trained.run, self.of, _is_tree).name
        found = subject.costly((self.kind, name), lambda: _read(trained, name))
        nodes = found["nodes"][found["nodes"].index < 2 ** (self.depth + 1)]
        chart, ends = Drawn(nodes, found["rows"], found["reached"]), nodes[~(nodes.index * 2).isin(nodes.index)]

        def rule(node: int) -> str:
            path = reversed([node >> up for up in range(node.bit_length() - 1)])
            return "; ".join(nodes.loc[step // 2, "No" if step % 2 else "Yes"] for step in path) or "Every row"

        rules = ends[["Answer", "Rows"]].assign(Rule=[rule(int(node)) for node in ends.index])
        summary = (
            f"{name} has {count(found['leaves'], 'leaf', 'leaves')}, and is {count(found['depth'], 'question')} deep."
        )
        summary += f" It first asks whether {nodes['Yes'][1]}." if nodes["Yes"][1] else ""
        used, total = len(chart.rows), trained.plan.rows_used
        basis = "The tree fitted on all rows. Its figures describe " + (
            "those training rows" if used == total else f"a random {used:,} of them"
        )
        leads = {"Rules": lambda at: chart.rows_of(int(ends.index[at]))}
        return Finding(summary, f"{basis}, and are no test of it.", chart, {"Rules": rules}, dict(leads))

    def draw(self, chart: Drawn, canvas: Canvas) -> None:
        from matplotlib.colors import to_rgba_array

        nodes, axes, colours = chart.nodes, canvas.axes(), canvas.colours
        at: dict[int, float] = {}
        ends: list[int] = []

        def place(node: int) -> float:
            if 2 * node in nodes.index:
                at[node] = (place(2 * node) + place(2 * node + 1)) / 2
            else:
                at[node] = len(ends)
                ends.append(node)
            return at[node]

        place(1)
        levels = int(nodes.index.max()).bit_length()
        axes.set(xlim=(-0.5, levels - 0.5), ylim=(max(len(ends), 3) - 0.5, -0.5))
        xs, ys = canvas.zoom(axes) or (axes.get_xlim(), axes.get_ylim())
        wide, high = canvas.size[0] / abs(xs[1] - xs[0]), canvas.size[1] / abs(ys[1] - ys[0])
        size = min(9, high / 3.3, wide / 13)
        axes.set_axis_off()
        for node, y in at.items():
            x, (yes, _, answer, rows, code, strength) = node.bit_length() - 1, nodes.loc[node]
            if node > 1:
                parent = at[node // 2]
                axes.plot([x - 1, x - 1, x], [parent, y, y], color=colours.faint, linewidth=0.8, zorder=1)
                if size >= 5:
                    side = "top" if node % 2 else "bottom"
                    axes.text(x - 0.97, y, "no" if node % 2 else "yes", size=size - 1, va=side, clip_on=True)
            paper, shade = to_rgba_array([colours.paper, colours.nth(code)])
            box: dict[str, Any] = {"fc": paper + (shade - paper) * (0.08 + 0.5 * strength), "ec": shade, "lw": 0.7}
            lines = [yes if 2 * node in at else f"{answer}{' …' if yes else ''}", count(rows, "row")]
            lines[1] = f"{answer} · {lines[1]}" if 2 * node in at else lines[1]
            if size >= 4:
                text = "\n".join(_fitted(line, int(wide / size / 0.6)) for line in lines)
                axes.text(x, y, text, size=size, ha="center", va="center", bbox=box, clip_on=True, in_layout=False)
            else:  # Zooming in brings the words.
                axes.plot(x, y, "s", color=shade, markersize=3)
            tip = f"{answer}, {count(rows, 'row')}" + (f". Next question: {yes}" if yes else "")
            canvas.mark(axes, (x - 0.45, x + 0.45), (y - 0.45, y + 0.45), tip, chart.rows_of(node))


def _fitted(line: str, width: int) -> str:
    """Shorten the name, and never the number after it."""
    name, sign, figure = line.rpartition(" ≤ " if " ≤ " in line else " · ")
    return shorten(name, max(width - len(sign + figure), 6)) + sign + figure if sign else shorten(line, width)


def _read(trained: Trained, name: str) -> Bundle:
    """Rows are sent down the tree, so that each box speaks in the target's units whatever wraps the model."""
    from workbench.core.models.learner import plain

    model: Any = trained.final_model(name)
    if (tree := getattr(plain(model.model_), "tree_", None)) is None:
        raise Refusal(f"{name} grew no tree, as its training rows have only one class.")
    problem, classes, preparation = trained.problem, trained.plan.classes, model.preparation_
    X = problem.X.take(some_of(np.arange(len(problem.y)), min(ROWS, CELLS // problem.X.shape[1])))
    matrix, answers = preparation.transform(X).astype("float32"), outputs(model.answers(X))
    reached, nodes = np.ones(len(X), dtype=int), {}

    def visit(node: int, inner: int, rows: np.ndarray) -> None:
        reached[rows], mean = node, answers[rows].mean(axis=0)
        code, question = int(mean.argmax()), ("", "")
        answer = f"{classes[code]} ({mean[code]:.0%})" if classes else number(mean[0])
        low, high = (1 / len(classes), 1) if classes else (answers.min(), answers.max())
        if tree.children_left[inner] >= 0:
            made, cut = tree.feature[inner], tree.threshold[inner]
            values = matrix[rows, made]
            left = np.where(np.isnan(values), tree.missing_go_to_left[inner], values <= cut).astype(bool)
            term, origins = preparation.names_[made], preparation.origins_[made]
            column = X[origins[0]].take(rows) if len(origins) == 1 and origins[0] in X else None
            if 0 < left.sum() < len(rows):
                question = _question(term, column, left, cut)
                if node < 2**DEEPEST:
                    visit(2 * node, tree.children_left[inner], rows[left])
                    visit(2 * node + 1, tree.children_right[inner], rows[~left])
        nodes[node] = (*question, answer, len(rows), code, float((mean[code] - low) / (high - low or 1)))

    visit(1, 0, np.arange(len(X)))
    columns = ["Yes", "No", "Answer", "Rows", "Code", "Strength"]
    table = pd.DataFrame.from_dict(nodes, orient="index", columns=columns).sort_index()
    sizes = {"leaves": int(tree.n_leaves), "depth": int(tree.max_depth)}
    return {"nodes": table, "rows": X.index.to_numpy(), "reached": reached, **sizes}


def _question(term: str, column: pd.Series | None, left: np.ndarray, cut: float) -> tuple[str, str]:
    """What holds for the rows that go left, and for the others: of the original column, wherever that tells it."""
    if column is not None:
        name, gaps = column.name, column.isna().to_numpy()
        if (gaps == left).all() or (gaps != left).all():
            return (f"{name} is missing", f"{name} is known")[:: 1 if gaps[left][0] else -1]  # type: ignore[return-value]
        if type_of(column) in ("category", "boolean"):
            labels = column.astype("string").fillna("missing")
            yes, no = sorted(labels[left].unique()), sorted(labels[~left].unique())
            if set(yes).isdisjoint(no):
                return f"{name} is {_either(yes)}", f"{name} is {_either(no)}"
        elif type_of(column) != "text" and column[left].max() < column[~left].min():
            below, above = column[left].max(), column[~left].min()
            at = str(below)[:10] if type_of(column) == "date" else _between(below, above)
            ends = [" or missing" if gaps[side].any() else "" for side in (left, ~left)]
            return f"{name} ≤ {at}{ends[0]}", f"{name} > {at}{ends[1]}"
    return f"{term} ≤ {number(cut)}", f"{term} > {number(cut)}"


def _either(labels: list[str]) -> str:
    return " or ".join(listing(labels, 4).rsplit(" and ", 1)) if len(labels) > 1 else labels[0]


def _between(below: float, above: float) -> str:
    middle = (below + above) / 2 if np.isfinite(above - below) else below
    texts = (number(middle, digits) for digits in range(3, 16))
    return next((text for text in texts if below <= float(text.replace(",", "")) < above), repr(float(below)))
