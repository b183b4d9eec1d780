"""Workbench: explore a table, compare models and report on them, by pointing and clicking."""

import os

__version__ = "0.1.0"

# Libraries read these as they load, so they are set before any of them can.
os.environ["YDATA_PROFILING_NO_ANALYTICS"] = "1"
os.environ["PANDAS_COPY_ON_WRITE"] = "1"
os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64MiB")  # Arrow would claim a gigabyte of any cap on memory.
os.environ["MPLBACKEND"] = "agg"
