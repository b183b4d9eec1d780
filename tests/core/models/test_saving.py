import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeRegressor

from workbench.core.errors import Refusal
from workbench.core.models.learner import Average
from workbench.core.models.saving import load_model, save_model


class Stranger:
    pass


def broken_tree():
    tree = DecisionTreeRegressor().fit([[0], [1]], [0, 1])
    tree.tree_.children_right[0] = 99
    return tree


@pytest.mark.parametrize(
    "part", [Stranger(), TfidfVectorizer(input="filename"), Pipeline([], memory="elsewhere"), broken_tree()]
)
def test_what_the_product_never_saves_is_not_loaded(part, tmp_path):
    save_model(Average([part], [1.0]), tmp_path / "model.skops")
    with pytest.raises(Refusal, match="never saves"):
        load_model(tmp_path / "model.skops")
