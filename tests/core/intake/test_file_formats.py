"""Each format, what cannot be read, the limits, and the real files."""

import bz2
import csv
import datetime
import decimal
import gzip
import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from tests.contract.exported import run_exported
from workbench.core import intake, progress
from workbench.core.errors import Refusal
from workbench.core.intake import limits, samples, text
from workbench.core.intake.source import ImportOptions
from workbench.core.spec import from_json, to_json
from workbench.export.code import Program

PLAIN = b"a,b\n1,x\n2,y\n"
CELLS = {"a": [1, 2], "b": ["x", "y"]}


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def workbook(sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return buffer.getvalue()


def parquet(columns):
    pq.write_table(pa.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


def ods():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in ("ab", "1x", "2y"))
    content = f'<office:document-content><table:table table:name="S">{rows}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


FORMATS = {
    "plain": PLAIN,
    "untidy": b"Title\n\na;b\n1,0;x\n2,0;y\n",
    "gzip": gzip.compress(PLAIN),
    "bzip2": bz2.compress(PLAIN),
    "zip": zipped({"__MACOSX/._t.csv": "\0", "t.csv": PLAIN}),
    "xlsx": workbook({"S": [["a", "b"], [1, "x"], [2, "y"]]}),
    "xls": Path(__file__).with_name("saved.xls").read_bytes(),  # As LibreOffice Calc saves PLAIN.
    "ods": ods(),
    "parquet": parquet(CELLS),
    "json": b'{"a": 1, "b": "x"}\n\n{"b": "y", "a": 2}\n',
}


@pytest.mark.parametrize("kind", FORMATS)
def test_a_format_is_known_by_its_contents(read, kind):
    found = read(FORMATS[kind], "any [name].dat")
    assert found.cells == CELLS
    assert from_json(to_json(found.source)) == found.source
    program = Program()
    expression = program.expression(intake.reading_call(found.source))
    pd.testing.assert_frame_equal(
        run_exported(f"{program.imports()}\n\n{program.helpers()}\n\ntable = {expression}")["table"], found.frame
    )


def test_a_workbook(read):
    when = datetime.datetime(2024, 2, 1, 9, 30)
    rows = [["Sales"], [], ["code", "when", "rate", "ok"], ["007", when, 1.234, True], [12, when.date(), 2.345, False]]
    found = read(workbook({"Cover": [["Read me"]], "자료": rows, "More": [["x"], [1]]}))
    assert found.cells == {
        "code": ["007", "12"],
        "when": [when, datetime.datetime(2024, 2, 1)],
        "rate": [1.234, 2.345],
        "ok": [True, False],
    }
    assert list(found.notes) == ["sheets"]
    assert read(found.path, sheet="More").cells == read(found.path, sheet="3").cells == {"x": [1]}
    with pytest.raises(Refusal, match=r"no sheet “Less”.*“자료”"):
        read(found.path, sheet="Less")


def test_parquet_keeps_its_types(read):
    columns = {
        "code": ["12", " NA"],
        "id": [2**60, None],
        "price": [decimal.Decimal("1.10"), None],
        "day": [datetime.date(9999, 12, 31), None],
        "at": pa.array([0, None], pa.timestamp("s", "+09:00")),
        "list": [[1], None],
    }
    first = ["12", str(2**60), 1.1, datetime.datetime(9999, 12, 31), datetime.datetime(1970, 1, 1, 9), "[1]"]
    found = read(parquet(columns))
    assert [cells[0] for cells in found.cells.values()] == first
    assert found.cells["code"][1] == " NA"
    assert read(found.path, types={"code": "number", "price": "category"}).cells["code"] == [12, None]


def test_json_keys_may_come_late(read):
    found = read('{"a": 1}\n{"a": 2.5, "b": {"c": "\'=x"}, "d": [1]}\n')
    assert found.cells == {"a": [1, 2.5], "b.c": [None, "'=x"], "d": [None, "[1]"]}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        (b"\n ,,\n", "is empty"),
        (b"a,b\n", "no rows"),
        (bytes(range(256)) * 20, "binary"),
        (b"\0" * 500, "binary"),
        (b"%PDF-1.4", "PDF"),
        (b"<!DOCTYPE html><html>", "web page"),
        (gzip.compress(PLAIN * 50)[:-12], "damaged"),
        (FORMATS["xlsx"][:-40], "damaged"),
        (FORMATS["parquet"][:-40], "damaged"),
        (b"\xd0\xcf\x11\xe0" + b"\0" * 600, "damaged"),
        (zipped({"a.png": "x"}), "holds no CSV"),
        (b'{"a": 1}\n{"a": \n', "Line 2"),
        (b'[\n  {"a": 1}\n]', "not JSON Lines"),
        (b"a," * 20_001 + b"\n" + b"1," * 20_001, "limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_in_words(read, contents, cause):
    with pytest.raises(Refusal, match=cause):
        read(contents)


def test_a_wrong_encoding_names_the_line(read):
    with pytest.raises(Refusal, match=r"Line 3 .* not UTF-8") as refused:
        read("a,b\n1,x\n2,서울\n".encode("cp949"), encoding="utf8")
    assert refused.value.actions[0].change.options.encoding == "cp949"


def test_a_file_too_large_for_memory_is_sampled(read, monkeypatch, tmp_path):
    monkeypatch.setattr(text, "BLOCK", 2**18)
    monkeypatch.setattr(limits, "SMALL", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 2**21)
    monkeypatch.setattr(progress, "listeners", [(heard := []).append])
    path = tmp_path / "large.csv"
    path.write_text("n,half\n" + "".join(f"{n},{n // 150_000}\n" for n in range(300_000)) + "Total,150000\n")
    with pytest.raises(Refusal, match=r"too large for memory.*--sample") as refused:
        read(path)
    assert not heard
    found = read(path, **dict(refused.value.actions[0].change.options))
    rows = found.source.options.sample
    assert len(found.frame) == rows > 1000
    assert found.frame.n.is_monotonic_increasing
    assert abs(found.frame.half.mean() - 0.5) < 2 / rows**0.5
    assert f"sample of {rows:,} of the file's 300,000 rows" in found.source.summary
    assert found.source.name == f"large.csv (sample of {rows:,} rows)"
    assert heard[0].partial.to_pydict()["n"][:2] == ["0", "1"]
    assert heard[0].done < 0.2


def test_a_cap_on_any_control_group_counts(tmp_path):
    for folder, cap in {"a": "1000", "a/b": "max"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "memory.max").write_text(cap)
        (tmp_path / folder / "memory.stat").write_text("anon 300\nfile 600\n")
    (tmp_path / "own").write_text("0::/a/b\n")
    assert list(limits._under_control_groups(tmp_path, tmp_path / "own")) == [700]


@pytest.mark.parametrize("name", [*samples.REAL, *samples.GENERATED])
def test_samples(read, workspace, tmp_path, name):
    found = read(samples.write_sample(workspace, name, tmp_path))
    assert not found.notes
    assert name in samples.GENERATED or samples.REAL[name].startswith(f"{len(found.frame):,} ")


def test_the_spectrum_of_quoting(read, shared):
    for path in (shared / "spectrum").glob("*.csv"):
        cells = read(path).table.cast(pa.schema(dict.fromkeys(read(path).types, pa.string()))).to_pylist()
        expected = json.loads(path.with_suffix(".json").read_text("utf-8"))
        assert [{name: cell or "" for name, cell in row.items()} for row in cells] == expected


def test_real_files(shared):
    for known in json.loads((shared / "wild" / "manifest.json").read_text("utf-8")):
        table = intake.read(shared / "wild" / known["file"], ImportOptions()).table
        assert table.shape == (known["rows"], known["columns"]), known["file"]
        for check in known["spot_checks"]:
            cells = table.column(check["index"]).to_pylist()
            if check["kind"] == "number":
                assert sum(filter(None, cells)) == pytest.approx(check["sum"]), known["file"]
            else:
                first = datetime.datetime.fromisoformat(check["first"]) if check["kind"] == "date" else check["first"]
                assert cells[0] == first, known["file"]


def test_the_files_of_the_course(shared):
    def frame(name):
        return intake.read(shared / "course" / name, ImportOptions()).table

    assert [column.null_count for column in frame("adult.data").columns if column.null_count] == [1836, 1843, 583]
    assert frame("mnist_5k.csv.gz").shape == (5000, 785)
    assert frame("kc_house_data.csv")["date"][0].as_py() == datetime.datetime(2014, 10, 13)
    baskets = frame("groceries.csv")
    assert (len(baskets), len({item for column in baskets.columns for item in column.to_pylist()} - {None})) == (
        9835,
        169,
    )
    for path in (shared / "course").rglob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            assert len(frame(path)) == sum(1 for _ in csv.reader(file)) - (path.name != "groceries.csv"), path.name
