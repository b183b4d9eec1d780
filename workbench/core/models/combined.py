"""Models made of other models."""

from __future__ import annotations

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.models.base import LEARNER, Model, Setting
from workbench.core.models.boosting import LightGBM
from workbench.core.models.linear import Linear
from workbench.core.models.single import SINGLE_MODELS
from workbench.core.models.trees import RandomForest
from workbench.core.scope import kinds
from workbench.core.spec import option
from workbench.core.words import listing


def _largest_sample(members: tuple[Model, ...], setting: Setting) -> int | None:
    return max(filter(None, (member.most_rows(setting) for member in members)), default=None)


class Voting(Model):
    """The plain average of the answers of the models that you choose."""

    kind = "voting"
    label = "Voting"
    group = "Combined"
    members: tuple[Model, ...] = option(
        lambda: (Linear(), RandomForest(), LightGBM()), "Models", offer=kinds(*SINGLE_MODELS)
    )

    def most_rows(self, setting: Setting) -> int | None:
        return _largest_sample(self.members, setting) if self.sample else None

    def recipes(self, setting: Setting, fold: int | None) -> list[Call]:
        if not self.members:
            raise Refusal(f"{self.title(setting.task)} has no models. Add some in its settings.")
        if unfit := [member.label for member in self.members if setting.task not in member.tasks]:
            raise Refusal(f"{unfit[0]} cannot predict a number. Remove it from {self.title(setting.task)}.")
        automatic = setting.automatic if self.automatic is None else self.automatic
        inner = setting.but(features=tuple(self.steps(setting)), automatic=automatic)
        return [member.but(sample=member.sample and self.sample).recipe(inner, fold) for member in self.members]

    def recipe(self, setting: Setting, fold: int | None = None) -> Call:
        members = self.recipes(setting, fold)
        return call(f"{LEARNER}:Average", members, [1 / len(members)] * len(members), classes=setting.classes)


class Stacking(Voting):
    """A linear model that learns how far to trust each of the models that you choose."""

    kind = "stacking"
    label = "Stacking"

    def recipe(self, setting: Setting, fold: int | None = None) -> Call:
        logistic = call("sklearn.linear_model:LogisticRegression", C=10.0, max_iter=300)
        judge = setting.pick(logistic, call("sklearn.linear_model:Ridge", positive=True))
        return call(f"{LEARNER}:Stack", self.recipes(setting, fold), judge, setting.classes, setting.seed)


class Blend(Model):
    """A weighted average of the best models. On each fold it is scored with weights chosen on the other folds."""

    kind = "blend"
    label = "Blend"
    members: tuple[Model, ...] = ()
    weights: tuple[float, ...] = ()
    fold_weights: tuple[tuple[float, ...], ...] = ()
    reach: tuple[float, ...] = ()  # For a number: how far each member ever was from the heaviest, on validation rows.

    def most_rows(self, setting: Setting) -> int | None:
        return _largest_sample(self.members, setting)

    def shares(self) -> str:
        parts = sorted(zip(self.weights, (member.name for member in self.members), strict=True), reverse=True)
        return listing((f"{weight:.0%} {name}" for weight, name in parts if weight), 9)

    def recipe(self, setting: Setting, fold: int | None = None) -> Call:
        weights = self.weights if fold is None else self.fold_weights[fold]
        used = [member.recipe(setting, fold) for member, weight in zip(self.members, weights, strict=True) if weight]
        # The weights vouch for no wider disagreement, such as a straight line makes on a freak row.
        reach = [far for far, weight in zip(self.reach, weights, strict=False) if weight and fold is None]
        options = {"classes": setting.classes, **({"reach": reach} if reach else {})}
        return call(f"{LEARNER}:Average", used, [weight for weight in weights if weight], **options)
