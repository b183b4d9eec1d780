import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from workbench.cli import main


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.csv").write_bytes("보고서\n지점;매출\n서울특별시;1,5\n부산광역시;미정\n".encode("cp949"))
    return tmp_path / "in.csv"


def test_options_and_warnings(file, tmp_path, capsys):
    out = tmp_path / "out.parquet"
    assert main(["convert", str(file), str(out), "--missing", "미정", "--type", "지점=text", "--header-row", "2"]) == 0
    assert pq.read_table(out).to_pydict() == {"지점": ["서울특별시", "부산광역시"], "매출": [1.5, None]}
    assert capsys.readouterr().err.startswith("warning: The encoding is a guess: CP949, which gives “보고서”")


@pytest.mark.parametrize(
    "arguments",
    [["out.txt"], ["in.csv"], *(["o.csv", *o.split()] for o in ("--encoding x", "--delimiter ab", "--type x=date"))],
)
def test_bad_input_writes_nothing(file, tmp_path, capsys, arguments):
    before = file.read_bytes()
    assert main(["convert", str(file), str(tmp_path / arguments[0]), *arguments[1:]]) == 2
    assert capsys.readouterr().err.startswith("error: ")
    assert (list(tmp_path.glob("*.*")), file.read_bytes()) == ([file], before)


def test_it_does_without_pandas(file, tmp_path):
    code = "import sys; from workbench.cli import main; sys.exit(main(sys.argv[1:]) or 'pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, "convert", file, tmp_path / "out.parquet"]).returncode == 0
