import json
from argparse import Namespace

import pytest

from tests.storage.make_fixture import small_project
from tests.tables import customers
from workbench.cli import main
from workbench.cli.overwriting import refuse_overwriting
from workbench.core.errors import Refusal
from workbench.core.store import Store
from workbench.core.workspace import Workspace
from workbench.jobs import tasks
from workbench.storage.project_file import load_project


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("january")
    workspace = Workspace(Store(folder / "store"))
    project = small_project(workspace, folder / "january.csv")
    project = project.with_run(project.run.but(thresholds={project.run.chosen: 0.3}))
    tasks.save_project(workspace, project, folder / "work.wbench")
    return project, folder / "work.wbench"


def run(*arguments):
    return main(["run", *map(str, arguments)])


def test_next_months_file(saved, tmp_path, capsys, workspace):
    (project, path), new = saved, customers(300, seed=1)
    new.assign(income=new.income * 3, plan=new.plan.replace("plus", "gold"), note=1).to_csv(
        tmp_path / "february.csv", index=False
    )
    assert run(path, "--data", tmp_path / "february.csv", "--save", tmp_path / "new.wbench") == 0
    changes, scores = capsys.readouterr().out.split("\n\n")
    assert all(words in changes for words in ("300 rows", "120 rows", "“note” is new", "“gold”", "“income”"))
    replayed = load_project(tmp_path / "new.wbench", workspace.store)
    assert (replayed.table.name, replayed.table.steps) == ("february.csv", project.table.steps)
    assert replayed.is_current(replayed.run)
    assert replayed.run.plan.rows_used == (new.visits >= 2).sum()
    assert (replayed.run.chosen, replayed.run.thresholds) == (project.run.chosen, project.run.thresholds)
    old_score, new_score, _ = next(line for line in scores.splitlines() if "(chosen)" in line).split()[-3:]
    assert [float(old_score), float(new_score)] == pytest.approx([project.run.score(), replayed.run.score()], abs=1e-4)


def test_the_report_of_a_saved_comparison_fits_nothing(tmp_path, monkeypatch):
    customers(200).to_csv(tmp_path / "a.csv", index=False)
    assert main(["compare", str(tmp_path / "a.csv"), "--target", "left", "--save", str(tmp_path / "a.wbench")]) == 0
    monkeypatch.setattr("workbench.core.models.learner.Learner.fit", None)
    assert run(tmp_path / "a.wbench", "--report", tmp_path / "a.html") == 0
    assert "It leans most on" in (tmp_path / "a.html").read_text("utf-8")


def test_the_same_data_gives_the_same_scores(saved, capsys):
    project, path = saved
    assert run(path, "--data", project.table.source.path, "--json") == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["changes"] == []
    assert [row["new"] for row in printed["scores"]] == [row["old"] for row in printed["scores"]]
    assert run(path, "--json") == 0
    assert json.loads(capsys.readouterr().out)["best"] == printed["best"] == project.run.chosen


@pytest.mark.parametrize(
    ("column", "named"), [("visits", "Step 2, "), ("age", "Feature step 1, "), ("left", "The comparison")]
)
def test_a_step_that_no_longer_applies_is_named_and_nothing_is_written(column, named, saved, tmp_path, capsys):
    customers().drop(columns=column).to_csv(tmp_path / "february.csv", index=False)
    outputs = ("--save", tmp_path / "new.wbench", "--report", tmp_path / "new.html")
    assert run(saved[1], "--data", tmp_path / "february.csv", *outputs) == 2
    printed = capsys.readouterr()
    assert f"“{column}” is gone" in printed.out
    assert f"error: {named}" in printed.err
    assert f"“{column}”" in printed.err
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["february.csv"]


def test_no_output_replaces_a_source(saved, tmp_path):
    path, new = saved[1], tmp_path / "new.csv"
    new.touch()
    for paths in (
        {"file": new, "out": tmp_path / ".." / tmp_path.name / "new.csv"},
        {"project": path, "file": new, "out": path.with_name("january.csv")},
        {"project": path, "data": new, "script": new},
        {"project": path, "report": path},
        {"file": new, "report": tmp_path / "out", "script": tmp_path / "out"},
    ):
        with pytest.raises(Refusal, match="name"):
            refuse_overwriting(Namespace(**paths))
    refuse_overwriting(Namespace(project=path, save=path, out=new))


def test_a_project_with_no_folder_to_go_to_is_refused_before_any_work(tmp_path, capsys):
    assert main(["compare", "unread.csv", "--target", "left", "--save", str(tmp_path / "absent" / "a.wbench")]) == 2
    assert "The folder" in capsys.readouterr().err
