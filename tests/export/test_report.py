import datetime
import re
import shutil
import subprocess
import zipfile
from html.parser import HTMLParser

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables import awkward, customers
from workbench.cli import main
from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.discover.recommend.views import Recommend
from workbench.core.analyses.evaluate.confusion import Confusion
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.notes import Action, Note
from workbench.core.project import Project
from workbench.core.report import Added, Report, Written
from workbench.export.report import pages, pdf, workbook, write_report
from workbench.export.report.charts import as_svg
from workbench.export.report.compose import compose
from workbench.export.report.document import Document, Grid, Medium, Paragraph, Section
from workbench.export.report.lettering import width, wrap

MARKUP = "<script>alert(1)</script>"
WORDS_ONLY = Medium(None)


class Sketch(Analysis):
    """Stands for any view: it has a chart and raw rows, and fails where it is told to."""

    kind = "report_test_sketch"
    label = "Sketch"
    fails: str = ""

    def compute(self, subject):
        if self.fails == "refusing":
            raise Refusal("It needs more rows.")
        tables = {"Counts": pd.DataFrame({"Rows": [len(subject.frame)]}), "Own rows": subject.frame.head(3)}
        return Finding("A sketch.", chart=[1, 2], tables=tables, raw=frozenset({"Own rows"}))

    def draw(self, chart, canvas):
        canvas.axes("가로축").plot(chart, color="no such colour" if self.fails == "drawing" else "red")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data
        self.links += re.findall(r"url\((.{5})", data)


def sheets(path):
    """Each sheet's rows, by its name."""
    read = pd.read_excel(path, sheet_name=None, header=None, engine="calamine", dtype=object, na_filter=False)
    return {name: frame.to_numpy().tolist() for name, frame in read.items()}


def adding(project, analysis, tables=False, **more):
    item = Added(table_id=project.table.id, analysis=analysis, **more)
    return project.but(report=project.report.adding(item, tables))


def section(document, key):
    return next(found for found in document.sections if found.key == key)


def test_with_no_arranging_it_tells_the_story(compared):
    workspace, project = compared
    document, run = compose(workspace, project, WORDS_ONLY), project.run
    story = [
        "summary",
        "data",
        "quality",
        "steps",
        "validation",
        "ranking",
        "leaderboard",
        "confusion",
        "caveats",
        "versions",
    ]
    assert [found.key for found in document.sections if found.key in story] == story
    assert f"{run.score():.3f}" in str(section(document, "summary"))
    assert run.chosen in str(section(document, "summary"))
    assert "leans most on “나이”" in str(section(document, "summary"))
    assert "240 rows" in str(section(document, "data"))
    kept = int((customers().visits >= 2).sum())
    assert section(document, "steps").blocks[0].rows[0][2:4] == [240, kept]
    assert "member" in str(section(document, "validation"))
    board = next(block for block in section(document, "ranking").blocks if isinstance(block, Grid))
    assert [row[:2] for row in board.rows] == [(row.name, run.score(row.name)) for row in run.board]
    assert "seed was 7" in str(section(document, "versions"))
    assert "could not be made" not in str(document.left_out)


def test_caveats_say_what_flatters_the_score(compared):
    workspace, project = compared
    run = project.run
    board = tuple(standing.but(tuned=True) for standing in run.board)
    run = run.but(board=board, plan=run.plan.but(rows_sealed=40), opened=3, thresholds={run.chosen: 0.3})
    run = run.but(revealed=(run.chosen,), test_scores={run.chosen: {"roc_auc": 0.6543}})
    document = compose(workspace, project.with_run(run), WORDS_ONLY)
    assert "it is 0.654" in str(section(document, "summary"))
    assert "0.6543" in str(section(document, "ranking"))
    said = str(section(document, "caveats"))
    for words in ("optimistic", "opened 3 times", "probability of 0.3"):
        assert words in said
    everyone = project.with_run(run.but(thresholds={run.chosen: 0.0}))
    assert "probability of 0," in str(section(compose(workspace, everyone, WORDS_ONLY), "caveats"))


def test_a_doubt_about_the_score_stands_in_the_summary(compared):
    workspace, project = compared
    rerun = (Action(text="Rerun", change=project.experiment),)
    notes = tuple(
        Note(topic="leakage", message=f"{name} gives it away.", columns=(name,), actions=rerun)
        for name in ("visits", "member")
    )
    summary = str(section(compose(workspace, project.with_run(project.run.but(notes=notes)), WORDS_ONLY), "summary"))
    assert "visits gives it away" in summary
    assert "member gives it away" not in summary  # No model used it.


