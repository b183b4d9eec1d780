"""Writing tables, and reading back what was written."""

import csv
import datetime
import io
import zipfile

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core import intake
from workbench.core.errors import Refusal

WORDS = st.text("abc XYZ가나다é,;|\t\"'\n=+-@<>&#0", max_size=8).map(lambda middle: f"w{middle}w")
FORMULAS = st.sampled_from(["=1+1", "+x", "-x", "@SUM(A1)", "'=x", "<r>x</r>", "http://a.b"])
VALUES = {
    "whole": st.integers(-(10**12), 10**12),
    "fraction": st.integers(-(10**8), 10**8).map(lambda cents: cents / 100),
    "date": st.dates(datetime.date(1901, 1, 1)).map(lambda day: datetime.datetime(day.year, day.month, day.day)),
    "boolean": st.booleans(),
    "code": st.integers(0, 9999).map("0{}".format),
    "words": WORDS,
}


@st.composite
def tables(draw, values=VALUES):
    rows, kinds = draw(st.integers(1, 12)), draw(st.lists(st.sampled_from(list(values)), min_size=1, max_size=5))
    columns = {"번호": [n * 7 % 13 + 1 for n in range(rows)]}
    for place, kind in enumerate(kinds):
        rest = st.lists(st.none() | values[kind], min_size=rows - 1, max_size=rows - 1)
        columns[f"{kind} {place}"] = [draw(values[kind]), *draw(rest)]
    return columns


@settings(max_examples=120)
@given(
    columns=tables(),
    delimiter=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    marks=st.sampled_from([{",": ""}, {}, {",": "", ".": ","}, {",": ".", ".": ","}, {",": " ", ".": ","}]),
    dates=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%Y. %m. %d.", "%d %b %Y", "%Y%m%dT000000"]),
    title=st.sampled_from(["", "A report\n", "A report\nby the office\n\n"]),
)
def test_any_table_in_any_dialect(read, columns, delimiter, end, quoting, encoding, marks, dates, title):
    def written(value):
        if isinstance(value, float):
            return f"{value:,.2f}".translate(str.maketrans(marks))
        return value.strftime(dates) if isinstance(value, datetime.datetime) else value

    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, lineterminator=end, quoting=quoting)
    writer.writerows([columns, *zip(*(map(written, cells) for cells in columns.values()), strict=True)])
    assert read((title + file.getvalue()).encode(encoding)).cells == columns


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".parquet"])
@settings(max_examples=15)
@given(columns=tables({**VALUES, "formula": FORMULAS}))
def test_what_is_written_reads_back(read, tmp_path_factory, ending, columns):
    path = tmp_path_factory.mktemp("written") / f"out{ending}"
    intake.write([pa.table(columns)], path)
    assert read(path).cells == columns


def test_a_spreadsheet_runs_nothing(tmp_path):
    table = pa.table({"=name": ["=1+1", "-x", "한글"], "n": [-1.5, 2, None]})
    for name in ("out.csv", "out.xlsx"):
        intake.write([table], tmp_path / name)
    assert (tmp_path / "out.csv").read_text("utf-8") == '\ufeff"\'=name","n"\n"\'=1+1",-1.5\n"\'-x",2\n"한글",\n'
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<f>" not in sheet


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".parquet"])
def test_batches_may_differ_and_may_fail(read, tmp_path, ending):
    def batches(fail):
        yield pa.table({"n": [1, 2], "k": pa.array(["a", "a"]).dictionary_encode()})
        yield pa.table({"n": [2.5], "k": pa.array(["b"]).dictionary_encode()})
        if fail:
            raise Refusal("no")

    path = tmp_path / f"out{ending}"
    intake.write(batches(fail=False), path)
    with pytest.raises(Refusal):
        intake.write(batches(fail=True), path)
    assert read(path).cells == {"n": [1, 2, 2.5], "k": ["a", "a", "b"]}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("columns", [{"n": pa.nulls(2**20, pa.int64())}, {"words": ["x" * 40_000]}])
def test_what_a_worksheet_cannot_hold_is_refused(tmp_path, columns):
    with pytest.raises(Refusal, match=r"\.csv or \.parquet"):
        intake.write([pa.table(columns)], tmp_path / "out.xlsx")
