"""Bringing tables in through the window: samples, the receipt, the import dialog and the clipboard."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QPushButton

from tests.analyst import LEFT
from workbench.gui.import_dialog import ImportDialog
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.receipt import ReceiptDialog


def shown(analyst):
    cells = analyst.find(Grid).cells
    return {
        name: [cells.value(row, at) for row in range(min(cells.rowCount(), 50))] for at, name in enumerate(cells.names)
    }


def test_a_picture_opens_on_its_segments(analyst, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype="uint8")).save(tmp_path / "꽃.jpg")
    analyst.open(tmp_path / "꽃.jpg")
    assert analyst.page.pane.shown.summary == "Every pixel takes the nearest of 5 colours."
    analyst.click("Add to the table")
    schema = analyst.session.state().schema
    assert (schema.rows, schema.by_name["Colour"].distinct) == (600, 5)


def test_samples_the_receipt_and_the_dialog(analyst, tmp_path):
    session = analyst.session
    analyst.qtbot.mouseClick(analyst.named(QPushButton, "Customers"), LEFT)
    analyst.wait()
    assert "skipped 3 title lines and 1 totals row" in analyst.page.receipt.line.text()
    analyst.click("Blank -999")
    assert session.state().schema.by_name["Satisfaction"].missing > 50
    assert not session.project.table.source.notes

    analyst.click("Receipt")
    analyst.tab("Skipped rows (4)")
    assert shown(analyst)["Text"][1] == "As of 31/12/2025"
    analyst.tab("Columns")
    receipt = analyst.find(ReceiptDialog)
    columns = receipt.columns
    analyst.qtbot.mouseClick(columns.head.viewport(), LEFT, pos=QPoint(15, 10))  # Sorts by name.
    analyst.qtbot.mouseClick(columns.viewport(), LEFT, pos=columns.visualRect(columns.cells.index(1, 0)).center())
    assert receipt.retyper.columns.currentText() == "Comment"
    analyst.choose("Column to read", "Discount")
    analyst.choose("Read as", "Text, as written")
    assert "5%" in shown(analyst)["Discount"]
    analyst.click("Receipt")
    analyst.click("Keep the foot")
    assert session.state().schema.rows == 2413
    analyst.menu("Undo")
    assert session.state().schema.rows == 2412
    assert len(session.project.tables) == 1

    file = tmp_path / "매출.csv"
    file.write_bytes("지점:날짜:매출\n서울특별시:01/02/2024:10\n부산광역시:03/04/2024:20:x\n".encode("cp949"))
    analyst.files.append(file)
    analyst.menu("Import with options")
    dialog = analyst.find(ImportDialog)
    assert "서울특별시:01/02/2024" in dialog.raw.toPlainText()
    analyst.type("Another delimiter", ":")
    assert "Line 3" in dialog.notes.notes[0].message
    analyst.click("Add columns for them")
    analyst.choose("Date order", "Day first")
    assert [date.month for date in shown(analyst)["날짜"]] == [2, 4]
    analyst.qtbot.mouseClick(analyst.find(QPushButton, lambda button: button.text() == "Import"), LEFT)
    analyst.wait()
    assert shown(analyst)["column 4"] == [None, "x"]
    analyst.click("Windows-1252")
    assert "지점" not in shown(analyst)

    QApplication.clipboard().setText(" ")
    analyst.menu("Paste a table")
    assert "holds no table" in analyst.window.banner.text.text()
    QApplication.clipboard().setText("이름\t금액\n가\t₩1,200\n나\t(₩300)\n")
    analyst.menu("Paste a table")
    assert shown(analyst) == {"이름": ["가", "나"], "금액": [1200, -300]}
    QApplication.clipboard().clear()

    analyst.menu("Open a sample")
    analyst.qtbot.mouseClick(analyst.named(QPushButton, "Iris"), LEFT)
    analyst.wait()
    assert session.state().schema.by_name["species"].distinct == 3
