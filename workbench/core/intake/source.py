"""Where a table came from, and every decision that was made in reading it."""

from pydantic import Field

from workbench.core.frames import ColumnType
from workbench.core.notes import Note
from workbench.core.spec import Spec, new_id, option


class ImportOptions(Spec):
    """What the analyst overrides. Each option is also one of the command line."""

    kind = "import_options"
    encoding: str | None = option(None, "Encoding", "How the file's bytes stand for letters.", blank="Detect")
    delimiter: str | None = option(None, "Delimiter", "The character between cells.", blank="Detect")


class OpenFile(Spec):
    """An action's change: read a file as a new table."""

    kind = "open_file"
    path: str
    options: ImportOptions = ImportOptions()


class Decisions(Spec):
    """Enough to read the file again with nothing detected."""

    kind = "import_decisions"
    encoding: str
    delimiter: str
    types: dict[str, ColumnType]


class Source(Spec):
    kind = "source"
    id: str = Field(default_factory=new_id)
    path: str
    options: ImportOptions
    decisions: Decisions
    summary: str  # One line on how the file was read.
    notes: tuple[Note, ...] = ()
