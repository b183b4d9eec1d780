"""The versions that results rest on."""

import platform
from functools import cache
from importlib.metadata import version

from workbench import __version__

LIBRARIES = ("pandas", "numpy", "scipy", "pyarrow", "scikit-learn", "lightgbm", "statsmodels")


@cache
def versions() -> dict[str, str]:
    return {
        "Workbench": __version__,
        "Python": platform.python_version(),
        **{name: version(name) for name in LIBRARIES},
    }
