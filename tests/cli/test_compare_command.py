import json

import pytest

from tests.tables import customers
from workbench.cli import main


@pytest.fixture
def file(tmp_path):
    frame = customers(90).drop(columns=["comment"])
    frame.assign(gone=frame.left == "yes", one=1).to_csv(tmp_path / "customers.csv", index=False)
    return str(tmp_path / "customers.csv")


def test_json(file, capsys):
    assert main(["compare", file, "--target", "left", "--ignore", "spend", "--folds", "2", "--json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out, parse_constant=pytest.fail)
    scores = [row["score"] for row in result["leaderboard"]]
    assert (result["task"], result["metric"], result["rows_used"]) == ("classification", "roc_auc", 90)
    assert scores == sorted(scores, reverse=True)
    assert len(scores) > 10
    assert result["best"] == result["leaderboard"][0]["model"]
    assert {excluded["column"] for excluded in result["excluded"]} == {"spend", "gone", "one"}
    assert {"kind": "leakage", "columns": ["gone"]}.items() <= result["warnings"][0].items()
    assert "warning: Left out “gone”" in printed.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "lfet"], "no column “lfet”"),
        (["--target", "one"], "only one value"),
        (["--target", "joined"], "holds dates"),
        (["--target", "plan", "--task", "regression"], "holds words"),
        (["--target", "left", "--metric", "r2"], "not a metric for classification"),
        (["--target", "left", "--folds", "1"], "folds"),
        (["--target", "left", "--budget", "0"], "budget"),
        ([], "--target"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(file, options, cause, capsys, tmp_path):
    assert main(["compare", file, *options, "--save", str(tmp_path / "work.wbench")]) == 2
    assert cause in capsys.readouterr().err.partition("error: ")[2]
    assert not (tmp_path / "work.wbench").exists()


def test_no_command_writes_over_its_source(file, capsys):
    assert main(["convert", file, file]) == 2
    assert "would be overwritten" in capsys.readouterr().err
