"""An analyst opens the weather service's file, charts the yearly mean, and sends a report with its Korean labels."""

import shutil
import subprocess

import pandas as pd
import pytest

MEAN = "평균기온(℃)"


def test_from_title_rows_to_a_korean_report(analyst, shared, tmp_path):
    file = shared / "wild" / "kr_kma_temperature_title_rows.csv"
    days = pd.read_csv(file, encoding="cp949", skiprows=7).dropna(subset="날짜")
    expected = days.groupby(days["날짜"].str.strip().str[:4])[MEAN].mean().dropna()

    analyst.open(file)
    assert analyst.session.state().schema.names() == list(days.columns)
    analyst.go("Explore")
    analyst.pick("Line over time")
    analyst.choose("For each", "Year")
    assert analyst.page.pane.shown.picture
    analyst.click("Add to report")

    analyst.go("Report")
    analyst.type("Title", "서울의 연평균 기온")
    analyst.files += [tmp_path / f"기온.{ending}" for ending in ("html", "xlsx", "pdf")]
    for _ in range(3):
        analyst.click("Export the report")

    page = (tmp_path / "기온.html").read_text("utf-8")
    for text in ("<h1>서울의 연평균 기온</h1>", f"Mean of {MEAN}", "CP949", "@font-face"):
        assert text in page
    sheets = pd.read_excel(tmp_path / "기온.xlsx", sheet_name=None, header=None, engine="calamine").values()
    years = next(sheet for sheet in sheets if sheet.iloc[0, 0].startswith("Line over time")).iloc[3:].dropna()
    assert dict(zip(years[0], years[1], strict=True)) == pytest.approx(expected.to_dict())
    assert b"+NanumGothic" in (tmp_path / "기온.pdf").read_bytes()
    if shutil.which("pdftotext"):
        text = subprocess.run(
            ["pdftotext", tmp_path / "기온.pdf", "-"], capture_output=True, check=True
        ).stdout.decode()
        assert "서울의 연평균 기온" in text
        assert f"Mean of {MEAN}, by year" in text  # The chart's own axis.
