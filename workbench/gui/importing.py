"""The ways to bring a table in, besides plainly opening a file."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.files import replacing
from workbench.core.intake.samples import write_sample
from workbench.core.intake.source import ImportOptions
from workbench.core.table import Table
from workbench.core.words import unused
from workbench.gui import dialogs
from workbench.gui.files import TABLES
from workbench.jobs.worker import Failure
from workbench.session import Session
from workbench.storage.home import home


def commands(window: QWidget, session: Session) -> list[tuple[str, Callable[[], object], str]]:
    """Entries of the File menu: text, what it does, and its shortcut."""
    return [
        ("&Import with options…", partial(import_file, window, session), "Ctrl+I"),
        ("&Paste a table", partial(paste, session), "Ctrl+Shift+V"),
        ("Open a sa&mple…", partial(choose_sample, window, session), ""),
    ]


def import_file(parent: QWidget, session: Session) -> None:
    from workbench.gui.import_dialog import ImportDialog

    if path := dialogs.ask_to_open(parent, "Import", f"Tables ({TABLES});;All files (*)"):
        ImportDialog(parent.window(), session, path, ImportOptions()).open()


def import_again(parent: QWidget, session: Session, table: Table) -> None:
    from workbench.gui.import_dialog import ImportDialog

    source = table.source
    show = partial(ImportDialog, parent.window(), session, Path(source.path), source.options, table)
    session.may_read(source.path, lambda: show().open())


def paste(session: Session) -> None:
    """The cells go into a file of their own, so that scripts and a change of options can read them again."""
    held = QApplication.clipboard().mimeData()
    if files := [url.toLocalFile() for url in (held.urls() if held else ()) if url.isLocalFile()]:
        session.open(Path(files[0]))
    elif not held or not held.text().strip():
        session.failed(Failure("The clipboard holds no table. Copy some cells, with their header, and paste again."))
    else:
        try:
            folder = home() / "pasted"
            folder.mkdir(exist_ok=True)
            name = unused(f"Pasted {datetime.now():%Y-%m-%d %H.%M}", (path.stem for path in folder.iterdir()))
            with replacing(folder / f"{name}.txt", durable=False) as draft:
                draft.write_bytes(held.text().encode(errors="replace"))
        except OSError as error:
            session.failed(Failure.of(error))
        else:
            session.open(folder / f"{name}.txt", ImportOptions(encoding="utf-8"))


def open_sample(session: Session, name: str) -> None:
    session.start(f"Making the sample {name}", write_sample, name, home() / "samples", done=session.open)


def choose_sample(parent: QWidget, session: Session) -> None:
    from workbench.gui.widgets.plain import button, column, row
    from workbench.gui.widgets.samples import Samples

    def chosen(name: str) -> None:
        dialog.accept()
        open_sample(session, name)

    dialog = dialogs.Dialog(parent, "Open a sample")
    dialog.setLayout(column(Samples(chosen), row(None, button("Cancel", dialog.reject)), margin=18, spacing=14))
    dialog.open()
