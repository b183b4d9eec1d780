import numpy as np
import pandas as pd
import pytest
import surprise

from tests.discovering import rated, surprise_trainset
from workbench.core.analyses.discover.recommend import models
from workbench.core.analyses.discover.recommend.ratings import read_ratings
from workbench.core.analyses.discover.recommend.views import CompareRecommenders, Recommend, SimilarItems, SimilarUsers
from workbench.core.errors import Refusal

TITLES = pd.DataFrame({"Item": range(100, 130), "title": [f"영화 {n} (19{n + 50})" for n in range(30)]})
VIEWS = [Recommend(method="baseline"), Recommend(method="svd", factors=8)]
VIEWS += [Recommend(method=m, k=5, similarity=s) for m in ("users", "items") for s in ("msd", "cosine", "pearson")]


def peer(view):
    if view.method in ("users", "items"):
        options = {"name": view.similarity, "user_based": view.method == "users"}
        return surprise.KNNBasic(view.k, sim_options=options, verbose=False)
    return surprise.SVD(view.factors, random_state=0) if view.method == "svd" else surprise.BaselineOnly(verbose=False)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: f"{view.method}-{view.similarity}")
def test_agrees_with_surprise(view, viewer, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "BLOCK_CELLS", 400)  # Several blocks.
    frame = rated()
    look, trainset = viewer(frame), surprise_trainset(frame)
    unseen = pd.DataFrame(peer(view).fit(trainset).test(trainset.build_anti_testset()))
    look(view.but(fewest=1, most=3)).actions[0].change.write(look.workspace, tmp_path / "top.csv")
    top = pd.read_csv(tmp_path / "top.csv").sort_values(["user", "Rank"])
    np.testing.assert_allclose(top["Predicted rating"], unseen.groupby("uid")["est"].nlargest(3))
    np.testing.assert_allclose(
        top["Predicted rating"], unseen.set_index(["uid", "iid"])["est"][list(zip(top.user, top["item"], strict=True))]
    )

    held = ((frame.index % 5 == 0) | (frame.user == 3) | (frame["item"] == 104)).to_numpy()  # Strangers among them.
    expected = [p.est - p.r_ui for p in peer(view).fit(surprise_trainset(frame[~held])).test(frame[held].to_numpy())]
    errors = models.fold_errors(read_ratings(frame, *frame), held, **view.recipe())
    np.testing.assert_allclose(errors, expected, atol=1e-9)


def test_titles_are_found_from_either_table(viewer):
    frame = rated()
    lists = [viewer(*tables)(Recommend(who="7")).tables["Recommended"] for tables in ((frame, TITLES), (TITLES, frame))]
    lists.append(
        viewer(frame.merge(TITLES.rename(columns={"Item": "item"}), how="left"))(Recommend(who="7")).tables[
            "Recommended"
        ]
    )
    for found in lists:
        assert found["Title"].tolist() == TITLES.set_index("Item")["title"][lists[0]["item"].astype(int)].tolist()
    assert not set(lists[0]["item"].astype(int)) & set(frame["item"][frame.user == 7])


def test_similar_items(viewer):
    frame = rated()
    look = viewer(frame, TITLES)
    expected = frame.pivot(index="user", columns="item", values="rating").fillna(0).corr()[103].drop(103).nlargest(10)
    found = look(SimilarItems(like="1953")).tables["Similar items"]
    assert found["item"].astype(int).tolist() == expected.index.tolist()
    np.testing.assert_allclose(found["Correlation"], expected)
    with pytest.raises(Refusal, match="No rated item is called"):
        look(SimilarItems(like="absent"))


def test_strangers_repeats_and_gaps(viewer):
    frame = rated()
    again = pd.concat([frame.head(4).assign(rating=1.0), frame, pd.DataFrame({"user": [1], "item": [129]})])
    look = viewer(again)
    finding = look(Recommend(who="7"))
    pd.testing.assert_frame_equal(
        finding.tables["Recommended"], viewer(frame)(Recommend(who="7")).tables["Recommended"]
    )
    assert "4 repeated ratings" in finding.notes[0].message
    assert "1 row with gaps left out" in finding.basis
    stranger = look(Recommend(who="nobody"))
    assert "popular items, not personal" in stranger.notes[0].message
    assert stranger.tables["Popular"]["Liked by"].is_monotonic_decreasing


def test_predictions_as_a_column(viewer):
    frame = rated()
    best = viewer(frame)(Recommend(who="7")).tables["Recommended"].iloc[0]
    asked = pd.concat([frame, pd.DataFrame({"user": [7], "item": [int(best["item"])]})])
    assert viewer(asked).added(Recommend())["Predicted rating"].iloc[-1] == pytest.approx(best["Predicted rating"])


def test_likeness_as_a_column(viewer):
    frame = rated()
    wide = frame.pivot(index="user", columns="item", values="rating").fillna(0)
    users, items = viewer(frame).added(SimilarUsers(who="7")), viewer(frame).added(SimilarItems(like="103"))
    np.testing.assert_allclose(users["Like user 7"], wide.T.corr()[7][frame["user"]])
    np.testing.assert_allclose(items["Like 103"], wide.corr()[103][frame["item"]])


def test_cross_validated_ratings_as_a_column(viewer):
    look = viewer(rated())
    best = look(CompareRecommenders(folds=2)).tables["Errors"].iloc[0]
    after = look.added(CompareRecommenders(folds=2))
    assert (after["Cross-validated rating"] - after["rating"]).abs().mean() == pytest.approx(best["MAE"], abs=1e-3)


def test_comparing_on_a_scale_of_hundreds(viewer):
    frame = rated().assign(rating=lambda t: t.rating * 200, user=lambda t: "u" + t.user.astype(str))
    scores = viewer(frame).drawn(CompareRecommenders(folds=2)).tables["Errors"].to_pandas()
    assert len(scores) == 4
    assert (scores["MAE"] < scores["RMSE"]).all()
    assert (scores["RMSE"] < frame["rating"].std() * 1.2).all()
