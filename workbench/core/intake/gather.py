"""Collects the rows of a file that belong to its table: all of them, or a uniform sample drawn in one pass."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import progress
from workbench.core.intake import receipt as why
from workbench.core.intake.cells import Cells, joined
from workbench.core.intake.foot import LAST_ROWS, Foot, find_foot
from workbench.core.intake.header import unique
from workbench.core.intake.limits import Budget
from workbench.core.intake.opening import Opened
from workbench.core.intake.receipt import Receipt
from workbench.core.intake.replay import row_lots
from workbench.core.intake.source import Sampling, Unreadable
from workbench.core.intake.values import empty_rows

FIRST_ROWS = 100
VALUE_BYTES = 8


@dataclass(frozen=True)
class Gathered:
    cells: Cells
    foot: Foot
    skipped: tuple[int, ...]
    blank_rows_until: int
    sampling: Sampling | None


def keeps_blank_rows(opened: Opened) -> bool:
    """In a table of one column, a blank row is a missing value."""
    one_column = opened.decided.delimiter == "none" or len(opened.names) == 1
    return opened.options.keep_blank_rows or one_column or opened.decided.typed


def may_have_foot(opened: Opened) -> bool:
    return opened.decided.format in ("text", "workbook") and not opened.decided.baskets


def repeats_header(opened: Opened, cells: Cells) -> np.ndarray:
    """Files that were joined end to end have their header again at each seam."""
    header = opened.head[opened.header.start] if opened.header.rows and opened.head else []
    names = [(column, name.strip()) for column, name in zip(cells.columns, header, strict=False) if name.strip()]
    found = np.full(len(cells), len(names) > 1 and not opened.options.keep_repeated_header)
    for column, name in names:
        if not found.any():
            break
        found &= pc.equal(pc.utf8_trim(column, " \ufeff"), name).fill_null(False).to_numpy(False)
    return found


class Sampler:
    """Each row draws a lot, and the lowest win. The last rows are held whole, until it is known which are totals."""

    def __init__(self, rows: int) -> None:
        self.rows, self.seen = rows, 0
        self._cut = 1.0

    def thinned(self, parts: list[Cells]) -> list[Cells]:
        if sum(map(len, parts)) < self.rows * 1.25 + 100_000:
            return parts
        cells = joined(parts)
        lots = row_lots(cells.numbers)
        self._cut = min(self._cut, np.partition(lots, self.rows + LAST_ROWS)[self.rows + LAST_ROWS])
        lots[-LAST_ROWS * 2 :] = 0
        self.seen += int((lots > self._cut).sum())
        return [cells[lots <= self._cut]]

    def drawn(self, cells: Cells) -> tuple[Cells, Sampling | None]:
        if len(cells) <= self.rows and not self.seen:
            return cells, None
        lots = row_lots(cells.numbers)
        cut = float(np.sort(lots)[: self.rows][-1])
        return cells[lots <= cut], Sampling(rows=int((lots <= cut).sum()), of=self.seen + len(cells), cut=cut)


def gather(opened: Opened, receipt: Receipt, preview: bool = False) -> Gathered:
    """A preview stops after the first part of a large file."""
    options, name, start = opened.options, opened.path.name, opened.header.start
    receipt.skip(why.TITLE, range(1, start + 1), opened.head)
    sampler, budget = Sampler(options.sample) if options.sample else None, Budget(name)
    parts: list[Cells] = []
    skipped: list[int] = []
    held = rows = 0
    for place, cells in enumerate(opened.batches(), start=1):
        if (again := repeats_header(opened, cells)).any():
            receipt.skip(why.REPEATED, cells.numbers[again], cells[again].rows())
            skipped += cells.numbers[again].tolist()
        blank = np.zeros(len(cells), bool) if keeps_blank_rows(opened) else empty_rows(cells.columns, len(cells))
        receipt.skip(why.BLANK, cells.numbers[blank])
        parts.append(cells[~(blank | again)])
        if preview and opened.done < 1:
            break
        held += sum(column.get_total_buffer_size() for column in cells.columns)
        held += len(cells) * (len(cells.columns) + 1) * VALUE_BYTES
        rows += len(cells)
        wanted = min(rows / opened.done, sampler.rows * 2.5) if sampler else rows / opened.done
        budget.check(held / rows * wanted, wanted)
        parts = sampler.thinned(parts) if sampler else parts
        first = _first_rows(opened, cells) if place == 1 and opened.done < 1 else None
        progress.report(f"Reading {name}", opened.done, 1.5, first)
    for long in opened.long_rows:
        receipt.skip(why.LONG, long.numbers, long.rows())
        skipped += long.numbers.tolist()
    cells = _without_blank_end(opened, parts, receipt)
    foot = _foot(opened, cells, whole=not (sampler and sampler.seen)) if not preview or opened.done == 1 else Foot()
    for row, reason in enumerate(foot.reasons, start=len(cells) - len(foot.reasons)):
        receipt.skip(reason, cells.numbers[row : row + 1], cells[row : row + 1].rows())
        skipped.append(int(cells.numbers[row]))
    cells = cells[: len(cells) - len(foot.reasons)]
    last = int(cells.numbers[-1]) if keeps_blank_rows(opened) else 0
    cells, sampling = sampler.drawn(cells) if sampler else (cells, None)
    return Gathered(cells, foot, tuple(sorted(skipped)), last, sampling)


def _first_rows(opened: Opened, cells: Cells) -> pa.Table:
    names = unique(opened.names + [""] * (len(cells.columns) - len(opened.names)))
    some = np.arange(min(FIRST_ROWS, len(cells)))
    return pa.table([column[:FIRST_ROWS].take(some) for column in cells.columns], names)  # A slice would pickle whole.


def _without_blank_end(opened: Opened, parts: list[Cells], receipt: Receipt) -> Cells:
    cells = joined(parts) if parts else Cells([], np.arange(0))
    if keeps_blank_rows(opened) and not opened.decided.typed and not opened.options.keep_blank_rows:
        end = int(np.flatnonzero(~empty_rows(cells.columns, len(cells))).max(initial=-1)) + 1
        receipt.skip(why.BLANK, cells.numbers[end:])
        cells = cells[:end]
    if not len(cells):
        remedies = {"Read its first row as data": {"header_row": 0}} if opened.head and opened.header.rows else {}
        raise Unreadable(f"“{opened.path.name}” has a header but no rows. Choose a file that holds data.", remedies)
    return cells


def _foot(opened: Opened, cells: Cells, whole: bool) -> Foot:
    rows = opened.options.footer_rows
    if rows is not None and rows >= len(cells):
        raise Unreadable(f"“{opened.path.name}” has no rows left once {rows:,} are skipped at its foot.", {})
    if rows is not None:
        return Foot((why.NOTE,) * rows)
    return find_foot(cells, whole) if may_have_foot(opened) else Foot()
