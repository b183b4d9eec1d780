"""What a process loads while it is idle, so that the analyst does not wait for it later."""

from pkgutil import resolve_name

# Modules to import and functions to call, in the order of need. A job waits for one entry at most.
FIRST = ("pyarrow.csv", "pyarrow.compute", "pandas", "workbench.core.catalogues", "workbench.jobs.tasks")
DRAWING = (
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
    "workbench.core.figures.ticks",
    "workbench.core.figures.style:font_families",
)
WARM_UP = {
    "view": (
        *FIRST,
        "charset_normalizer",
        "workbench.core.intake.reader",
        "workbench.core.intake.replay",
        "workbench.core.versions:versions",
        "workbench.jobs.views",
        *DRAWING,
        "scipy.special",
        "scipy.stats",
        "sklearn.metrics",
        "sklearn.cluster",
    ),
    "work": (
        *FIRST,
        "scipy.special",
        "scipy.stats",
        "sklearn.linear_model",
        "sklearn.ensemble",
        "sklearn.neural_network",
        "lightgbm",
        "workbench.core.versions:versions",
        "workbench.core.evaluation.fitting.bench",
        "workbench.core.models.wrappers",
        "workbench.core.models.automatic",
        "sklearn.cluster",
        *DRAWING,
        "workbench.export.report.preview",
        "matplotlib.backends.backend_pdf",
        "matplotlib.backends.backend_svg",
        "fontTools.subset",
        "jinja2",
        "skops.io",
    ),
}


def load(name: str) -> None:
    """Import `module`, or call `module:function`."""
    if callable(loaded := resolve_name(name)):
        loaded()
