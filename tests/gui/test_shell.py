"""What surrounds the pages: search, preferences, help, messages and the keyboard."""

import subprocess
import sys
import threading

import pyarrow as pa
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from tests.tables import customers
from workbench.core.analyses.discover.clusters.clustering import ClusterView
from workbench.core.catalogues import ANALYSES, FEATURE_STEPS, TABLE_STEPS
from workbench.core.intake.source import OpenFile
from workbench.core.notes import Action
from workbench.core.parallel import cores
from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.spec import Spec, option
from workbench.core.versions import versions
from workbench.gui import faults, theme
from workbench.gui.focus import stops
from workbench.gui.manual import Manual
from workbench.gui.search import Search
from workbench.gui.widgets.form import Form
from workbench.gui.window import Window
from workbench.jobs.worker import Failure


def cores_of_worker(_workspace):
    return cores()


def test_the_shell(analyst, tmp_path, monkeypatch, request):
    window, session, file = analyst.window, analyst.session, tmp_path / "a.csv"
    customers().to_csv(file, index=False)

    session.first_rows = pa.table({"x": [1, 2, 3]})
    session.changed()
    assert window.desk.first_rows.isVisible()
    assert window.desk.first_rows.cells.rowCount() == 3
    session.failed(Failure("Too large.", actions=(Action(text="Read a part", change=OpenFile(path=str(file))),)))
    analyst.click("Read a part")
    assert session.state().schema.rows == 240
    assert not window.banner.isVisible()
    assert not window.desk.first_rows.isVisible()
    analyst.open(tmp_path / "absent.csv")
    assert window.banner.isVisible()
    analyst.press("Ctrl+4")
    assert (session.project.page, window.banner.isVisible()) == ("Model", False)

    window.navigation.setFocus()
    visited = []
    for _ in range(len(order := list(stops(window.centralWidget())))):
        visited.append(QApplication.focusWidget())
        analyst.qtbot.keyClick(visited[-1], Qt.Key.Key_Tab)
    enabled = [widget for widget in order if widget.isEnabled()]
    assert visited[: len(enabled)] == enabled
    assert enabled[:2] == [window.navigation, window.tables]
    shell = [widget for widget in order if not analyst.page.isAncestorOf(widget)]
    assert all(each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()) for each in shell)

    analyst.press("Ctrl+K")
    search = analyst.find(Search)
    listed = {command.name for command in search.matches}
    views = [kind for kinds in ANALYSES.values() for kind in kinds if kind.needs_run or kind.suits(session.scope())]
    assert listed >= {
        "Save",
        "Report",
        "Preferences…",
        *(kind.label for kind in (*views, *TABLE_STEPS, *FEATURE_STEPS)),
    }
    analyst.qtbot.keyClick(search.line, Qt.Key.Key_Down)
    assert search.list.currentIndex().row() == 1
    analyst.type("Search", "distrib")
    assert (session.project.page, analyst.page.pane.view.analysis.label) == ("Explore", "Distribution")

    analyst.press("F1")
    assert analyst.find(Manual).text.source().fileName() == "explore.md"
    analyst.menu("Tutorial")
    text = analyst.find(Manual).text
    assert text.source().fileName() == "tutorial.md"
    assert text.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("pictures/data.png"))
    text.setSource(QUrl("prepare.md#formulas"))  # As a click on a link does.
    assert analyst.find(Manual).contents.currentItem().text() in text.document().firstBlock().text()
    assert text.verticalScrollBar().value() > 0
    analyst.find(Manual).close()
    analyst.menu("About")
    analyst.find(QLabel, lambda label: versions()["scikit-learn"] in label.text())
    analyst.click("Close")

    request.addfinalizer(lambda: theme.apply("light"))
    analyst.menu("Preferences")
    analyst.choose("Theme", "Dark")
    analyst.choose("Processor cores", "1")
    assert analyst.named(QLineEdit, "Dask cluster").text() == ""
    analyst.click("Close")
    assert theme.is_dark()
    answers = []
    session.start("Counting", cores_of_worker, lane="view", done=answers.append)
    analyst.wait()
    assert answers == [1]

    before = session.project
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    faults.watch(window.report)
    window.menus.undo.triggered.connect(lambda: 1 / 0)
    analyst.menu("Undo")
    analyst.click("Copy the details")
    assert "unexpected" in window.banner.text.text()
    assert QApplication.clipboard().text() == analyst.faults.pop()
    assert "ZeroDivisionError" in faults.log_file().read_text("utf-8")
    analyst.menu("Redo")
    assert session.project == before

    window.resize(700, 560)
    size = window.size()
    window.leave()
    again = Window(bare=True)
    assert again.size().height() == size.height()
    again.deleteLater()


def test_the_first_paint_waits_for_nothing_that_it_does_not_need():
    program = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.gui import app

def loading(window, files, steps=app._loading):
    print([name for name in ("pydantic", "numpy", "pyarrow", "workbench.session") if name in sys.modules])
    yield from steps(window, files)
    print([name for name in ("pandas", "sklearn", "matplotlib", "scipy") if name in sys.modules])
    print(len(window.session.pool.workers))
    window.close()

app._loading = loading
sys.exit(app.run_window([]))
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, timeout=120)
    assert printed.stdout.split() == [b"[]", b"[]", b"2"]
    assert not faults.log_file().exists()


def test_a_tick_box_changes_its_option(qtbot):
    class Options(Spec):
        tidy: bool = option(False, "Tidy")

    qtbot.addWidget(form := Form())
    form.edit(Options(), Scope(Schema()))
    form.show()
    box = form.editors["tidy"].box
    for wanted in (True, False):
        qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(8, box.height() // 2))
        assert form.spec.tidy is wanted


def test_a_view_found_by_search_keeps_the_options_of_its_family(analyst, tmp_path):
    customers(60).to_csv(tmp_path / "customers.csv", index=False)
    analyst.open(tmp_path / "customers.csv")
    scope = analyst.session.scope()
    first, second, *_ = (kind for kind in ANALYSES["Discover"] if issubclass(kind, ClusterView) and kind.suits(scope))
    analyst.session.show(first(k=5).fill(scope))
    analyst.press("Ctrl+K")
    analyst.type("Search", second.label)
    shown = analyst.page.pane.view.analysis
    assert (type(shown), shown.k) == (second, 5)