def test_what_is_out_of_date_is_left_out_until_it_is_compared_again(compared):
    workspace, project = compared
    project = adding(project, Confusion(title="Mistakes"), run_id=project.run.id, model="Baseline")
    stale = project.with_table(project.table.upto(0))
    document = compose(workspace, stale, WORDS_ONLY)
    assert not {"Leaderboard", "Mistakes", Confusion.label} & {found.heading for found in document.sections}
    assert f"{project.run.score():.3f}" not in str(section(document, "summary"))
    assert "“Mistakes” is left out. It is out of date" in str(section(document, "caveats"))
    again = stale.with_run(compare(workspace, stale.table, stale.experiment))
    added = section(compose(workspace, again, WORDS_ONLY), project.report.items[0].id)
    assert "Model: Baseline." in str(added)
    assert "240" in str(added)


def test_an_added_view_follows_the_other_table_that_it_reads(table_of):
    ratings, titles = table_of(customers(20), "ratings.csv"), table_of(customers(20), "titles.csv")
    item = Added(table_id=ratings.id, analysis=Recommend(titles=titles))
    project = Project(tables=(ratings, titles), report=Report(items=(item,)))
    newer = titles.but(source=table_of(customers(30), "newer.csv").source)
    project = project.with_table(newer)
    assert project.report.items[0].analysis.titles == newer
    assert titles.source not in project.sources()


def test_raw_rows_appear_only_where_they_were_added(compared):
    workspace, project = compared

    def raw(project):
        blocks = (block for found in compose(workspace, project, WORDS_ONLY).sections for block in found.blocks)
        return [block.title for block in blocks if isinstance(block, Grid) and block.raw]

    assert raw(adding(project, Sketch())) == []
    assert raw(adding(project, Sketch(), tables=True)) == ["Own rows"]


@pytest.fixture
def arranged(compared):
    """With a note, a chart of its own, and two views that fail."""
    workspace, project = compared
    for analysis in (Sketch(), Sketch(fails="drawing", title="Broken"), Sketch(fails="refusing", title="Unfit")):
        project = adding(project, analysis)
    note = Written(heading="=HYPERLINK(1)", text=f"똠방각하 {MARKUP}\n{{{{ 7 * 7 }}}} $x$")
    return workspace, project.but(report=project.report.noting(note).but(title="<b>월간 보고서</b>"))


def test_the_web_page_stands_alone_and_keeps_text_as_text(arranged, tmp_path):
    write_report(*arranged, tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert not page.tags & {"script", "link", "iframe", "object"}
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert sum(link.startswith("data:image/svg") for link in page.links) >= 3
    for text in (MARKUP, "<b>월간 보고서</b>", "{{ 7 * 7 }}", "@font-face", "“Broken” is left out", "needs more rows"):
        assert text in page.text


def test_the_pdf_has_pages_vector_charts_and_its_own_korean_font(arranged, tmp_path):
    write_report(*arranged, path := tmp_path / "report.pdf")
    contents = path.read_bytes()
    assert len(re.findall(rb"/Type /Page\b", contents)) >= 3
    assert b"+NanumGothic" in contents
    assert contents.count(b"/FontFile2") == contents.count(b"/Type /FontDescriptor")
    if not shutil.which("pdftotext"):
        pytest.skip("reading the PDF back needs poppler's pdftotext")
    read = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True, encoding="utf-8")
    assert not read.stderr
    for text in ("<b>월간 보고서</b>", f"똠방각하 {MARKUP}", "$x$", "가로축", "“Broken” is left out"):
        assert text in read.stdout


def test_the_pdf_embeds_the_korean_font_once_for_all_its_letters(tmp_path):
    syllables = " ".join(map(chr, range(0xAC00, 0xAC00 + 700)))
    pdf.write(Document("Title", "", [Section("note", "", [Paragraph(syllables)])], {}), path := tmp_path / "a.pdf")
    assert len(set(re.findall(rb"/\w+\+NanumGothic\b", path.read_bytes()))) == 1


@pytest.mark.filterwarnings("error")
def test_many_dots_are_a_picture_and_their_guide_line_is_not():
    def draw(canvas):
        axes = canvas.figure.add_subplot()
        axes.plot(range(5000), ".")
        axes.axline((0, 0), slope=1)

    assert as_svg(draw).count(b"<image") == 1


