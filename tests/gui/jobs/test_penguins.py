"""Find the groups of penguins without their species, name them, and export the table."""

import pandas as pd

from workbench.gui.widgets.rows_dialog import RowsDialog


def test_find_name_and_export_the_groups(analyst, shared, tmp_path):
    analyst.open(shared / "course" / "penguins.csv")
    analyst.go("Discover")
    pane = analyst.page.pane
    assert pane.shown.picture
    assert "species" not in pane.shown.basis

    analyst.click("How many?")
    analyst.click("Use 2 clusters")
    assert pane.shown.summary.startswith("2 clusters")
    analyst.pick("Dendrogram")
    assert "leaves 2 clusters" in pane.shown.summary
    analyst.drag_chart((200, 30), (200, 15))
    assert "leaves 3 clusters" in pane.shown.summary
    analyst.pick("Clusters")
    assert pane.shown.summary.startswith("3 clusters by Ward")

    names = ["Small", "Heavy", "긴 부리"]
    for number, name in enumerate(names, start=1):
        analyst.type(f"Name of cluster {number}", name)
    assert "Heavy, 123 rows: higher flipper_length_mm" in pane.shown.summary
    analyst.pick("Against a label")
    assert pane.shown.tables["Cross-table"]["Cluster"].to_pylist() == names
    analyst.click_chart(2, 1)
    assert analyst.find(RowsDialog).grid.cells.rowCount() == 123
    analyst.click("Close")

    analyst.pick("Clusters")
    analyst.click("Add to the table")
    analyst.files += [tmp_path / "groups.csv", tmp_path / "penguins.wbench"]
    analyst.menu("Export the table")
    groups = pd.read_csv(tmp_path / "groups.csv")
    assert groups["Cluster"].isna().sum() == 2  # The two that were never measured.
    assert pd.crosstab(groups["Cluster"], groups["species"]).idxmax().tolist() == ["Small", "긴 부리", "Heavy"]

    analyst.menu("Save")
    saved = analyst.session.project
    analyst.open(tmp_path / "penguins.wbench")
    assert analyst.session.project.table.steps == saved.table.steps
    assert "Heavy, 123 rows" in analyst.page.pane.shown.summary
