import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import adjusted_rand_score

from tests.discovering import Viewer, blobs
from workbench.core.analyses.discover.clusters import fitting
from workbench.core.analyses.discover.clusters.choosing import Dendrogram, HowMany, NeighbourDistances
from workbench.core.analyses.discover.clusters.clustering import METHODS, naming_key
from workbench.core.analyses.discover.clusters.seeing import Clusters
from workbench.core.analyses.discover.clusters.stepping import KMeansSteps, MergingSteps
from workbench.core.analyses.discover.clusters.understanding import AgainstLabel, Profiles, Silhouette
from workbench.core.analyses.discover.outliers import Outliers
from workbench.core.analyses.discover.picture import SegmentPicture
from workbench.core.analyses.discover.sharing import carried
from workbench.core.analyses.prepare.preview import TableStepPreview
from workbench.core.analyses.subject import View
from workbench.core.errors import Refusal
from workbench.core.intake.samples import write_sample
from workbench.core.intake.source import ImportOptions
from workbench.core.steps.feature import FitOnAllRows, Scale
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.workspace import NeedsWork, Workspace


def named(view, *names):
    return view.but(names={naming_key(dict(view)): names})


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_groups_and_its_column_matches(method, viewer):
    look, view = viewer(blobs()), named(Clusters(method=method, radius=0.6, smallest=10), "청년", "", "$rich$")
    finding = look(view)
    assert finding.tables["Clusters"]["Rows"].tolist() == [60, 40, 20]
    assert "Uses age and spend: standardised" in finding.basis
    after = look.added(view)
    assert after["Cluster"].tolist() == ["청년"] * 60 + ["Cluster 2"] * 40 + ["$rich$"] * 20
    assert finding.leads["Clusters"](1).rows().tolist() == list(range(60, 100))


@pytest.mark.parametrize("method", METHODS)
def test_rows_outside_the_sample_are_assigned(method, viewer, monkeypatch):
    monkeypatch.setitem(fitting.FITTED_ROWS, method, 150)
    look = viewer(blobs((300, 200, 100)))
    finding = look(AgainstLabel(method=method, radius=0.6, smallest=60))
    assert "is 1.000" in finding.summary
    assert ("random 150 rows" in finding.basis) == (method != "kmeans")


def test_what_sets_a_cluster_apart(viewer):
    look = viewer(blobs())
    _, old, rich = look(Profiles()).tables["In words"]["What sets it apart"]
    assert old.startswith("higher age (65")
    assert rich.startswith("spend about 3.9 times the average")
    assert "mostly kind = old (100% against 33%)" in look(Clusters(columns=("age", "kind"))).summary


def test_gaps_are_filled_or_left_out_and_rows_keep_their_numbers(viewer):
    frame = blobs()
    frame.loc[5, ["age", "spend"]], frame.loc[6, "age"] = np.nan, np.inf
    look = viewer(frame)
    look.table = look.table.with_step(Filter(conditions=(Condition(column="kind", test="ne", value="old"),)))
    assert "1 gap filled; 1 row with no values left out" in look(Clusters(k=2)).basis
    after = look.added(Clusters(k=2, fill_gaps=False))
    assert after.index[after["Cluster"].isna()].tolist() == [5, 6]
    assert look(Clusters(k=2)).leads["Clusters"](1).rows().tolist() == list(range(100, 120))


def test_views_share_a_clustering_and_names_stay_with_it(viewer):
    first = named(Clusters(k=2, columns=("age", "spend"), x="age"), "a", "b")
    other = carried(Silhouette(k=5, title="Mine"), [SegmentPicture(k=9), first, Profiles(k=7)])
    assert (other.k, other.columns, other.given_names, other.title) == (2, first.columns, ("a", "b"), "Mine")
    assert other.but(k=3).given_names == ()
    assert other.but(k=3).but(k=2).given_names == ("a", "b")


def test_added_names_follow_their_clusters_to_other_rows(viewer):
    step = viewer(blobs())(named(Clusters(), "young", "old", "rich")).actions[0].change
    later = viewer(blobs((15, 30, 70), seed=1))
    after = later.workspace.whole_frame(later.table.with_step(step))
    assert after["Cluster"].tolist() == after["kind"].tolist()


def test_choosing(viewer):
    look = viewer(blobs())
    for method in ("kmeans", "agglomerative", "mixture"):
        assert look(HowMany(method=method, most=5, k=5)).actions[0].change.k == 3
    assert len(look(look(NeighbourDistances()).actions[0].change).tables["Clusters"].query("Cluster != 'Noise'")) == 3
    cut = Dendrogram(k=9).but(cut=5.0)
    assert look(cut).tables["Clusters"]["Rows"].tolist() == [60, 40, 20]
    assert look(carried(Clusters(), [cut])).summary.startswith("3 clusters by Ward linkage")
    assert carried(Clusters(), [cut]).but(method="kmeans").cut is None
    assert len(look(Dendrogram(k=7, linkage="single")).tables["Clusters"]) == 7


