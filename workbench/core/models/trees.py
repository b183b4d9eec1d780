"""One tree, and forests of them."""

from typing import ClassVar

from workbench.core.calls import Call, call
from workbench.core.models.base import Model, Setting
from workbench.core.spec import option


class DecisionTree(Model):
    """A short chain of yes-or-no questions, which can be drawn and read."""

    kind = "tree"
    label = "Decision tree"
    family = "trees"
    max_depth: int = option(6, "Depth", "The most questions on the way to an answer.", low=1, high=100)

    def estimator(self, setting: Setting) -> Call:
        name = setting.pick("DecisionTreeClassifier", "DecisionTreeRegressor")
        return call(f"sklearn.tree:{name}", max_depth=self.max_depth, random_state=setting.seed)


class RandomForest(Model):
    """The average of many trees, each grown on a random draw of rows and columns."""

    kind = "random_forest"
    label = "Random forest"
    family = "trees"
    stem: ClassVar[str] = "RandomForest"
    n_estimators: int = option(50, "Trees", "More are steadier, and slower.", low=1, high=5000)

    def estimator(self, setting: Setting) -> Call:
        name = self.stem + setting.pick("Classifier", "Regressor")
        return call(f"sklearn.ensemble:{name}", n_estimators=self.n_estimators, random_state=setting.seed)


class ExtraTrees(RandomForest):
    """A forest whose trees ask their questions at random points, which smooths its answers."""

    kind = "extra_trees"
    label = "Extra trees"
    stem = "ExtraTrees"