def test_the_workbook_has_every_table_and_no_formula(arranged, tmp_path):
    write_report(*arranged, path := tmp_path / "report.xlsx")
    book, run = sheets(path), arranged[1].run
    assert book["Leaderboard"][3][:2] == [run.chosen, pytest.approx(run.score())]
    cells = {cell for rows in book.values() for row in rows for cell in row}
    assert {"=1+1", "=HYPERLINK(1)", MARKUP} <= cells
    assert "Own rows" not in book
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_the_workbook_keeps_what_excel_would_spoil(tmp_path):
    cells = ["<r><t>x</t></r>", "{=A1}", "http://a.b", 10**17 + 1, float("inf"), datetime.date(1850, 1, 2), 1.5]
    titles = ["a/b: [c]?" * 9, "A/B: [C]?" * 9, "'", "history", "Report"]
    grids = [Grid(title, ["x"], [(cell,) for cell in cells]) for title in titles]
    workbook.write(Document("", "", [Section("", "Tables", grids)], {}), tmp_path / "book.xlsx")
    book = sheets(tmp_path / "book.xlsx")
    assert len(book) == len(titles) + 1
    assert [row[0] for row in list(book.values())[2][3:]] == [*map(str, cells[:-1]), 1.5]


def test_awkward_tables_get_a_report(workspace, table_of):
    for name, frame in awkward().items():
        document = compose(workspace, Project().with_table(table_of(frame, f"{name}.csv")), WORDS_ONLY)
        assert "could not be made" not in str(document.left_out)
        assert pages.paginate(document).places.keys() >= {"summary", "versions"}


def test_the_command_line_refuses_a_bad_destination_and_writes_nothing(tmp_path, capsys):
    customers(30).to_csv(source := tmp_path / "data.csv", index=False)
    for out, cause in (("r.docx", "Use .html"), ("absent/r.pdf", "does not exist")):
        assert main(["profile", str(source), "--report", str(tmp_path / out)]) == 2
        assert cause in capsys.readouterr().err
    assert main(["profile", str(source), "--report", str(tmp_path / "r.xlsx")]) == 0
    assert {path.name for path in tmp_path.iterdir() if path.is_file()} == {"data.csv", "r.xlsx"}


def test_a_report_never_replaces_the_workbook_that_it_is_about(compared, tmp_path):
    workspace, project = compared
    (path := tmp_path / "data.xlsx").write_bytes(b"the data")
    table = project.table.but(source=project.table.source.but(path=str(path.resolve())))
    with pytest.raises(Refusal, match="came from"):
        write_report(workspace, project.with_table(table), path)
    assert path.read_bytes() == b"the data"


def test_numbers_in_a_column_line_up():
    grid = Grid("", ["score", "year", "mixed"], [(0.5, 1907, 1234567.8), (0.84321, 2020, 0.00123), (None, 1999, 3)])
    assert grid.texts() == [("0.5000", "1907", "1,234,568"), ("0.8432", "2020", "0.00123"), ("", "1999", "3")]


@given(st.permutations("abcdef"), st.sets(st.sampled_from("abcdef")))
def test_arranging_keeps_the_order_and_places_what_is_new(order, new):
    placed = tuple(key for key in order if key not in new)
    arranged = Report(order=(*placed, "gone")).arrange(list("abcdef"))
    assert sorted(arranged) == list("abcdef")
    assert tuple(key for key in arranged if key not in new) == placed
    assert Report().arrange(list(order)) == list(order)


@given(st.text("ab 한글W.", max_size=200), st.integers(20, 300))
def test_wrapping_loses_nothing_and_fits(text, room):
    lines = wrap(text, room, 10)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width(line, 10) <= room + 0.02 for line in lines)


@given(st.integers(1, 24), st.integers(0, 70), st.integers(1, 300))
def test_any_table_stays_inside_the_margins(columns, rows, letters):
    row = ["word " * (letters // 5), *range(columns - 1)]
    grid = Grid("Table", [f"Column number {place}" for place in range(columns)], [row] * rows)
    laid = pages.paginate(Document("Title", "", [Section("a", "A", [Paragraph("Before. " * letters), grid])], {}))
    for sheet in laid.sheets:
        texts = [mark for mark in sheet if isinstance(mark, pages.Text)][:-2]  # The last two are the page's foot.
        assert texts
        assert all(pages.TOP <= text.y <= pages.BOTTOM for text in texts)
        assert all(text.x + width(text.text, text.size, text.bold) <= pages.LEFT + pages.ROOM + 0.1 for text in texts)
