"""Finding the table in a file."""

from pathlib import Path

import pytest

from workbench.core.errors import Refusal
from workbench.core.intake import text
from workbench.core.intake.receipt import unpack

TABLE = {"name": ["Ann", "Bo", "Cy"], "age": [31, 45, 28], "pay": [10.5, 20.25, 7.0]}
ROWS = "Ann,31,10.5\nBo,45,20.25\nCy,28,7.0\n"
CLEAN = "name,age,pay\n" + ROWS
SAME = {
    **{f"delimiter {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", "    ", ", ", " | ", "::")},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",\n", ",,\r\n")},
    "no last line end": CLEAN.strip(),
    "titles": "Staff\nMade on 2024-01-02, by the office\n\n" + CLEAN,
    "padded titles": "Staff,,\n,,\nRows:,3,\n" + CLEAN,
    "details": "Source,Payroll\nYear,2024\n\n" + CLEAN,
    "comments": "# one, two, three\n# four\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "margin": "".join(f",{line}\n" for line in ["Staff,,", ",,", *CLEAN.split()]),
    "fence": f"```csv\n{CLEAN}```\n",
    "markdown": "| name | age | pay |\n|---|---:|---|\n" + "".join(f"|{r.replace(',', '|')}|\n" for r in ROWS.split()),
    "blank rows": CLEAN.replace("Bo", "\n  \n,,\nBo") + ",,\n\x1a",
    "delimiter after data only": "name,age,pay\n" + ROWS.replace("\n", ",\n"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("Bo\t", "Bo\t\t"),
    "no units": CLEAN.replace("Ann", ",-,-\nAnn"),
    "header again": CLEAN.replace("Cy", "name,age,pay\nCy"),
    "total": CLEAN + "Total,,37.75\n",
    "total in Korean": CLEAN + "합계,104,37.75\n",
    "total by its sums": CLEAN + "Yhteensä,104,37.75\n",
    "total beside a rate": CLEAN + "Razem,34.7,37.75\n",
    "total with no label": CLEAN + ",104,37.75\n",
    "total and mean": CLEAN + "Total,104,37.75\nAverage,34.67,12.58\n",
    "total and notes": CLEAN + "Total,104,37.75\n\nSource: the office\nAll rights reserved\n",
    "notes": CLEAN + "※ 단위: 원\n",
    "quotes after spaces": CLEAN.replace(",31", ', "31"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("case", SAME)
def test_the_same_table(read, case):
    found = read(SAME[case])
    assert found.cells == TABLE
    assert not found.notes


@pytest.mark.parametrize(
    ("contents", "cells"),
    [
        (ROWS, {f"column {at}": cells for at, cells in enumerate(TABLE.values(), start=1)}),
        ("a,a,,b\n1,2,3,4\n", {"a": [1], "a (2)": [2], "column 3": [3], "b": [4]}),
        (",x\n0,5\n1,7\n", {"column 1": [0, 1], "x": [5, 7]}),
        ("x,y\nr1,1,2\nr2,3,4\n", {"column 1": ["r1", "r2"], "x": [1, 3], "y": [2, 4]}),
        ("a,b,c\n1,2\n3\n4,5,6\n", {"a": [1, 3, 4], "b": [2, None, 5], "c": [None, None, 6]}),
        ("a\tb\tc\n1\t\t3\n4\t5\t6\n", {"a": [1, 4], "b": [None, 5], "c": [3, 6]}),
        ("who,n\nAnn,1\nBo,7\nCy\n", {"who": ["Ann", "Bo", "Cy"], "n": [1, 7, None]}),
        ("who,n\nAnn,few\nBo,7\nCy,9\n", {"who": ["Ann", "Bo", "Cy"], "n": ["few", "7", "9"]}),
        ("who,n,m\nAnn,,\nBo,7,1\nCy,9,5\n", {"who": ["Ann", "Bo", "Cy"], "n": [None, 7, 9], "m": [None, 1, 5]}),
        ("city,2020,2021\nSeoul,5,6\nBusan,7,9\n", {"city": ["Seoul", "Busan"], "2020": [5, 7], "2021": [6, 9]}),
        ("0,1,2\n5,3,9\n2,8,4\n", {"0": [5, 2], "1": [3, 8], "2": [9, 4]}),
        ("id,In,,Out,\n,a,b,a,b\nx,1,2,3,4\n", {"id": ["x"], "In a": [1], "In b": [2], "Out a": [3], "Out b": [4]}),
        (
            ",2023,,2024,\nid,a,b,a,b\nx,1,2,3,4\n",
            {"id": ["x"], "2023 a": [1], "2023 b": [2], "2024 a": [3], "2024 b": [4]},
        ),
        ("who,mass,size\n,kg,cm\nAnn,60,170\n", {"who": ["Ann"], "mass kg": [60], "size cm": [170]}),
        ("price\n1,5\n\n2,25\n\n", {"price": [1.5, None, 2.25]}),
        ("full name\nAnn Lee\nBo Kim\n", {"full name": ["Ann Lee", "Bo Kim"]}),
        ("say\nyes, of course\nno\nwell, maybe, later\n", {"say": ["yes, of course", "no", "well, maybe, later"]}),
        ("tags\na|b\nc\nd|e|f\n", {"tags": ["a|b", "c", "d|e|f"]}),
        ("1,5;2,5\n3,5;4,75\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.75]}),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", {"id": [1, 2], "tags": ["a;b;c", "d;e;f"]}),
        ("city      n\nNew York  1\nRome      2\n", {"city": ["New York", "Rome"], "n": [1, 2]}),
        ('item,n\n5" disk,1\n"a\n\nb",2\n', {"item": ['5" disk', "a\n\nb"], "n": [1, 2]}),
        ("colour,n\n#ff0000,1\n#00ff00,2\n", {"colour": ["#ff0000", "#00ff00"], "n": [1, 2]}),
        ("#id,n\n1,5\n2,7\n", {"#id": [1, 2], "n": [5, 7]}),
        ("Sales, Q1\nwho,n\nAnn,1\nBo,4\n", {"who": ["Ann", "Bo"], "n": [1, 4]}),
        ("who, n\nAnn,1\nBo,4\n", {"who": ["Ann", "Bo"], "n": [1, 4]}),
        ('a,b\n"x \\"q\\", y",1\n"z",2\n', {"a": ['x "q", y', "z"], "b": [1, 2]}),
        ('a,b\n"C:\\x\\",1\n"z",2\n', {"a": ["C:\\x\\", "z"], "b": [1, 2]}),
        ("id,n\n1,3\n2,5\nx7,\n", {"id": ["1", "2", "x7"], "n": [3, 5, None]}),
        (
            "k,n,rate\nA,100,1\nB,250,3\nC,420,3\nWorld,770,2\n",
            {"k": list("ABC"), "n": [100, 250, 420], "rate": [1, 3, 3]},
        ),
        ("a,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}),
        (
            "film,n\nUp,4\nJaws,9\nBig,2\nTotal Recall,7\n",
            {"film": ["Up", "Jaws", "Big", "Total Recall"], "n": [4, 9, 2, 7]},
        ),
        ("a,b\n1,10\n2,20\n3,30\n", {"a": [1, 2, 3], "b": [10, 20, 30]}),
        ("k,a,b\nx,1,10\ny,2,20\nz,3,30\n", {"k": ["x", "y", "z"], "a": [1, 2, 3], "b": [10, 20, 30]}),
        ("k,n\nTotal,9\nmen,4\nTotal,13\n", {"k": ["Total", "men", "Total"], "n": [9, 4, 13]}),
    ],
)
def test_layouts(read, contents, cells):
    assert read(contents).cells == cells


def test_a_total_that_may_be_chance_is_kept_and_named(read):
    found = read("k,n\na,1\nb,2\nc,3\nd,6\n")
    assert found.cells["n"] == [1, 2, 3, 6]
    assert found.after("totals").cells["n"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("contents", "topic", "before", "after"),
    [
        ("id,1,2,3\na,5,6,1\nb,2,9,4\n", "header", 2, 3),
        ("yes,no\nyes,no\nno,yes\nno,no\n", "header", 4, 2),
        ("k,a,b,c\nAnn,x,y,z\nBo,3,4,5\nCy,1,2,9\n", "header", 2, 3),
        ("a,b\n1,2\n\nx,y\n3,4\n", "titles", 1, 3),
    ],
)
def test_a_layout_in_doubt_is_named(read, contents, topic, before, after):
    found = read(contents)
    assert (len(found.frame), len(found.after(topic).frame)) == (before, after)


def test_the_total_of_a_long_table(read):
    rows = "".join(f"r{n};{n % 97},5\n" for n in range(3000))
    total = sum(n % 97 + 0.5 for n in range(3000))
    assert len(read(f"k;n\n{rows}Celkem;{total:.0f}\n").frame) == 3000


def test_baskets(read):
    found = read("milk,bread\nbread,eggs,jam\nmilk\njam,milk,eggs,tea\neggs,bread\n")
    assert found.cells["item 1"] == ["milk", "bread", "milk", "jam", "eggs"]
    assert found.cells["item 4"] == [None, None, None, "tea", None]


def test_options_override_the_layout(read):
    found = read("x,y,z\n" + CLEAN + "Total,104,37.75\n", header_row=2, footer_rows=0)
    assert found.cells["age"] == [31, 45, 28, 104]
    assert read(CLEAN, header_row=0).cells["column 2"] == ["age", "31", "45", "28"]


def test_the_receipt_lists_what_was_done(read):
    found = read("Staff\n\nname,pay\nAnn ,$5\n\nBo,n/a\nCy,7\nTotal,12\n")
    assert found.source.summary == (
        "UTF-8, skipped 2 title lines, 1 blank row and 1 totals row, 1 column read as numbers, 1 cell read as missing"
    )
    rows, cells = ([tuple(r.values()) for r in unpack(found.receipt[name]).to_pylist()] for name in ("rows", "cells"))
    assert [(number, text) for number, _, text in rows] == [(1, "Staff"), (2, ""), (5, ""), (8, "Total | 12")]
    assert cells == [("name", 4, "Ann ", "Ann"), ("pay", 6, "n/a", "missing"), ("pay", 4, "$5", "5")]


def test_a_long_row_is_reported_by_its_line(read):
    with pytest.raises(Refusal, match=r"Line 4 .* has 3 cells where the table has 2") as refused:
        read('a,b\n"x\ny",1\nSmith, J,2\nz,3\n')
    skip, keep = (action.change for action in refused.value.actions)
    skipped = read(Path(skip.path), **dict(skip.options))
    assert skipped.cells["b"] == [1, 3]
    assert "long_rows" in skipped.notes
    assert read(skipped.path, **dict(keep.options)).cells["column 3"] == [None, 2, None]


@pytest.mark.parametrize("later", ["z,3\n", '"z",3\nw,4\n'])
def test_an_unclosed_quote_is_reported_by_its_line(read, later):
    contents = f'a,b\nx,1\n"y,2\n{later}'
    with pytest.raises(Refusal, match=r"Line 3 .* quote that is not closed"):
        read(contents)
    assert read(contents, quote="none").cells["b"][:3] == [1, 2, 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_blocks_may_end_anywhere(read, monkeypatch, encoding):
    monkeypatch.setattr(text, "BLOCK", 510)
    notes = ['서울특별시 "강남구",\r\n역삼동', "부산광역시", '5" 디스크']
    cells = ['"서울특별시 ""강남구"",\r\n역삼동"', *notes[1:]]
    contents = "번호,주소\r\n" + "".join(f"{n},{cells[n % 3]}\r\n" for n in range(300))
    assert read(contents.encode(encoding)).cells == {"번호": list(range(300)), "주소": notes * 100}
    with pytest.raises(Refusal, match="Line 402 "):
        read((contents + "1,2,3\r\n").encode(encoding))


def test_letters_that_come_late_settle_the_encoding(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 512)
    found = read(("id,city\n" + "1,Seoul\n" * 127 + "2,서울특별시 강남구 역삼동\n" * 9).encode("cp949"))
    assert found.cells["city"][-1] == "서울특별시 강남구 역삼동"
    assert "“서울특별시”" in found.notes["encoding"].message
