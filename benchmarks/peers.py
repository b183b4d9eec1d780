"""Install Orange, ydata-profiling and PyCaret, each apart, and time them in turn with Workbench, process to process."""

import argparse
import json
import os
import statistics
import subprocess
import venv
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measure import WORK, WORKBENCH, Timing, timed
from benchmarks.tables import generated

PACKAGES = {
    "orange": ["Orange3==3.40.0", "PyQt5==5.15.11", "PyQt5-sip==12.17.0", "PyQtWebEngine"],  # It crashes on later ones.
    "ydata": ["fg-data-profiling"],
    "pycaret": ["pycaret==3.3.2", "six", "setuptools<80"],
}
# Both programs end, without tidying up, as soon as their main window has been painted.
UNTIL_PAINTED = """
import os
from {qt}.QtCore import QEvent, QObject
from {qt}.QtWidgets import QMainWindow

class Watch(QObject):
    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            os._exit(0)
        return False

def show(window, show=QMainWindow.show):
    window.installEventFilter(Watch(window))
    show(window)

QMainWindow.show = show
{start}
"""
ORANGE_SETTINGS = """
[startup]
check-updates=false
show-splash-screen=false
show-welcome-screen=false
[notifications]
check-notifications=false
[reporting]
send-statistics=false
"""
ORANGE_START = """
import sys
from Orange.canvas.__main__ import main
sys.argv = ["orange", "--no-splash", "--no-welcome"]
main(sys.argv)
"""
ORANGE_READ = "import sys, Orange.data; Orange.data.Table(sys.argv[1])"
YDATA = """
import sys, pandas
from data_profiling import ProfileReport
ProfileReport(pandas.read_csv(sys.argv[1]), progress_bar=False).to_file("report.html")
"""
PYCARET = """
import importlib, sys, pandas
file, target, task = sys.argv[1:]
peer = importlib.import_module("pycaret." + task)
peer.setup(pandas.read_csv(file), target=target, train_size=0.8, fold=5, fold_shuffle=True, session_id=0,
           verbose=False, html=False, system_log=False)
peer.compare_models(verbose=False)
"""
Race = tuple[str, Callable[[], Timing], Callable[[], Timing]]


def python_of(peer: str) -> Path:
    home = WORK / peer
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "installed").exists():
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES[peer]], check=True)
        (home / "installed").touch()
    return python


def window(_: argparse.Namespace) -> Iterator[Race]:
    settings = WORK / "orange-home" / "biolab.si" / "Orange.ini"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(ORANGE_SETTINGS, "utf-8")
    home = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(WORK / "orange-home"))
    theirs = partial(timed, python_of("orange"), "-c", UNTIL_PAINTED.format(qt="PyQt5", start=ORANGE_START), **home)
    start = "from workbench.cli import main; main([])"
    theirs()  # Orange's first start finds its widgets, and later ones do not.
    yield "First window", partial(timed, WORKBENCH[0], "-c", UNTIL_PAINTED.format(qt="PySide6", start=start)), theirs


def read(options: argparse.Namespace) -> Iterator[Race]:
    ours = partial(timed, *WORKBENCH, "convert", options.large, "out.parquet")
    yield "Read", ours, partial(timed, python_of("orange"), "-c", ORANGE_READ, options.large)


def profile(options: argparse.Namespace) -> Iterator[Race]:
    theirs = partial(timed, python_of("ydata"), "-c", YDATA, options.large, YDATA_PROFILING_NO_ANALYTICS="1")
    yield "Profile", partial(timed, *WORKBENCH, "profile", options.large, "--json"), theirs


def compare(options: argparse.Namespace) -> Iterator[Race]:
    if options.tables:
        cases = []
        for about in json.loads((options.tables / "manifest.json").read_text("utf-8")):
            table = pd.read_csv(options.tables / about["file"], **about["read_options"])
            table = table.drop(columns=about["id_columns"] + about["leak_columns"]).dropna(subset=about["target"])
            table.to_csv(WORK / about["file"], index=False)
            cases.append((WORK / about["file"], about["target"], about["task"]))
    else:
        cases = [(generated(rows), "y", "classification") for rows in (1000, 10_000)]
    for file, target, task in cases:
        ours = partial(timed, *WORKBENCH, "compare", file, "--target", target, "--task", task, "--json")
        # Left alone, PyCaret's threads and processes fight, and it takes several times as long.
        theirs = partial(timed, python_of("pycaret"), "-c", PYCARET, file, target, task, OMP_THREAD_LIMIT="1")
        yield f"Compare {file.stem}", ours, theirs


RACES = {"window": window, "read": read, "profile": profile, "compare": compare}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", nargs="*", help=f"any of {', '.join(RACES)}; by default all")
    parser.add_argument("--large", type=Path, help="the file to read and profile; by default a generated million rows")
    parser.add_argument("--tables", type=Path, help="a folder of tables to compare, with their manifest.json")
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    options.large = (options.large or generated(1_000_000)).resolve()
    print("| Whole process | Workbench | Peer | Times as fast |\n|---|---|---|---|")
    for race in options.races or RACES:
        ratios = []
        for name, *runners in RACES[race](options):
            sides = list(zip(*([run() for run in runners] for _ in range(options.repeat)), strict=True))
            ours, theirs = (statistics.median(timing.seconds for timing in side) for side in sides)
            peaks = [max(timing.gigabytes for timing in side) for side in sides]
            ratios.append(theirs / ours)
            figures = f"{ours:.2f} s, {peaks[0]:.2f} GB | {theirs:.1f} s, {peaks[1]:.2f} GB | {ratios[-1]:.1f}"
            print(f"| {name} | {figures} |", flush=True)
        if len(ratios) > 1:
            print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main()
