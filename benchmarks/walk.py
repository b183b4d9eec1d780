"""Time every step, chart, model, analysis and export in the real window, and the commands, on one generated table."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import WORKBENCH, timed
from benchmarks.sitting import HEADING, Lap, Sitting, sit

Action = tuple[str, Callable[[], object]]
PARTS = ("views", "steps", "models", "evaluate", "exports", "hand", "commands")


def views(sitting: Sitting, *pages: str) -> Iterator[Action]:
    from workbench.core.catalogues import ANALYSES

    session = sitting.session
    for page in pages:
        for kind in (kind for kind in ANALYSES[page] if kind.suits(session.scope())):
            yield f"{page}: {kind.label}", lambda kind=kind: session.show(kind().fill(session.scope()))
            if (go := sitting.window.page(page).pane.go).isVisible():
                yield f"{page}: {kind.label}, after its button", go.click
            elif not (pane := sitting.window.page(page).pane).shown:
                print(f"| | | | | {pane.message.text()[:90]} |")


def steps(sitting: Sitting) -> Iterator[Action]:
    from benchmarks.examples import table_steps
    from workbench.core.catalogues import FEATURE_STEPS

    session = sitting.session
    features = [kind.suggest(session.scope()) for kind in FEATURE_STEPS]
    for step in (*(step for step, _ in table_steps(session.project.table)), *features):
        yield f"Preview: {step.label}", partial(session.draft, step)
        yield f"Apply: {step.label}", partial(session.apply, step)
        yield "", session.undo


def hand(sitting: Sitting) -> Iterator[Action]:
    """What must follow the hand, and a long sitting."""
    from workbench.core.analyses.evaluate.threshold import Threshold
    from workbench.core.analyses.explore.scatter import Scatter
    from workbench.core.steps.table import Formula

    session = sitting.session
    yield "", lambda: session.show(Scatter().fill(session.scope()))
    figure = sitting.window.page("Explore").pane.figure
    for reach in (20, 10, 5):
        figure.zooms = {0: (0, (100 - reach, 100 + reach), (100 - reach, 100 + reach))}
        yield "Zoom into a scatter", figure.moved.emit
    yield "", lambda: session.show(Threshold().fill(session.scope()))
    for at in (0.3, 0.4, 0.6):
        yield "Move the threshold", partial(sitting.window.page("Evaluate").pane.figure.dragged.emit, "threshold", at)
    session.compare(session.project.experiment.but(seed=1))
    sitting.pause(1.5)
    yield "Cancel a comparison", sitting.window.job_bar.cancel.click
    for turn in range(200):
        add = partial(session.apply, Formula(name=f"f{turn}", formula=f"[size 0] + {turn}"))
        yield "", (add, partial(session.go, "Explore"), partial(session.go, "Data"), session.undo)[turn % 4]
        if turn % 50 == 49:
            disk = sum(path.stat().st_size for path in session.store.root.rglob("*")) / 1e9
            yield f"After {turn + 1} actions, with {len(session.pool.workers)} workers and {disk:.1f} GB on disk", tuple


def models(sitting: Sitting) -> Iterator[Action]:
    from workbench.core.catalogues import MODELS

    yield "", partial(sitting.session.go, "Model")
    for kind in MODELS:
        alone = sitting.session.project.experiment.but(models=(kind(),))
        yield f"Model: {kind.label}", partial(sitting.session.compare, alone)


def exports(sitting: Sitting, folder: Path) -> Iterator[Action]:
    from workbench.export.report import write_report
    from workbench.export.script import write_script
    from workbench.jobs import tasks

    session = sitting.session
    yield "Report: preview", partial(session.go, "Report")
    for suffix in ("html", "pdf", "xlsx"):
        path = folder / f"report.{suffix}"
        yield f"Report: {suffix}", partial(session.write, "", write_report, session.project, path=path)
    yield "Script", partial(session.write, "", write_script, session.project.run, path=folder / "model.py")
    for suffix in ("parquet", "csv", "xlsx"):
        path = folder / f"table.{suffix}"
        yield f"Table: {suffix}", partial(session.write, "", tasks.write_table, session.project.table, path=path)
    yield "", partial(session.go, "Model")
    yield "Save, with fitting the final model", partial(session.save, folder / "work.wbench")
    yield "Save again", partial(session.save, folder / "work.wbench")
    yield "Open the project", partial(session.open, folder / "work.wbench")


def in_window(sitting: Sitting, file: Path, parts: list[str], folder: Path) -> Iterator[Action]:
    session = sitting.session
    sitting.pause(4)  # While the analyst chooses a file.
    yield "Open", partial(session.open, file)
    grid = sitting.window.page("Data").grid
    yield "Scroll to the end", grid.scrollToBottom
    yield "Scroll to the right", partial(grid.horizontalScrollBar().setValue, grid.horizontalScrollBar().maximum())
    yield "Choose the target", lambda: session.set_experiment(session.project.experiment.but(target="y"))
    yield from views(sitting, "Explore", "Discover") if "views" in parts else ()
    yield from steps(sitting) if "steps" in parts else ()
    yield from models(sitting) if "models" in parts else ()
    if {"evaluate", "exports", "hand"} & set(parts):
        yield "Model page", partial(session.go, "Model")
        yield "Compare", partial(session.compare, session.project.experiment)
    yield from views(sitting, "Evaluate") if "evaluate" in parts else ()
    yield from hand(sitting) if "hand" in parts else ()
    yield from exports(sitting, folder) if "exports" in parts else ()


def commands(file: Path, folder: Path) -> Iterator[Lap]:
    project = folder / "command.wbench"
    for arguments in (
        ("convert", file, "out.parquet"),
        ("convert", file, "out.csv"),
        ("profile", file, "--json"),
        ("profile", file, "--report", "out.html"),
        ("compare", file, "--target", "y"),
        ("compare", file, "--target", "y", "--save", project),
        ("predict", project, file, "--out", "out.csv"),
        ("run", project, "--report", "out.pdf"),
    ):
        timing, words = timed(*WORKBENCH, *arguments), (word for word in arguments if isinstance(word, str))
        yield Lap(f"`{' '.join(words)}`", timing.seconds, 0, timing.gigabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--columns", type=int, default=20)
    parser.add_argument("--only", default="", help="a pattern for the views, steps or models to time")
    parser.add_argument("--patience", type=float, default=120, help="seconds after which an action is cancelled")
    options = parser.parse_args()
    parts, laps = options.parts or list(PARTS), []
    # In another process, so that this one stays as light as the window's.
    making = f"from benchmarks.tables import generated; print(generated({options.rows}, {options.columns}))"
    file = Path(subprocess.run([sys.executable, "-c", making], capture_output=True, text=True).stdout.strip())

    def note(lap: Lap) -> None:
        laps.append(lap)
        print(lap, flush=True)

    def walk(sitting: Sitting) -> None:
        note(sitting.start)
        skipped = False
        for name, action in in_window(sitting, file, parts, Path(folder)):
            if name:
                skipped = ":" in name and not re.search(options.only, name)
            if not skipped and (lap := sitting.lap(name, action, options.patience)).name:
                note(lap)

    print(HEADING)
    with tempfile.TemporaryDirectory() as folder:
        if parts != ["commands"]:
            sit(walk)
        for lap in commands(file, Path(folder)) if "commands" in parts else ():
            note(lap)
    for title, worst in (("Slowest", lambda lap: -lap.seconds), ("Longest stalls", lambda lap: -lap.stall)):
        print(f"\n{title}:\n\n{HEADING}", *sorted(laps, key=worst)[:8], sep="\n")


if __name__ == "__main__":
    main()
