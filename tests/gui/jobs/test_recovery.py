"""Make a mistake, undo it, kill the program, start again, and carry on."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from tests.analyst import Analyst
from tests.tables import customers
from workbench.storage.project_file import load_project
from workbench.storage.sitting import abandoned


def before_the_crash(analyst, file):
    analyst.open(file)
    analyst.go("Model")
    analyst.choose("Target", "left")
    analyst.press("Ctrl+W")
    assert analyst.page is analyst.window.welcome
    analyst.press("Ctrl+Z")


@pytest.fixture
def crashed(tmp_path):
    file = tmp_path / "고객.csv"
    customers().to_csv(file, index=False)
    command = [sys.executable, "-m", "tests.gui.jobs.test_recovery", file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as program:
        assert program.stdout.readline().strip() == b"ready"
        workers = psutil.Process(program.pid).children(recursive=True)
        program.kill()
    file.unlink()
    return workers


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_work_outlives_a_kill(crashed, analyst, workspace, tmp_path):
    assert crashed
    analyst.until(lambda: not any(map(running, crashed)))
    analyst.careful = True
    analyst.click("Recover")
    session = analyst.session
    assert (session.project.page, session.project.experiment.target) == ("Model", "left")
    assert session.state().schema.rows == 240
    assert analyst.window.isWindowModified()
    analyst.until(lambda: not abandoned())

    analyst.choose("Target", "spend")
    analyst.press("Ctrl+Q")
    assert analyst.answers == ["Save", "Don’t save", "Cancel"]
    analyst.click("Cancel")
    assert analyst.window.isVisible()
    analyst.press("Ctrl+Q")
    analyst.files.append(tmp_path / "work")
    analyst.click("Save")
    assert not analyst.window.isVisible()
    assert load_project(tmp_path / "work.wbench", workspace.store).experiment.target == "spend"
    assert not session.store.root.exists()


if __name__ == "__main__":
    qt_api.set_qt_api("pyside6")
    app = QApplication([])
    before_the_crash(Analyst(QtBot(None), pytest.MonkeyPatch()), Path(sys.argv[1]))
    print("ready", flush=True)
    app.exec()
