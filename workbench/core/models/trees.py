"""One tree, and forests of them."""

from typing import Any, ClassVar

from workbench.core.calls import Call, call
from workbench.core.models.base import Model, Setting, Span
from workbench.core.spec import option

LEAF_HELP = "Higher values smooth the answers."


class DecisionTree(Model):
    """A short chain of yes-or-no questions, which can be drawn and read."""

    kind = "tree"
    label = "Decision tree"
    group = "Trees"
    family = "trees"
    cells = 3e5
    ranges = {"max_depth": Span(2, 16), "min_samples_leaf": Span(1, 100, log=True)}
    max_depth: int | None = option(
        6, "Depth", "The most questions on the way to an answer.", blank="No limit", low=1, high=100
    )
    min_samples_leaf: int | None = option(None, "Fewest rows in a leaf", LEAF_HELP, blank="Automatic", low=1)

    def estimator(self, setting: Setting) -> Call:
        return call(
            "sklearn.tree:" + setting.pick("DecisionTreeClassifier", "DecisionTreeRegressor"),
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf or min(max(setting.rows // 100, 1), 20),
            random_state=setting.seed,
        )


class RandomForest(Model):
    """The average of many trees, each grown on a random draw of rows and columns."""

    kind = "random_forest"
    label = "Random forest"
    group = "Trees"
    family = "trees"
    cells = 1e6
    ranges = {"min_samples_leaf": Span(1, 30, log=True), "max_features": Span(0.1, 1)}
    stem: ClassVar[str] = "RandomForest"
    tree_rows: ClassVar[int] = 3000  # What one tree draws, at the usual effort.
    n_estimators: int | None = option(
        None, "Trees", "More are steadier, and slower.", blank="Automatic", low=1, high=5000
    )
    min_samples_leaf: int | None = option(None, "Fewest rows in a leaf", LEAF_HELP, blank="Automatic", low=1)
    max_features: float | None = option(
        None, "Share of columns", "How many each question chooses from.", blank="Automatic", low=0.001, high=1
    )
    max_depth: int | None = option(None, "Depth", blank="No limit", low=1, high=100, rare=True)

    def leaf(self, setting: Setting) -> int:
        return 1 if setting.rows < 400 else 4

    def share(self, setting: Setting) -> float:
        return max(setting.columns**-0.5, 0 if setting.classes else min(0.5, 12 / setting.columns))

    def estimator(self, setting: Setting) -> Call:
        rows, drawn = self.training_rows(setting), self.tree_rows * setting.effort**0.5
        draw: dict[str, Any] = {}
        if self.sample and drawn * 1.25 < rows:
            draw = {"bootstrap": True, "max_samples": round(drawn / rows, 6)}
        return call(
            f"sklearn.ensemble:{self.stem}{setting.pick('Classifier', 'Regressor')}",
            n_estimators=self.n_estimators or max(10, round(30 * setting.effort)),
            min_samples_leaf=self.min_samples_leaf or self.leaf(setting),
            max_features=self.max_features or (1.0 if setting.columns < 4 else round(self.share(setting), 4)),
            max_depth=self.max_depth,
            random_state=setting.seed,
            **draw,
        )


class ExtraTrees(RandomForest):
    """A forest whose trees ask their questions at random points, which smooths its answers."""

    kind = "extra_trees"
    label = "Extra trees"
    stem = "ExtraTrees"
    tree_rows = 4000

    def leaf(self, setting: Setting) -> int:
        return 1 if setting.rows < (400 if setting.classes == 2 else 8000) else 3

    def share(self, setting: Setting) -> float:
        return max(setting.columns**-0.5, min(0.5, 12 / setting.columns))
