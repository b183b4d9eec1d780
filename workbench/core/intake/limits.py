"""How much can be read. The manual states these."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.intake.source import Unreadable

MOST_COLUMNS = 20_000
MOST_CELL = 10_000_000  # Characters.
MOST_LINE = 64 * 2**20
MOST_UNPACKED = 100 * 2**30
MOST_WORKBOOK = 2 * 2**30  # Unpacked. A workbook cannot be read in parts.
MEMORY_SHARE = 0.7
SMALL = 16 * 2**20  # What needs less than this is read without asking the system.


def size(amount: float) -> str:
    return f"{amount / 2**30:,.1f} GB" if amount >= 2**30 else f"{amount / 2**20:,.0f} MB"


def check_columns(columns: int, name: str) -> None:
    if columns > MOST_COLUMNS:
        raise Refusal(
            f"“{name}” has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Check the delimiter, or save it with fewer columns."
        )


def free_memory() -> int:
    """What this process may still take: the least of the machine's free memory and of any cap upon it."""
    import psutil

    return max(0, min([psutil.virtual_memory().available, *_under_process_limits(), *_under_control_groups()]))


def _under_process_limits() -> Iterator[int]:
    if sys.platform != "win32":
        import resource

        import psutil

        used = psutil.Process().memory_info()
        for limit, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
            if (cap := resource.getrlimit(limit)[0]) != resource.RLIM_INFINITY:
                yield cap - taken


def _under_control_groups(root: Path = Path("/sys/fs/cgroup"), own: Path = Path("/proc/self/cgroup")) -> Iterator[int]:
    """A container's cap may be set on its own group or on any above it. Cached files give way, so are not counted."""
    versions = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}
    for line in own.read_text().splitlines() if own.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in versions:
            cap, used = versions[controller]
            for folder in (root / controller / part for part in Path(group.lstrip("/"), "_").parents):
                with suppress(OSError, ValueError, KeyError):  # No such group, or a cap of "max".
                    usage = dict(entry.split() for entry in (folder / "memory.stat").read_text().splitlines())
                    yield int((folder / cap).read_text()) - int(usage[used])


class Budget:
    """Refuses a table as soon as its first part shows that the whole will not fit."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._allowed: float | None = None

    def allowed(self) -> float:
        if self._allowed is None:
            self._allowed = free_memory() * MEMORY_SHARE
        return self._allowed

    def admits(self, needed: float) -> bool:
        return needed < SMALL or needed <= self.allowed()

    def check(self, needed: float, rows: float) -> None:
        if self.admits(needed):
            return
        fitting = max(1, int(rows * self.allowed() / needed / 4))  # The rest is for working with the sample.
        sample = min(1_000_000, int(str(fitting)[0]) * 10 ** (len(str(fitting)) - 1))
        raise Unreadable(
            f"“{self.name}” is too large for memory: its rows, about {float(f'{rows:.2g}'):,.0f}, need {size(needed)}, "
            f"and {size(self.allowed())} can be used. Read a uniform sample of them (--sample {sample}), "
            "or close other programs.",
            {f"Read a sample of {sample:,} rows": {"sample": sample}},
        )
