"""Where the product's own files are, and how any file is written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries these folders inside the package; a checkout has them beside it.
HOME = PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent
RESOURCES = HOME / "resources"
MANUAL = HOME / "docs"


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` once the block succeeds, so that no one sees half a file."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        draft.touch()
        yield draft
        if durable:
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename in (draft, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # On a read-only disk, this would hide the error that names the analyst's file.
            draft.unlink()