def test_steps(viewer):
    look = viewer(blobs())
    steps = look(KMeansSteps(step=40)).tables["Steps"]
    assert steps["Inertia"][1:].round(9).is_monotonic_decreasing
    assert "done" in look.drawn(KMeansSteps(step=40)).summary
    assert "leaves 3 clusters" in look.drawn(MergingSteps(step=22)).summary


def test_bad_input(viewer):
    look = viewer(blobs())
    assert "Every row is noise" in look.drawn(Clusters(method="dbscan", radius=1e-6)).notes[0].message
    assert set(look.added(Clusters(method="dbscan", radius=1e-6))["Cluster"]) == {"Noise"}
    assert "only one cluster" in look.drawn(Clusters(method="dbscan", radius=99)).notes[0].message
    with pytest.raises(Refusal, match="only one cluster"):
        look(Silhouette(k=1))
    with pytest.raises(Refusal, match="9 clusters cannot be made of 6 rows"):
        viewer(blobs((2, 2, 2)))(Clusters(k=9))
    with pytest.raises(Refusal, match="no usable column"):
        viewer(pd.DataFrame({"name": list("abcdef"), "same": 1}))(Clusters())
    assert (
        "so 2 came out" in viewer(pd.DataFrame({"a": [1, 5] * 5, "b": [2, 9] * 5})).drawn(Clusters()).notes[0].message
    )


def test_a_picture_is_redrawn_in_its_main_colours(viewer, tmp_path):
    look, clean = viewer(blobs()), np.full((30, 40, 3), (200, 30, 30))
    clean[:, 30:] = [20, 20, 180]
    Image.fromarray((clean + np.random.default_rng(0).integers(-5, 6, clean.shape)).astype("uint8")).save(
        tmp_path / "a.png"
    )
    shown = look.drawn(SegmentPicture(path=str(tmp_path / "a.png"), k=2))
    assert shown.tables["Colours"]["Share (%)"].to_pylist() == [75, 25]
    shown.actions[0].change.write(look.workspace, tmp_path / "b.png")
    np.testing.assert_array_equal(Image.open(tmp_path / "b.png"), clean)
    with pytest.raises(Refusal, match="cannot be read as a picture"):
        look(SegmentPicture(path=str(tmp_path / "table.csv")))


def test_a_picture_opens_as_a_table_of_pixels(workspace, tmp_path):
    pixels = np.full((30, 40, 3), (200, 30, 30), "uint8")
    pixels[:, 30:] = [20, 20, 180]
    Image.fromarray(pixels).save(tmp_path / "a.png")
    look = Viewer(workspace, workspace.open(tmp_path / "a.png", ImportOptions(layout="pixels")))
    after = look.added(SegmentPicture(k=2))
    assert list(after) == ["x", "y", "red", "green", "blue", "Colour"]
    assert after["Colour"].tolist() == np.where(after.x < 30, "#c81e1e", "#1414b4").tolist()
    look.drawn(SegmentPicture(k=2)).actions[0].change.write(workspace, tmp_path / "b.png")
    np.testing.assert_array_equal(Image.open(tmp_path / "b.png"), pixels)


def test_a_wide_table_is_condensed_and_its_last_columns_still_count(viewer):
    matrix = np.random.default_rng(0).normal(size=(210, 205))
    matrix[:70, -30:] += 6
    look = viewer(pd.DataFrame(matrix).add_prefix("x"))
    found = look(Clusters(k=2))
    assert found.tables["Clusters"]["Rows"].tolist() == [140, 70]
    assert "first 50 principal components" in found.basis
    assert look(Dendrogram(k=2)).tables["Clusters"]["Rows"].tolist() == [140, 70]
    step = found.actions[0].change
    assert (look.workspace.whole_frame(look.table.with_step(step))["Cluster"][:70] == "Cluster 2").all()


def test_the_practice_data_shows_what_it_is_for(workspace, tmp_path):
    for name, view in (("Blobs", Clusters(k=4)), ("Moons", Clusters(method="dbscan"))):
        table = workspace.open(write_sample(workspace, name, tmp_path))
        after = Viewer(workspace, table).added(view)
        assert adjusted_rand_score(after["group"], after["Cluster"]) > 0.85


def test_added_clusters_are_not_fitted_in_the_drawing_worker(viewer):
    look = viewer(blobs())
    view = View(analysis=TableStepPreview(step=look(Clusters()).actions[0].change), table=look.table)
    look.workspace.keep()
    drawing = Workspace(look.workspace.store, patient=False)
    with pytest.raises(NeedsWork):
        view.finding(drawing)
    view.finding(look.workspace)
    drawing.apply = None
    assert "4 → 5 columns" in view.finding(drawing).summary


def test_a_prepared_table_is_clustered_on_its_columns_and_not_on_added_results(viewer):
    look = viewer(blobs())
    look.table = look.table.with_step(FitOnAllRows(features=(Scale(),)))
    assert "Uses age and spend:" in look(Clusters()).basis
    look.table = look.table.with_step(look(Outliers()).actions[0].change)
    assert "Uses age and spend:" in look(Clusters()).basis
