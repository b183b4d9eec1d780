"""Association rules as a table and a chart, and the step that adds what they suggest."""

from __future__ import annotations

from typing import Any, Self

from workbench.core import progress
from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.baskets.layout import Layout
from workbench.core.analyses.discover.baskets.mining import (
    Baskets,
    TooManyRules,
    find_rules,
    read_baskets,
    suggestion_column,
)
from workbench.core.analyses.discover.plane import mark_point
from workbench.core.analyses.discover.sharing import computed
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.scope import Scope
from workbench.core.spec import option
from workbench.core.store import Bundle
from workbench.core.words import count, number, shorten

SUPPORTS = (0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005)
ENOUGH_RULES = 50
BARS = 12
DOTS = 1500


class Thresholds(Layout):
    support: float | None = option(
        None, "Least support", "The share of baskets with all of a rule's items.", blank="Chosen for you", low=0, high=1
    )
    confidence: float = option(
        0.25, "Least confidence", "How often the rule holds where it applies.", low=0, high=1, editor="slider"
    )
    longest: int = option(6, "Most items in a rule", low=2, high=12, rare=True)
    one_right: bool = option(True, "One item on the right", rare=True)

    def reads(self) -> tuple[str, ...]:
        return {"long": (self.basket, self.item), "text": (self.column,)}.get(self.form, self.columns)

    def thresholds(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("support", "confidence", "longest", "one_right")}


class AddSuggestions(Thresholds, AddResult):
    """Add, for each basket, the item that the strongest rule suggests and that it lacks."""

    kind = "add_suggestions"
    label = "Add suggested items"

    def source(self) -> str:
        return f"association rules (support {number(self.support)}, confidence {number(self.confidence)})"

    def result(self, frame: pd.DataFrame) -> Result:
        if self.support is None:
            raise Refusal("Set the least support.")
        return suggestion_column, {"reading": self.reading(frame, list(self.columns)), **self.thresholds()}


