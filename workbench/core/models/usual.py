"""The models that Compare runs when none are chosen, in the order in which they are run."""

from workbench.core.models.base import Model
from workbench.core.models.boosting import LightGBM
from workbench.core.models.linear import Discriminant, ElasticNet, Lasso, Linear, Ridge
from workbench.core.models.margins import KernelSVM
from workbench.core.models.network import Network
from workbench.core.models.simple import Baseline, NaiveBayes, Neighbours
from workbench.core.models.trees import DecisionTree, ExtraTrees, RandomForest
from workbench.core.steps.base import Task

# Each answer of these models is a pass over their training rows, which a larger table cannot afford.
MOST_ROWS_FOR_KERNEL, MOST_ROWS_FOR_NEIGHBOURS = {"classification": 3000, "regression": 8000}, 20_000


def usual_models(task: Task, rows: int, skewed: bool = False) -> tuple[Model, ...]:
    """Unlike models, because a blend gains most from those that err in different places."""
    models: list[Model] = [Baseline(), DecisionTree(), Linear()]
    if task == "classification":
        models += [Ridge(alpha=10, tame=True), Discriminant(), NaiveBayes()]
    else:
        models += [Ridge(tame=True, log_target=skewed), Lasso(), ElasticNet()]
    models += [
        LightGBM(),
        LightGBM(name="LightGBM, logarithmic", subsample=0.8, log_target=True)
        if skewed
        else LightGBM(
            name="LightGBM, shallow", num_leaves=5 if rows < 20_000 else 10, learning_rate=0.15, subsample=0.8
        ),
        RandomForest(),
        ExtraTrees(),
        Network(),
    ]
    if rows <= MOST_ROWS_FOR_KERNEL[task]:
        models.append(KernelSVM(C=2, log_target=skewed))
    if rows <= MOST_ROWS_FOR_NEIGHBOURS:
        models.append(Neighbours(n_neighbors=min(15, max(1, round(rows**0.5 / 2))), weights="distance"))
    return tuple(models)
