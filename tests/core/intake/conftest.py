import pandas as pd
import pytest

from workbench.core import intake
from workbench.core.calls import build
from workbench.core.frames import to_frame
from workbench.core.intake.source import ImportOptions


class Read:
    """A file as it was read. Whatever it was, a script must read the same frame from it."""

    def __init__(self, path, options):
        read = intake.read(path, options)
        self.path, self.table, self.source, self.receipt = path, read.table, read.source, read.receipt
        self.frame, self.cells, self.types = to_frame(read.table), read.table.to_pydict(), read.source.decisions.types
        self.notes = {note.topic: note for note in read.source.notes}
        pd.testing.assert_frame_equal(build(intake.reading_call(read.source)), self.frame, check_exact=True)

    def after(self, topic, action=0):
        """Read again, by a button of a warning."""
        return Read(self.path, self.notes[topic].actions[action].change)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read a file, or text or bytes that are first saved."""

    def read(contents, name="table.csv", **options):
        path = contents
        if isinstance(contents, str | bytes):
            path = tmp_path_factory.mktemp("file") / name
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return Read(path, ImportOptions(**options))

    return read