class Rules(Analysis, Thresholds):
    """What goes together. A lift of 3 means that, given the left side, the right is three times as likely as usual."""

    kind = "association_rules"
    label = "Association rules"
    group = "Baskets"
    about_item: str = option("", "Only rules about", "Part of an item's name.", blank="Any item")
    side: str = option(
        "",
        "Where",
        offer={"left": "On the left", "right": "On the right"},
        blank="On either side",
        when=lambda values, _: bool(values["about_item"]),
    )
    lift: float = option(0.0, "Least lift", low=0, rare=True)

    def fill(self, scope: Scope) -> Self:
        return self.guessed(scope.schema)

    def caption(self) -> str:
        return f"{self.label} about {self.about_item}" if self.about_item else self.label

    def compute(self, subject: Subject) -> Finding:
        frame, names = subject.frame, self.item_columns(subject.workspace.schema(subject.table))
        reading = self.reading(frame, names)

        def baskets() -> Baskets:
            return subject.remember(("baskets", reading), lambda: read_baskets(frame, **reading))

        quick = len(frame) <= 20_000 and len(reading["columns"]) <= 50
        found = computed(subject, (self.kind, reading, self.thresholds()), lambda: self._mine(baskets()), quick)
        rules, items, support = self._filtered(found), found["items"], found["support"]
        basis = f"From {count(found['baskets'], 'basket')} and {count(len(items), 'item')}."
        basis += f" Support at least {number(support)}, confidence at least {number(self.confidence)}."
        if rules.empty:
            return self._nothing(found, basis)

        def lead(place: int) -> Lead:
            wanted = found["sides"][rules.index[place]].ravel()
            return Lead(
                rows=lambda: frame.index[np.append(baskets().having(wanted[wanted >= 0]), False)[baskets().of_row]]
            )

        left, right, _, sure, lift, _ = rules.iloc[0]
        summary = (
            f"{count(len(rules), 'rule')}. The strongest: of the baskets with {left}, {sure:.0%} also hold {right},"
        )
        summary += f" which is {number(lift, 3)} times as often as usual."
        adding = AddSuggestions.offer(self, frame, ["Suggested item"], support=support, columns=tuple(names))
        return Finding(
            summary, basis, (rules, lead), {"Rules": rules, "Items": items}, {"Rules": lead}, actions=[adding]
        )

    def _mine(self, baskets: Baskets) -> Bundle:
        progress.report("Finding rules")
        support, rules = self._search(baskets)
        sides = np.full((len(rules), 2, self.longest), -1, "int32")
        for side, (name, head) in enumerate({"left": "If", "right": "Then"}.items()):
            for place, itemset in enumerate(rules[name]):
                sides[place, side, : len(itemset)] = itemset
            rules.insert(side, head, [", ".join(baskets.items[n] for n in itemset) for itemset in rules.pop(name)])
        total, counts = baskets.holds.shape[0], np.diff(baskets.holds.indptr)
        items = pd.DataFrame({"Item": baskets.items, "Baskets": counts, "Support": counts / total})
        items = items.sort_values("Baskets", ascending=False, kind="stable")
        return {"rules": rules, "sides": sides, "items": items, "baskets": total, "support": support}

    def _search(self, baskets: Baskets) -> tuple[float, pd.DataFrame]:
        """Unless the support is set, lower it until there are enough rules, while a rule still rests on 5 baskets."""
        sound = [support for support in SUPPORTS if support * baskets.holds.shape[0] >= 5 or support >= 0.3]
        best = None
        for support in sound if self.support is None else [self.support]:
            try:
                best = support, find_rules(baskets, **{**self.thresholds(), "support": support})
            except TooManyRules as error:
                if best:
                    break
                changes = {"Choose the support for me": self.but(support=None), "Only pairs": self.but(longest=2)}
                offers = (Action(text=text, change=change) for text, change in changes.items() if change != self)
                raise Refusal(str(error), *offers) from None
            if (best[1]["Lift"] > 1.1).sum() >= ENOUGH_RULES:
                break
        assert best
        return best

    def _filtered(self, found: Bundle) -> pd.DataFrame:
        rules, names = found["rules"], found["items"]["Item"].str.casefold()
        keep = (rules["Lift"] >= self.lift).to_numpy(bool)
        if wanted := self.about_item.strip().casefold():
            matching = names == wanted if (names == wanted).any() else names.str.contains(wanted, regex=False)
            sides = found["sides"][:, {"left": [0], "right": [1]}.get(self.side, [0, 1])]
            keep = keep & np.isin(sides, names.index[matching]).any(axis=(1, 2))
        return rules[keep]

    def _nothing(self, found: Bundle, basis: str) -> Finding:
        lower = float(f"{found['support'] / 2:.2g}")
        changes = {f"Try support {number(lower)}": self.but(support=lower)} if lower * found["baskets"] >= 1 else {}
        if len(found["rules"]):
            summary = f"None of the {count(len(found['rules']), 'rule')} passes the filter. The items are listed above."
            changes["Show all rules"] = self.but(about_item="", lift=0.0)
        else:
            summary = "There is no rule at this support and confidence. Lower either one. The items are listed above."
        actions = [Action(text=text, change=change) for text, change in changes.items()]
        return Finding(summary, basis, None, {"Items": found["items"]}, actions=actions)

    def draw(self, chart: tuple[pd.DataFrame, Any], canvas: Canvas) -> None:
        rules, lead = chart
        ranking, spread = canvas.figure.subplots(1, 2, width_ratios=(7, 4))
        drawn, top = rules.head(DOTS), rules.head(BARS)
        ranking.barh(np.arange(len(top)) + 0.2, top["Lift"], 0.36)
        ranking.set(xlabel="Lift", yticks=[], ylim=(max(len(top), 6) - 0.4, -0.6), title="The strongest rules")
        dots = spread.scatter(
            drawn["Support"][::-1], drawn["Confidence"][::-1], 22, drawn["Lift"][::-1], cmap="viridis"
        )
        title = "Every rule" if len(rules) <= DOTS else f"The strongest {DOTS:,}"
        spread.set(xlabel="Support", ylabel="Confidence", title=title)
        spread.locator_params(axis="x", nbins=4)
        canvas.figure.colorbar(dots, ax=spread, label="Lift", aspect=35).ax.set_navigate(False)
        for place, (left, right, support, sure, lift, _) in reversed(list(enumerate(drawn.itertuples(index=False)))):
            tip = f"{left} → {right}: support {number(support, 2)}, confidence {sure:.0%}, lift {number(lift, 3)}"
            mark_point(canvas, spread, (support, sure), tip, lead(place))
            if place < BARS:
                then = f" → {shorten(right, 20)}"
                words = f" {shorten(left, max(12, int(canvas.size[0] / 9.6) - len(then)))}{then}"
                ranking.text(0, place - 0.2, words, va="center", fontsize=8, clip_on=True)
                canvas.mark(ranking, ranking.get_xlim(), (place - 0.5, place + 0.5), tip, lead(place))
