"""Recommend ten films to one user, by title."""

import pandas as pd


def test_recommend_ten_films(analyst, shared, tmp_path):
    folder = shared / "course" / "ml-latest-small"
    ratings, films = pd.read_csv(folder / "ratings.csv"), pd.read_csv(folder / "movies.csv", index_col="movieId")
    analyst.open(folder / "ratings.csv")
    analyst.open(folder / "movies.csv")
    analyst.go("Discover")
    analyst.pick("Recommend to a user")
    analyst.type("For user", "42")
    pane = analyst.page.pane
    top = pane.shown.tables["Recommended"].to_pydict()
    assert len(top["Title"]) == 10
    chosen = [int(film) for film in top["movieId"]]
    assert top["Title"] == films["title"][chosen].tolist()
    assert not set(chosen) & set(ratings["movieId"][ratings["userId"] == 42])

    analyst.files.append(tmp_path / "everyone.csv")
    analyst.click("Export the top 10 for every user")
    everyone = pd.read_csv(tmp_path / "everyone.csv")
    assert len(everyone) == 10 * ratings["userId"].nunique()
    assert everyone["Title"][everyone["userId"] == 42].tolist() == top["Title"]

    analyst.pick("Similar users")
    assert "most like user 42" in pane.shown.summary
    analyst.type("For user", "nobody")
    assert "popular items" in pane.shown.notes[0].message
