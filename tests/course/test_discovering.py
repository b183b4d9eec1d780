"""The course's exercises that have no target."""

import numpy as np
import pandas as pd
import pytest
import surprise

from tests.discovering import Viewer, surprise_trainset
from workbench.core.analyses.discover.baskets.rules import Rules
from workbench.core.analyses.discover.clusters.seeing import Clusters
from workbench.core.analyses.discover.clusters.understanding import AgainstLabel
from workbench.core.analyses.discover.dimensions import Variance
from workbench.core.analyses.discover.recommend.models import assign_rating_folds, fold_errors
from workbench.core.analyses.discover.recommend.ratings import read_ratings
from workbench.core.analyses.discover.recommend.views import Recommend, SimilarUsers
from workbench.core.analyses.discover.regression.views import RegressionTable, Term

pytestmark = pytest.mark.course


@pytest.fixture
def course(workspace, shared):
    def opened(*names):
        first, *others = (workspace.open(shared / "course" / name) for name in names)
        return Viewer(workspace, first, tuple(others))

    return opened


def test_k_means(course):
    iris = course("iris.csv")
    tables = iris(Clusters(k=3, starts=10, scale=False)).tables
    assert tables["Clusters"]["Rows"].tolist() == [62, 50, 38]
    assert tables["Quality"]["Value"].astype(float).tolist() == pytest.approx([78.8514, 0.55282], abs=5e-6)
    crossed = iris(AgainstLabel(scale=False)).tables["Cross-table"]
    assert crossed[["setosa", "versicolor", "virginica"]].to_numpy().tolist() == [[0, 48, 14], [50, 0, 0], [0, 2, 36]]


def test_dbscan(course):
    table = course("iris.csv")(Clusters(method="dbscan", radius=0.5, neighbours=5, scale=False)).tables["Clusters"]
    assert dict(zip(table["Cluster"], table["Rows"], strict=True)) == {"Cluster 1": 84, "Cluster 2": 49, "Noise": 17}


def test_pca(course):
    shares = course("iris.csv")(Variance()).tables["Variance"]["Share of the variance"]
    assert shares.tolist() == pytest.approx([0.72962, 0.22851, 0.03669, 0.00518], abs=5e-6)


def test_ols(course):
    view = RegressionTable(outcome="Lottery", columns=("Literacy",), terms=(Term(column="Pop1831", shape="log"),))
    tables = course("Guerry.csv")(view).tables
    assert tables["Coefficients"]["Coefficient"].tolist() == pytest.approx([246.434, -0.48892, -31.3114], rel=1e-5)
    assert tables["Coefficients"]["Std. error"].tolist() == pytest.approx([35.2325, 0.12759, 5.97678], rel=5e-5)
    assert tables["Fit"].iloc[0].tolist() == ["R²", "0.34847"]


def test_baskets(course):
    finding = course("groceries.csv")(Rules(support=0.006, confidence=0.25))
    rules = finding.tables["Rules"]
    assert "9,835 baskets and 169 items" in finding.basis
    assert len(rules) == 463
    assert (*rules.iloc[0][["If", "Then"]], round(rules["Lift"][0], 4)) == ("herbs", "root vegetables", 3.9565)


def test_films(course, shared):
    films = course("ml-latest-small/ratings.csv", "ml-latest-small/movies.csv")
    frame = pd.read_csv(shared / "course/ml-latest-small/ratings.csv", usecols=range(3))
    titles = pd.read_csv(shared / "course/ml-latest-small/movies.csv", index_col="movieId")["title"].str.strip()
    grid = frame.pivot(index="userId", columns="movieId", values="rating").fillna(0)
    expected = pd.Series(np.corrcoef(grid)[grid.index.get_loc(42)], grid.index).drop(42).nlargest(10)
    similar, unseen = films(SimilarUsers(who="42")).tables.values()
    assert similar["userId"].astype(int).tolist() == expected.index.tolist()
    np.testing.assert_allclose(similar["Correlation"], expected)
    theirs = set(frame.movieId[frame.userId.isin(expected.index)]) - set(frame.movieId[frame.userId == 42])
    assert set(unseen["Title"].str.strip()) == set(titles[list(theirs)])

    # Two passes of SVD agree or differ as surely as twenty.
    peers = {"users": surprise.KNNBasic(verbose=False), "svd": surprise.SVD(n_epochs=2, random_state=0)}
    ratings = read_ratings(frame, *frame)
    fold = assign_rating_folds(ratings, 5, seed=0)
    trainsets = [surprise_trainset(frame[fold != held]) for held in range(5)]
    for method, peer in peers.items():
        view = Recommend(who="42", method=method, epochs=2)
        top = films(view).tables["Recommended"]
        peer.fit(surprise_trainset(frame))
        np.testing.assert_allclose(
            top["Predicted rating"], [peer.predict(42, int(film)).est for film in top["movieId"]]
        )
        for held, trainset in enumerate(trainsets):
            predictions = peer.fit(trainset).test(frame[fold == held].itertuples(index=False))
            errors = fold_errors(ratings, fold == held, **view.recipe())
            assert np.sqrt(np.mean(errors**2)) == pytest.approx(surprise.accuracy.rmse(predictions, False), abs=1e-9)
