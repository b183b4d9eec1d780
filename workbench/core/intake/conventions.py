"""Where a column can be read in two ways, the rest of the file decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.intake.columns import Typed, convert
from workbench.core.intake.source import Decisions, ImportOptions

POINT_UNITS = ("$", "US$", "£", "¥", "₩", "₹", "원", "円", "만원", "천원", "명", "개", "건")


@dataclass(frozen=True)
class Conventions:
    options: ImportOptions
    delimiter: str
    proven: frozenset[str]  # The decimal marks and date orders that some column allows alone.
    eastern: bool  # The names are Korean, Japanese or Chinese: the decimal mark is a point, and the year comes first.

    @classmethod
    def of(
        cls, columns: Sequence[Typed], names: Sequence[str], decided: Decisions, options: ImportOptions
    ) -> "Conventions":
        proven = frozenset(column.fits[0] for column in columns if len(column.fits) == 1)
        return cls(options, decided.delimiter, proven, any(re.search("[\u3040-\u9fff가-힣]", name) for name in names))

    def choose(self, typed: Typed, cells: pa.ChunkedArray) -> tuple[str, bool]:
        """The best of a column's readings, and whether it is beyond doubt."""
        for given in (self.options.decimal, self.options.date_order):
            if given in typed.fits:
                return given, True
        return self._decimal(typed, cells) if typed.reading.type == "number" else self._order(typed, cells)

    def _decimal(self, typed: Typed, cells: pa.ChunkedArray) -> tuple[str, bool]:
        point = not pc.any(pc.match_substring(cells, ",")).as_py()
        if point and self.delimiter == "":  # A workbook and JSON hold numbers as numbers.
            return ".", True
        if len(marks := self.proven & {".", ","}) == 1:
            return min(marks), True
        if self.delimiter == "," or self.eastern or typed.reading.unit in POINT_UNITS:
            return ".", "," not in marks or point
        if point and self.delimiter in ("none", "spaces", "gaps"):
            return ".", True
        # 850 beside 1.200 suggests thousands, since decimals that are cut short would show one or two places too.
        grouped = pc.any(pc.match_substring_regex(cells, r"^\D*\d{2,3}\D*$")).as_py()
        if point:
            return "," if grouped and self.delimiter == ";" else ".", False
        return "," if self.delimiter == ";" and not grouped else ".", False

    def _order(self, typed: Typed, cells: pa.ChunkedArray) -> tuple[str, bool]:
        fits, first = typed.fits, cells.filter(typed.values.is_valid())[:1].to_pylist() or [""]
        if len(orders := self.proven & set(fits)) == 1:
            return min(orders), True
        if "ymd" in fits and self.eastern:
            return "ymd", True
        european = "," in self.proven or bool(re.match(r"\d\d?\. ?\d\d?\.", first[0]))
        if "dmy" in fits and (european or re.search("[a-zA-Z]{3}", first[0][:7])):
            return "dmy", "ymd" not in fits or not european
        if "dmy" in fits and self.delimiter == ";":
            return "dmy", False

        def years(order: str) -> int:
            return len(pc.unique(pc.year(convert(cells, typed.reading.but(order=order)).values)))

        return min(fits, key=years) if "ymd" in fits else fits[0], False
