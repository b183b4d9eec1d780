"""Tables to practise on. The welcome page lists them before anything else is loaded, so this imports little."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.files import replacing
from workbench.core.lazy import np, pd

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

CUSTOMERS = "Customers"
REAL = {
    "Iris": "150 flowers of three species",
    "Wine": "178 wines from three cultivars",
    "Breast cancer": "569 tumours, benign or not",
    "Diabetes": "442 patients, a year on",
    "Digits": "1,797 handwritten digits",
}
GENERATED = {
    "Blobs": "Round clusters to find",
    "Moons": "Two interlocking crescents",
    "Classification": "Signal among noise columns",
    "Wave": "A curve for regression",
}
TARGETS = {"Iris": "species", "Wine": "cultivar", "Breast cancer": "diagnosis", "Diabetes": "progression"}


def write_sample(_: Workspace, name: str, folder: Path) -> Path:
    """A sample is a real file, so that scripts can read it. One that is there stays: a project may rest on it."""
    path = folder / f"{name}.csv"
    if not path.exists():
        from workbench.core.intake.untidy import untidy_customers

        text = untidy_customers() if name == CUSTOMERS else _frame(name).to_csv(index=False, lineterminator="\n")
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(text.encode())
    return path


def _frame(name: str) -> pd.DataFrame:
    from sklearn import datasets

    if name in REAL:
        unscaled = {"scaled": False} if name == "Diabetes" else {}
        data = getattr(datasets, f"load_{name.lower().replace(' ', '_')}")(as_frame=True, **unscaled)
        target = data.target if name == "Diabetes" else data.target_names[data.target]
        return data.data.assign(**{TARGETS.get(name, "digit"): target})
    if name == "Wave":
        rng = np.random.default_rng(0)
        x = rng.uniform(-3, 3, 300)
        return pd.DataFrame({"x": x, "y": (np.sin(4 * x) + x) / 2 + rng.normal(0, 0.3, len(x))}).round(4)
    makers: dict[str, Any] = {
        "Blobs": lambda: datasets.make_blobs(500, centers=4, cluster_std=0.9, random_state=10),
        "Moons": lambda: datasets.make_moons(500, noise=0.12, random_state=0),
        "Classification": lambda: datasets.make_classification(1000, 10, n_informative=4, random_state=0),
    }
    points, classes = makers[name]()
    frame = pd.DataFrame(points.round(4), columns=[f"x{place + 1}" for place in range(points.shape[1])])
    return frame.assign(group=np.array(list("ABCD"))[classes])
