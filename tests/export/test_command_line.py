"""What the commands write, with no screen."""

import json
import subprocess
import sys
import zipfile

import pytest

from tests.tables import customers
from workbench.cli import main
from workbench.storage.project_file import load_project, save_project


@pytest.fixture
def file(tmp_path):
    """As a Korean agency publishes it: CP949, with title rows and thousands marks."""
    table = customers(90)[["age", "plan", "income", "spend"]].set_axis(["나이", "요금제", "소득", "지출"], axis=1)
    table["소득"] = [f"{income * 1000:,.0f}" for income in table["소득"]]
    text = "고객 현황\n기간 : 2024년\n\n" + table.to_csv(index=False, lineterminator="\n")
    (tmp_path / "고객.csv").write_bytes(text.encode("cp949"))
    return tmp_path / "고객.csv"


def test_compare_and_run_write_every_output(file, tmp_path, workspace, capsys):
    out = {name: str(tmp_path / name) for name in ("a.wbench", "a.py", "a.pdf", "b.xlsx", "b.zip", "b.py", "c.html")}
    writing = ["--save", out["a.wbench"], "--script", out["a.py"], "--report", out["a.pdf"]]
    assert main(["compare", str(file), "--target", "지출", "--folds", "2", "--json", *writing]) == 0
    result = json.loads(capsys.readouterr().out)
    score = next(row["score"] for row in result["leaderboard"] if row["model"] == result["best"])
    printed = subprocess.run([sys.executable, out["a.py"]], capture_output=True, check=True).stdout
    assert json.loads(printed.splitlines()[-1])["score"] == pytest.approx(score, abs=1e-6)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")

    file.unlink()
    assert main(["run", out["a.wbench"], "--report", out["b.xlsx"], "--export-model", out["b.zip"]]) == 0
    assert zipfile.is_zipfile(out["b.xlsx"])
    assert zipfile.is_zipfile(out["b.zip"])

    project = load_project(tmp_path / "a.wbench", workspace.store)
    save_project(project.with_table(project.table.but(automatic=False)), workspace.store, tmp_path / "a.wbench")
    assert main(["run", out["a.wbench"], "--script", out["b.py"], "--report", out["c.html"]]) == 2
    assert "out of date" in capsys.readouterr().err
    assert not (tmp_path / "b.py").exists()
    assert not (tmp_path / "c.html").exists()
