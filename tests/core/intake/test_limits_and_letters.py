import datetime
import errno
import gzip
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from workbench.core import intake
from workbench.core.errors import Refusal
from workbench.core.intake import cells, formats, text
from workbench.core.intake.limits import MOST_CELL


@pytest.mark.parametrize("word", ["°C", "é", "서울", "김", "€", "±", "½", "×", "℃", "™", "é è", "µg"])
@pytest.mark.parametrize("rows", [1, 300])
def test_utf8_with_a_letter_or_two_is_never_taken_for_a_legacy_encoding(read, word, rows):
    found = read(f"a,{word}\n" + "1,2\n" * rows)
    assert (found.source.decisions.encoding, list(found.cells), found.notes) == ("utf-8", ["a", word], {})


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("before", [1, 2000])
def test_a_cell_past_the_limit_is_refused_by_its_line(read, quote, before):
    with pytest.raises(Refusal, match=rf"Line {before + 2:,} .* limit of 10,000,000 characters"):
        read("a,b\n" + "1,x\n" * before + f"2,{quote}{'y' * (MOST_CELL + 1)}{quote}\n3,z\n")


def test_a_long_cell_within_the_limit_is_read_whole(read):
    assert len(read("a,b\n" + "1,x\n" * 2000 + f"2,{'y' * 5_000_000}\n3,z\n").cells["b"][-2]) == 5_000_000


def test_a_line_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(cells, "MOST_LINE", 2**20)
    with pytest.raises(Refusal, match=r"A line .* limit of 1 MB"):
        read("a,b\n" + "1,x\n" * 2000 + "y" * 9 * 2**20)


def test_what_unpacks_past_the_limit_is_refused(read, monkeypatch, tmp_path):
    monkeypatch.setattr(text, "MOST_UNPACKED", 2**20)
    with pytest.raises(Refusal, match="unpacks to more than the limit of 1 MB"):
        read(gzip.compress(b"a,b\n" + b"1,2\n" * 2**19), "table.csv.gz")
    monkeypatch.setattr(formats, "MOST_WORKBOOK", 1000)
    intake.write([pa.table({"a": [1, 2]})], tmp_path / "table.xlsx")
    with pytest.raises(Refusal, match="past the limit for a workbook"):
        read(tmp_path / "table.xlsx")


@pytest.mark.skipif(sys.platform != "linux", reason="the data segment is Linux's measure")
def test_arrow_leaves_room_under_a_cap_on_memory():
    claimed = (
        "import workbench, numpy, psutil; data = lambda: psutil.Process().memory_info().data; before = data(); "
        "import pyarrow; held = pyarrow.allocate_buffer(2**24); print(data() - before)"
    )
    assert int(subprocess.check_output([sys.executable, "-c", claimed])) < 2**29


def test_a_read_only_disk_is_reported_under_the_name_that_was_asked_for(tmp_path, monkeypatch):
    def refuse(path, **_):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"table\.csv"):
        patch.setattr(Path, "touch", refuse)
        patch.setattr(Path, "unlink", refuse)
        intake.write([pa.table({"a": [1]})], tmp_path / "table.csv")


def test_a_worksheet_keeps_each_cell_in_its_place_and_type(tmp_path):
    day, moment, old = (
        datetime.datetime(2024, 1, 2),
        datetime.datetime(2024, 1, 2, 3, 4, 5),
        datetime.datetime(1850, 1, 2),
    )
    table = pa.table(
        {
            "<r>&</r>": [None, 1.5, float("inf"), float("nan")],
            "whole": [-3, 10**17 + 1, None, 0],
            "when": [day, moment, old, None],
            "yes": [True, None, False, True],
            "글": pa.array(["=1+1", " <b>&amp; ", "a\x01_x0041_\n", None]).dictionary_encode(),
        }
    )
    intake.write([table[:1], table[1:]], path := tmp_path / "table.xlsx")
    with zipfile.ZipFile(path) as book:
        ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))
    assert CalamineWorkbook.from_path(path).get_sheet_by_name("Sheet1", load_merged_cells=False).to_python() == [
        table.column_names,
        ["", -3, day.date(), True, "=1+1"],
        [1.5, "100000000000000001", moment, "", " <b>&amp; "],
        ["inf", "", "1850-01-02 00:00:00", False, "a\x01_x0041_\n"],
        ["", 0, "", True, ""],
    ]
