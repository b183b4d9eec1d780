"""Time the core beside the bare library calls that it stands on, in one process, on a million rows."""

import argparse
import importlib
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from benchmarks.examples import table_steps
from benchmarks.measure import WORK
from benchmarks.tables import generated
from workbench.core import intake
from workbench.core.analyses.discover.clusters.seeing import Clusters
from workbench.core.analyses.discover.recommend.models import fit_recommender, top_items
from workbench.core.analyses.discover.recommend.ratings import read_ratings
from workbench.core.analyses.subject import View
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.prediction.predict import predict_file
from workbench.core.evaluation.trained import Trained
from workbench.core.figures.picture import Look
from workbench.core.intake.source import ImportOptions
from workbench.core.models.boosting import LightGBM
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs import views

Pair = tuple[str, Callable[[], object], Callable[[], object], int]  # A name, ours, the bare call, and the repeats.


def reading(workspace: Workspace, options: argparse.Namespace) -> Iterator[Pair]:
    file, local = options.file, WORK / "local.csv"
    yield "Read, against `pandas.read_csv`", lambda: intake.read(file, ImportOptions()), lambda: pd.read_csv(file), 3
    pd.read_csv(file).replace({"yes": "해지", "no": "유지"}).to_csv(
        local, sep=";", decimal=",", encoding="cp949", index=False
    )
    name = "The same in CP949 with decimal commas, against the plain file"
    yield name, lambda: intake.read(local, ImportOptions()), lambda: pd.read_csv(file), 3


def steps(workspace: Workspace, options: argparse.Namespace) -> Iterator[Pair]:
    frame = workspace.frame(table := workspace.open(options.file))
    for step, plain in table_steps(table):
        yield step.label, lambda step=step: workspace.attempt(step, frame), lambda plain=plain: plain(frame), 5


def comparing(workspace: Workspace, options: argparse.Namespace) -> Iterator[Pair]:
    from lightgbm import LGBMClassifier
    from sklearn.model_selection import cross_val_score

    frame = workspace.frame(table := workspace.open(options.file))
    X = frame.drop(columns="y").assign(day=frame.day.astype("int64")).rename(columns=lambda name: name.replace(" ", ""))
    yield (
        "Compare, against one 5-fold LightGBM run",
        lambda: compare(workspace, table, Experiment(target="y")),
        lambda: cross_val_score(LGBMClassifier(verbose=-1), X, frame.y == "yes", scoring="roc_auc"),
        1,
    )


def predicting(workspace: Workspace, options: argparse.Namespace) -> Iterator[Pair]:
    run = compare(workspace, workspace.open(generated(1000)), Experiment(target="y", models=(LightGBM(),)))
    model, out = Trained(workspace, run).final_model(), workspace.store.root / "out.parquet"

    def bare() -> None:
        frame = pd.read_csv(options.file, parse_dates=["day"])
        frame.assign(probability=model.answers(frame)[:, 1]).to_parquet(out)

    name = "Predict, against reading, the bare pipeline and writing"
    yield name, lambda: predict_file(workspace, run, options.file, ImportOptions(), out), bare, 1


def clustering(workspace: Workspace, options: argparse.Namespace) -> Iterator[Pair]:
    from sklearn.cluster import KMeans

    frame = workspace.frame(table := workspace.open(options.file))
    analysis, seeds = Clusters(columns=tuple(frame.select_dtypes("number"))), iter(range(9))
    X = frame[list(analysis.columns)].astype(float)
    X = ((X - X.mean()) / X.std()).fillna(0).to_numpy()
    for starts in (10, 1):

        def ours(starts: int = starts) -> None:
            view = View(analysis=analysis.but(starts=starts, seed=next(seeds)), table=table)
            views.show(workspace, view, Look(700, 500))

        bare = KMeans(analysis.k, n_init=starts, random_state=0)
        yield f"k-means with its plot, starts: {starts}", ours, lambda bare=bare: bare.fit(X), 3 if starts == 1 else 1


def recommending(workspace: Workspace, options: argparse.Namespace) -> Iterator[Pair]:
    import numpy as np
    import surprise

    if not options.ratings:
        return
    frame = pd.read_csv(options.ratings, usecols=range(3))
    known = surprise.Dataset.load_from_df(frame, surprise.Reader(rating_scale=(0.5, 5))).build_full_trainset()
    ratings = read_ratings(frame, *frame)
    for method, peer, every, settings in (
        ("svd", surprise.SVD(random_state=0), 1, {"factors": 100, "epochs": 20, "seed": 0}),
        ("users", surprise.KNNBasic(verbose=False), 5, {"k": 40, "similarity": "msd"}),  # All take it too long.
    ):

        def ours(method: str = method, settings: dict = settings) -> None:
            top_items(ratings, fit_recommender(ratings, method, **settings), np.arange(known.n_users), 10, 1)

        name = f"Top 10 for every user ({method}), with fitting, against Surprise on 1 in {every} unseen pairs"
        pairs = known.build_anti_testset()[::every]
        yield name, ours, lambda peer=peer, pairs=pairs: peer.fit(known).test(pairs), 1


PARTS = {part.__name__: part for part in (reading, steps, comparing, predicting, clustering, recommending)}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--ratings", type=Path, help="a file of user, item and rating, such as MovieLens's")
    options = parser.parse_args()
    options.file = generated(1_000_000)
    for library in ("matplotlib.pyplot", "sklearn.cluster", "lightgbm"):
        importlib.import_module(library)
    print("| | Workbench, s | Bare, s | Ratio |\n|---|---|---|---|")
    for part in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for name, *sides, repeats in PARTS[part](Workspace(Store(Path(folder))), options):
                laps = zip(*([seconds(side) for side in sides] for _ in range(repeats)), strict=True)
                ours, bare = map(statistics.median, laps)
                print(f"| {name} | {ours:.3f} | {bare:.3f} | {ours / bare:.2f} |", flush=True)


if __name__ == "__main__":
    main()
