"""What the cells of a column become."""

import random
from datetime import datetime

import pytest


@pytest.fixture
def column(read):
    def column(cells, name="x", delimiter="\t", **options):
        rows = "".join(f'r{place}{delimiter}"{cell}"\n' for place, cell in enumerate(cells))
        layout = {"encoding": "utf-8", "header_row": 1, "header_rows": 1, "footer_rows": 0}
        return read(f"row{delimiter}{name}\n{rows}", **layout, **options)

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2", "-0,25"], [1.5, 2, -0.25]),
        (["1.234,5", "12"], [1234.5, 12]),
        (["1,234.5", "1,000,000"], [1234.5, 1e6]),
        (["1\xa0234,5", "12 345"], [1234.5, 12345]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200", "-$5", "($7.50)", "$ -", "8"], [1200, -5, -7.5, None, 8]),
        (["1.200,00 €", "5 €"], [1200, 5]),
        (["1,200원", "3,000원"], [1200, 3000]),
        (["22.69%", "5 %"], [22.69, 5]),
        (["12 kg", "7.5kg"], [12, 7.5]),
        (["  7 ", "+8", "−9", "10-", "１２"], [7, 8, -9, -10, 12]),
        (["+1", "+2"], [1, 2]),
        (["1e3", "2.5E-2", ".5", "5.", "inf"], [1000, 0.025, 0.5, 5, float("inf")]),
        (["1", "NA", "?", "-", "n/a", "#DIV/0!", "NaN", "None"], [1, *[None] * 7]),
        (["0", "0.5", "00.75"], [0, 0.5, 0.75]),
        (["1"] * 300 + ["NA", "2.6"], [1] * 300 + [None, 2.6]),
        (["TRUE", "false", "NA"], [True, False, None]),
    ],
)
def test_numbers(column, cells, values):
    found = column(cells)
    assert found.cells["x"] == values
    assert not found.notes


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["1"] * 300 + ["012"],
        ["12345678901234567890", "1"],
        ["9007199254740993", "1"],
        ["+821012345678", "+821087654321"],
        ["0x1F", "0x20"],
        ["010-1234-5678", "010-2345-6789"],
        ["F", "F"],
        ["T", "F"],
        ["NA", "US", "None", "-", "null"],
        ["1.2.10", "1.3.11"],
        ["192.168.0.1", "10.0.0.1"],
        ["2007-08", "2008-09", "2009-10"],
        ["18:00:00", "19:30:00"],
        ["1호선", "2호선"],
        ["$5", "€6"],
        ["1-2", "3-4"],
        ["May", "June"],
    ],
)
def test_text_stays_text(column, cells):
    assert column(cells).cells["x"] == cells


def test_text_is_tidied(column):
    cells = [" a ", "?", "Zu\u0308rich", "\u1100\u1161", "b\xa0c", "'=1+1", "'tis", '=""007""']
    assert column(cells).cells["x"] == ["a", None, "Zürich", "가", "b c", "=1+1", "'tis", "007"]
    assert column(cells[:2], types={"x": "verbatim"}).cells["x"] == ["a ", "?"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[
            (cell, "2024-01-31")
            for cell in (
                *("2024-01-31", "31/01/2024", "1/31/2024", "31.01.2024", "2024/1/31", "2024. 1. 31.", "24. 1. 31."),
                *("2024년 1월 31일", "2024年1月31日", "31 Jan 2024", "January 31st, 2024", "31JAN2024", "31-Jan-24"),
                *("Wed, 31 Jan 2024", "20240131T000000", "2024.01.31 (수)", "1/31/24", "2024.01.31"),
            )
        ],
        ("2024-01-31 9:05", "2024-01-31 09:05"),
        ("1/31/2024 12:05:09 AM", "2024-01-31 00:05:09"),
        ("2024. 1. 31. 오후 3:05:09", "2024-01-31 15:05:09"),
        ("2024-01-31T10:00:00.25+09:00", "2024-01-31 10:00:00.25"),
        ("2024-01-31T10:00:00Z", "2024-01-31 10:00"),
        ("9999-12-31", "9999-12-31"),
        ("31/12/9999", "9999-12-31"),
        ("2024-03", "2024-03-01"),
        ("Mar 2024", "2024-03-01"),
    ],
)
def test_dates(column, cell, value):
    assert column([cell, "-", cell]).cells["x"] == [datetime.fromisoformat(value), None, datetime.fromisoformat(value)]


def test_different_zones_become_utc(column):
    found = column(["2024-01-01T09:00+09:00", "2024-01-01T01:00+01:00"])
    assert found.cells["x"] == [datetime(2024, 1, 1)] * 2


def test_eight_digits_are_a_date_only_under_such_a_name(column):
    assert column(["20240131", "20240201"]).types["x"] == "number"
    assert column(["20240131", "20240201"], "사용일자").cells["사용일자"][1] == datetime(2024, 2, 1)
    assert column(["45322", "45323"], "date").after("serial_dates").cells["date"][0] == datetime(2024, 1, 31)


def test_the_last_row_can_settle_the_order(column):
    found = column(["01/02/2024"] * 500 + ["13/02/2024"])
    assert found.cells["x"][0] == datetime(2024, 2, 1)
    assert not found.notes


