"""Fitted models on disk, with no pickle: only the types that are listed here can be loaded."""

from pathlib import Path
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.steps.feature.trusted import STEP_TYPES

OWN = {
    "models.learner": "Learner Preparation Average",
    "models.automatic": "Automatic Numbers Categories Words",
}
TRUSTED = [
    *(f"workbench.core.{module}.{name}" for module, names in OWN.items() for name in names.split()),
    *STEP_TYPES,
    "collections.OrderedDict",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMClassifier",
    "lightgbm.sklearn.LGBMRegressor",
    "numpy.dtype",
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
        return skops.io.load(path, trusted=TRUSTED)
    except UntrustedTypesFoundException as error:
        raise Refusal(
            f"The stored model holds something that Workbench never saves, and was not loaded. {error}"
        ) from None
