"""What to tune, over which values, and how."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run, Standing
from workbench.core.models.base import Model, Setting, Span
from workbench.core.scope import Scope
from workbench.core.spec import Hint, Spec, Values, option

METHODS = {"optuna": "Optuna: learns from each trial", "random": "Random", "grid": "Grid: every combination"}
NOT_TUNED = ("sample", "shared_features", "automatic")


@dataclass(frozen=True)
class Knob:
    """A setting that can be tuned: a model's own, or with `step`, one of its feature steps'."""

    field: str
    step: int | None
    label: str
    hint: Hint
    ready: Span | tuple[Any, ...]
    whole: bool = False

    def words(self, value: Any) -> str:
        if isinstance(self.hint.offer, Mapping):
            return self.hint.offer.get(value, str(value))
        return ("Yes" if value else "No") if isinstance(value, bool) else f"{value:.4g}"


def knobs(model: Model, setting: Setting) -> dict[str, Knob]:
    found = {knob.field: knob for knob in _knobs_of(model, None, model.ranges_for(setting.task))}
    for place, step in enumerate(model.steps(setting)):
        found |= {f"{place}.{knob.field}": knob for knob in _knobs_of(step, place, {})}
    return found


def _knobs_of(spec: Spec, step: int | None, ranges: Mapping[str, Any]) -> Iterator[Knob]:
    for name, hint in spec.hints().items():
        if name in NOT_TUNED or callable(hint.when) or not hint.shown(dict(spec), None):
            continue
        annotation, now = type(spec).model_fields[name].annotation, getattr(spec, name)
        types, label = (annotation, *get_args(annotation)), f"{spec.label}: {hint.label.lower()}"
        label = hint.label if step is None else label
        if isinstance(now, tuple):
            continue
        if isinstance(hint.offer, Mapping) or bool in types:
            every = tuple(hint.offer) if isinstance(hint.offer, Mapping) else (False, True)
            yield Knob(name, step, label, hint, ranges.get(name, every))
        elif int in types or float in types:
            middle = now or (20 if int in types else 0.5)
            low, high = max(hint.low or 0, middle / 4), min(hint.high or middle * 4, middle * 4)
            around = Span(max(round(low), 1), round(high)) if int in types else Span(low, high, log=True)
            yield Knob(name, step, label, hint, ranges.get(name, around), whole=int in types)


def configured(model: Model, setting: Setting, values: Mapping[str, Any]) -> Model:
    """The model with these values, by knob. To change a step of the table's, it takes a copy of them all."""
    own, steps, known = {}, model.steps(setting), knobs(model, setting)
    for path, value in values.items():
        if (place := known[path].step) is None:
            own[path] = value
        else:
            steps[place] = steps[place].but(**{known[path].field: value})
    stepped = {"features": tuple(steps), "shared_features": False} if len(own) < len(values) else {}
    return model.but(**own, **stepped)


def _knobs_in(values: Values, scope: Scope) -> dict[str, Knob]:
    run, name = scope.run, {**scope.outer, **values}.get("model")
    if run is None or all(standing.name != name for standing in run.board):
        return {}
    return knobs(run.standing(name).model, run.plan.setting)


def _choices(values: Values, scope: Scope) -> dict[str, str]:
    knob = _knobs_in(values, scope).get(values["setting"])
    return {str(value): knob.words(value) for value in knob.ready} if knob and not isinstance(knob.ready, Span) else {}


def _is_number(values: Values, scope: Scope) -> bool:
    return bool(values["setting"]) and not _choices(values, scope)


def _is_span(values: Values, scope: Scope) -> bool:
    return _is_number(values, scope) and not values["values"]


class Range(Spec):
    kind = "search_range"
    label = "Range"
    setting: str = option("", "Setting", offer=lambda v, s: {path: k.label for path, k in _knobs_in(v, s).items()})
    choices: tuple[str, ...] = option((), "Try", offer=_choices, when=lambda v, s: bool(_choices(v, s)), blank="All")
    low: float = option(0.0, "From", when=_is_span)
    high: float = option(1.0, "To", when=_is_span)
    values: tuple[float, ...] = option((), "Or just these", "Numbers with commas between.", when=_is_number, rare=True)
    log: bool = option(False, "In multiples", "Try 1, 10, 100 rather than 1, 50, 100.", when=_is_span, rare=True)
    ready_for: str = ""  # The setting that the numbers were filled in for.

    @classmethod
    def ready(cls, path: str, knob: Knob) -> Self:
        return cls(setting=path, ready_for=path, **(knob.ready._asdict() if isinstance(knob.ready, Span) else {}))

    def space(self, knob: Knob) -> Span | tuple[Any, ...]:
        if not isinstance(knob.ready, Span):
            return tuple(value for value in knob.ready if str(value) in self.choices) or knob.ready
        ends, least, most = self.values or (self.low, self.high), knob.hint.low, knob.hint.high
        if not self.values and self.low > self.high:
            raise Refusal(f"The range of “{knob.label}” ends before it starts. Swap its ends.")
        if least is not None and min(ends) < least:
            raise Refusal(f"“{knob.label}” cannot be below {least:g}. Change its range.")
        if most is not None and max(ends) > most:
            raise Refusal(f"“{knob.label}” cannot be above {most:g}. Change its range.")
        listed = tuple(dict.fromkeys(round(value) if knob.whole else value for value in sorted(self.values)))
        return listed or Span(self.low, self.high, self.log and self.low > 0)


def has_settings(run: Run, standing: Standing) -> bool:
    return standing.model.kind not in ("baseline", "blend") and bool(knobs(standing.model, run.plan.setting))


def tunable(_values: Values, scope: Scope) -> dict[str, str]:
    return {row.name: row.name for row in scope.run.scored if has_settings(scope.run, row)} if scope.run else {}


class Search(Spec):
    """Try other settings for one model, on the same folds."""

    kind = "search"
    label = "Tune"
    model: str = option("", "Model", offer=tunable)
    method: Literal["optuna", "random", "grid"] = option("optuna", "Search", offer=METHODS)
    trials: int = option(30, "Trials", when={"method": ("optuna", "random")}, low=1, high=2000)
    points: int = option(3, "Values for each range", when={"method": "grid"}, low=2, high=50)
    ranges: tuple[Range, ...] = option((), "Ranges")
    ready_for: str = ""  # The model that the ranges were filled in for.

    def fill(self, scope: Scope) -> Self:
        """With a model that can be tuned, and ready ranges wherever the model or a setting was just chosen."""
        offered, run = tunable({}, scope), scope.run
        if not run or not offered:
            return type(self)()
        name = next(name for name in (self.model, run.chosen, *offered) if name in offered)
        model = run.standing(name).model
        known, ranges = knobs(model, run.plan.setting), []
        wanted = [Range(setting=path) for path in model.ranges_for(run.plan.task)]
        for old in self.ranges if name == self.ready_for else wanted:
            free = (path for path in known if all(path != other.setting for other in self.ranges))
            if (path := old.setting or next(free, "")) in known:
                ranges.append(old if path == old.ready_for else Range.ready(path, known[path]))
        return self.but(model=name, ready_for=name, ranges=tuple(ranges))
