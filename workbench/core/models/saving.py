"""Fitted models on disk, with no pickle: only the types that are listed here can be loaded."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.lazy import np
from workbench.core.steps.feature.trusted import STEP_TYPES

FOREIGN = "The stored model holds something that Workbench never saves, so it was not loaded. Compare models again."
OWN = {
    "models.learner": "Learner Preparation Average Stack",
    "models.wrappers": "BestPenalty Boosted Calibrated Neutral Repeated",
    "models.wide": "WideDiscriminant",
    "models.automatic": "Automatic Numbers Categories Words",
}
TRUSTED = [
    *(f"workbench.core.{module}.{name}" for module, names in OWN.items() for name in names.split()),
    *STEP_TYPES,
    "collections.OrderedDict",
    "lightgbm.basic.Booster",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.model_selection._split.KFold",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.tree._tree.Tree",
]


def save_model(model: Any, path: Path) -> None:
    import skops.io

    with replacing(path, durable=False) as draft:
        skops.io.dump(model, draft)


def load_model(path: Path) -> Any:
    import skops.io
    from skops.io.exceptions import UntrustedTypesFoundException

    try:
        model = skops.io.load(path, trusted=TRUSTED)
    except UntrustedTypesFoundException:
        raise Refusal(FOREIGN) from None
    if not all(map(_harmless, _parts(model, set()))):
        raise Refusal(FOREIGN)
    return model


def _parts(value: Any, seen: set[int]) -> Iterator[Any]:
    if id(value) in seen or isinstance(value, str | int | float | type):
        return
    seen.add(id(value))
    yield value
    if isinstance(value, np.ndarray):
        inner: Any = value.ravel().tolist() if value.dtype == object else ()
    else:
        inner = value if isinstance(value, list | tuple | set) else getattr(value, "__dict__", {}).values()
    for part in value.values() if isinstance(value, dict) else inner:
        yield from _parts(part, seen)


def _harmless(part: Any) -> bool:
    """Even a trusted type can be set up to open files, or to follow a tree's branches out of its own memory."""
    settings = getattr(part, "__dict__", {})
    if settings.get("input", "content") != "content" or settings.get("memory") is not None:
        return False
    if type(part).__name__ == "Tree":
        splits = part.children_left != -1
        return _sound(splits, part.children_left, part.children_right, part.feature, part.n_features)
    for trees in settings.get("_predictors", ()):
        for nodes in (tree.nodes for tree in trees):
            columns = nodes["feature_idx"], part.n_features_in_
            if nodes["is_categorical"].any() or not _sound(
                nodes["is_leaf"] == 0, nodes["left"], nodes["right"], *columns
            ):
                return False
    return True


def _sound(splits: np.ndarray, left: np.ndarray, right: np.ndarray, column: np.ndarray, columns: int) -> bool:
    onward = (np.minimum(left, right) > np.arange(len(splits))) & (np.maximum(left, right) < len(splits))
    return len(splits) > 0 and bool((onward & (column >= 0) & (column < columns))[splits].all())
