"""Reading a new file as the training file was read."""

from datetime import datetime

import pandas as pd
import pytest

from workbench.core import intake
from workbench.core.errors import Refusal
from workbench.core.frames import to_arrow, type_of
from workbench.core.intake import alike, text
from workbench.core.intake.source import ImportOptions

TRAINING = "code;day;amount;ok\n007;25/12/2023;1.234,5;true\n012;26/12/2023;-999;false\n"


@pytest.fixture
def like(read, tmp_path):
    def like(contents, training=TRAINING, **options):
        (path := tmp_path / "new.csv").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        source = read(training, sentinels={"amount": -999}).source
        return list(intake.read_like(path, source, ImportOptions(**options)))

    return like


def cells(frames):
    return to_arrow(pd.concat(frames), rows=False).to_pydict()


def test_blank_rows_are_kept_to_the_end_when_asked(like):
    new = "code;day;amount;ok\n007;25/12/2023;1;true\n;;;\n012;26/12/2023;2;true\n;;;\n"
    assert cells(like(new, keep_blank_rows=True))["amount"] == [1, None, 2, None]
    assert cells(like(new))["amount"] == [1, 2]


def test_the_training_conventions_settle_a_few_rows(like):
    new = "Export\n\nAMOUNT\tDay\tcode\tnote\n1.250\t01/02/2024\t12\t1.50 \n-999\tn/a\t7\tNA\n"
    assert cells(like(new.encode("utf-16"))) == {
        "amount": [1250, None],
        "day": [datetime(2024, 2, 1), None],
        "code": ["12", "7"],
        "note": ["1.50 ", "NA"],
    }


def test_blank_columns_keep_their_types(like):
    (frame,) = like("code,day,amount,ok,id\n,,,,1\n", TRAINING + "007;27/12/2023;3;true\n")
    assert [type_of(frame[name]) for name in frame] == ["category", "date", "number", "boolean", "text"]


def test_a_file_that_proves_other_conventions(like):
    found = cells(like("day,amount\n2024-02-01,1.250\n2024-02-02,0.5\n"))
    assert (found["day"][0], found["amount"]) == (datetime(2024, 2, 1), [1.25, 0.5])


def test_dates_that_nothing_settles_are_refused(like):
    training, new = "day,n\n2024-01-31,1\n", "day,n\n01/02/2024,1\n"
    with pytest.raises(Refusal, match="--date-order"):
        like(new, training)
    assert cells(like(new, training, date_order="dmy"))["day"] == [datetime(2024, 2, 1)]


def test_an_unreadable_cell_is_not_blanked_in_silence(like):
    new = "code;amount\n1;5\n2;lots\n"
    with pytest.raises(Refusal, match=r"Row 3 .*“lots” in “amount”"):
        like(new)
    assert cells(like(new, blank_unreadable=True))["amount"] == [5, None]


def test_no_header_and_rows_that_add_up(like):
    found = cells(like("a,100\nb,200\nc,300\nd,600\n", training="x,1\ny,5\n"))
    assert found == {"column 1": list("abcd"), "column 2": [100, 200, 300, 600]}


def test_batches_number_the_rows(like, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 1024)
    monkeypatch.setattr(alike, "BATCH_CELLS", 400)
    frames = like("code;amount\n" + "".join(f"{n};{n}\n" for n in range(1000)) + "x;1.250\n")
    assert len(frames) > 3
    assert list(pd.concat(frames).index) == list(range(1001))
    assert pd.concat(frames).amount.tolist() == [*range(1000), 1250]


def test_options_for_the_next_file(read):
    found = read("code;day;amount\n12;01/02/2024;1.250\n", **dict(read(TRAINING).source.options_for_next()))
    assert found.cells == {"code": ["12"], "day": [datetime(2024, 2, 1)], "amount": [1250]}
    assert not found.notes
