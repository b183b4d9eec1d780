"""The half-written files that `replacing` leaves in the user's folders when its process is killed."""

import math
from contextlib import suppress
from pathlib import Path


def remove_drafts(path: Path, since: float = -math.inf, until: float = math.inf) -> None:
    """Those beside `path` and of its kind, which were last written between two times."""
    with suppress(OSError):
        for draft in path.parent.glob(f".{'[0-9a-f]' * 12}.part*"):
            if draft.name.endswith(f".part{path.suffix}") and since <= draft.stat().st_mtime <= until:
                draft.unlink()
