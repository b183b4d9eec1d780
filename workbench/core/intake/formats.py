"""What kind of file this is, told by its contents, and which of its sheets to read."""

import zipfile
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.intake.limits import MOST_WORKBOOK, Budget, size
from workbench.core.intake.source import Decisions, Unreadable
from workbench.core.words import quoted

WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".tab", ".data", ".dat", ".jsonl", ".ndjson")
SHEET_OVERHEAD = 4  # Bytes of memory for each of a workbook's own, unpacked.


def identify(path: Path, wanted: str | None) -> Decisions:
    """The format and the sheets. `sheet` is left empty for a workbook where none is asked for."""
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PAR1") and b"\x15" in start:
        return Decisions(format="parquet")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _workbook(path, wanted, path.stat().st_size * 2)
    if start.startswith(b"%PDF-"):
        raise Refusal(f"“{path.name}” is a PDF document, not a table. Save its table as CSV and open that.")
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Decisions()
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
    except zipfile.BadZipFile as error:
        raise Refusal(f"“{path.name}” is damaged or incomplete. Get a new copy.") from error
    if any(member.flag_bits & 1 for member in members):
        raise Refusal(f"“{path.name}” is locked with a password. Unpack it, and open what it holds.")
    if WORKBOOK_PARTS & {member.filename for member in members}:
        return _workbook(path, wanted, sum(member.file_size for member in members))
    members = [member for member in members if not Path(member.filename).name.startswith(".")]
    tables = [member for member in members if member.filename.lower().endswith(TEXT_ENDINGS)]
    tables = tables or [member for member in members if "." not in member.filename or member.filename.endswith(".json")]
    if not tables:
        raise Refusal(f"“{path.name}” holds no CSV or other text table. Unpack it, and open what it holds.")
    names = tuple(member.filename for member in tables)
    largest = max(tables, key=lambda member: (member.filename.lower().endswith("sv"), member.file_size)).filename
    return Decisions(sheet=_chosen(wanted, names, path) if wanted else largest, sheets=names)


def _workbook(path: Path, wanted: str | None, unpacked: int) -> Decisions:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    needed = unpacked * SHEET_OVERHEAD
    if unpacked > MOST_WORKBOOK or not Budget(path.name).admits(needed):
        raise Refusal(
            f"“{path.name}” unpacks to {size(unpacked)} and needs {size(needed)} of memory, which is past the limit "
            "for a workbook. Save the sheet as CSV, which can be sampled."
        )
    try:
        with path.open("rb") as file:
            sheets = CalamineWorkbook.from_filelike(file).sheets_metadata
    except PasswordError as error:
        raise Refusal(f"“{path.name}” is locked with a password. Save a copy without one, and open that.") from error
    except CalamineError as error:
        raise Refusal(f"“{path.name}” is damaged, locked or not a workbook. Save it again, or as CSV.") from error
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    names = tuple(sheet.name for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet)
    return Decisions(format="workbook", sheet=_chosen(wanted, names, path) if wanted else "", sheets=names)


def _chosen(wanted: str, names: tuple[str, ...], path: Path) -> str:
    """By name, or by place from 1."""
    known = {str(place): name for place, name in enumerate(names, start=1)} | {name: name for name in names}
    if wanted not in known:
        raise Unreadable(
            f"“{path.name}” has no sheet “{wanted}”. Choose from {quoted(names, 12)} (--sheet).",
            {f"Read “{name}”": {"sheet": name} for name in names[:4]},
        )
    return known[wanted]