def test_a_column_has_one_order(column):
    found = column(["13/02/2024", "02/13/2024"])
    assert found.types["x"] == "text"
    assert "stray_cells" in found.notes


def test_other_columns_settle_a_doubt(read):
    found = read("a;b;c;d\n01/02/2024;25/12/2024;1.200;0,5\n03/04/2024;26/12/2024;3.400;1,25\n")
    assert (found.cells["a"][0], found.cells["c"]) == (datetime(2024, 2, 1), [1200, 3400])
    assert not found.notes
    assert read("a;b\n1,250;0.5\n2,500;1.25\n").cells["a"] == [1250, 2500]


def test_a_doubt_is_named_with_the_other_reading(column):
    dates, numbers = column(["01/02/2024", "03/04/2024"]), column(["1,250", "2,500"], delimiter=";")
    assert {dates.cells["x"][0].month, dates.after("date_order").cells["x"][0].month} == {1, 2}
    assert (numbers.cells["x"], numbers.after("decimal").cells["x"]) == ([1.25, 2.5], [1250, 2500])
    assert not numbers.after("decimal").notes


@pytest.mark.parametrize(("cells", "stray"), [(["1", "2", "3"], "about 4"), (["2024-01-31"] * 3, "2024-02-30")])
def test_a_stray_cell_is_kept_and_named(column, cells, stray):
    found = column([*cells, stray])
    assert found.cells["x"][-1] == stray
    assert stray in found.notes["stray_cells"].message
    assert [value is None for value in found.after("stray_cells").cells["x"]] == [False, False, False, True]


def test_commas_beside_decimal_points_may_be_lists(read):
    assert read('a,b\n"1,2",0.5\n"3,4",1.5\n').after("lists").cells["a"] == ["1,2", "3,4"]


def test_a_sentinel_is_pointed_out(column):
    found = column(["3", "-999", "5", "4"])
    assert found.cells["x"][1] == -999
    assert found.after("sentinel").cells["x"] == [3, None, 5, 4]
    assert not column(["500", "999", "20", "870"]).notes


def test_a_long_sentinel_is_named_as_the_file_has_it(column):
    note = column(["3", "9999999", "5", "4"]).notes["sentinel"]
    assert note.message.startswith("9999999 stands apart")
    assert note.actions[0].text == "Blank 9999999"


def test_more_words_for_missing(column):
    assert column(["3", "tbd", "5"], missing=("tbd",)).cells["x"] == [3, None, 5]


@pytest.mark.parametrize(
    "cell",
    ["3. März 2024", "3 mars 2024", "03-mrt-2024", "3 de marzo de 2024", "3 de março de 2024", "3 Mrz. 24"],
)
def test_months_are_named_in_other_languages_too(column, cell):
    found = column([cell, "1er déc. 2023", "5 May 2024"])
    assert found.cells["x"] == [datetime(2024, 3, 3), datetime(2023, 12, 1), datetime(2024, 5, 5)]


def drawn_words(rows):
    rng = random.Random(rows)

    def word():
        return "".join(rng.choices("abcdefghijklmnop", k=6))

    towns = [word().title() for _ in range(900)]
    makers = {
        "plan": lambda: rng.choice(["basic", "plus", "기업용"]),
        "town": lambda: rng.choice(towns),
        "payment": lambda: rng.choice(["Electronic check", "Mailed check", "Bank transfer (automatic)", "Cash"]),
        "band": lambda: rng.choice(["< 100 DM", "$25,000 to $49,999", "100만원 이상 200만원 미만", "1000-2000"]),
        "item": lambda: f"item_{rng.randrange(5000)}",
        "postcode": lambda: f"0{rng.randrange(1000, 1900)}",
        "name": lambda: f"{word()} {word()}".title(),
        "phone": lambda: f"010-{rng.randrange(10**4):04}-{rng.randrange(10**4):04}",
        "answer": lambda: rng.choice(
            ["배송이 빠르고 포장도 아주 잘 되어 왔어요", "It was not worth the money that I paid"]
        ),
        "customer": lambda: f"C-{rng.randrange(10**9):09}",
        "account": lambda: f"0{rng.randrange(10**9)}",
        "mail": lambda: f"{word()}@{word()}.example",
        "remark": lambda: " ".join(word() for _ in range(9)),
        "amount": lambda: f"{rng.random() * 100:.2f}",
        "day": lambda: f"2024. {rng.randint(1, 12)}. {rng.randint(1, 28)}.",
    }
    return "\n".join([",".join(makers), *(",".join(f'"{make()}"' for make in makers.values()) for _ in range(rows))])


@pytest.mark.parametrize(("rows", "copies"), [(5, 1), (18, 1), (60, 1), (1000, 1), (20_000, 1), (5, 4000)])
def test_types_do_not_depend_on_the_number_of_rows(read, rows, copies):
    header, *lines = drawn_words(rows).splitlines()
    types = read("\n".join([header, *lines * copies])).types
    assert list(types.values()) == [*["category"] * 7, *["text"] * 6, "number", "date"]
