"""Spreadsheets, and checks on Office files, which are zip archives unless old or encrypted."""

import io
from datetime import date
from zipfile import BadZipFile, ZipFile

from namesakes.read.dates import iso_date
from namesakes.read.errors import Unreadable, check_size

EXCEL_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

OLD_SIGN = b"\xd0\xcf\x11\xe0"
_ZIP_SIGN = b"PK\x03\x04"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_sheets(data: bytes, room: int) -> dict[str, list[tuple[int, list[str]]]]:
    """The rows that are not empty, with their numbers, by sheet. A formula gives its last value."""
    from python_calamine import CalamineError, CalamineWorkbook

    check_package(data, room)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        raise Unreadable("it is damaged, encrypted or not a workbook") from None
    sheets, size = {}, 0
    for name in book.sheet_names:
        try:
            sheet, rows = book.get_sheet_by_name(name, load_merged_cells=False), []
        except CalamineError as error:
            raise Unreadable(f"sheet {name} is damaged or spans too many cells ({error})") from None
        for number, values in enumerate(sheet.iter_rows() if sheet.start else [], 1):
            cells = list(map(_cell_text, values))
            check_size(size := size + sum(map(len, cells)), room)  # cells may share one string
            if any(map(str.strip, cells)):
                rows.append((number, cells))
        if rows:
            sheets[name] = rows
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, float):  # a sheet keeps the id 7 as 7.0
        return str(value).removesuffix(".0")
    return (isinstance(value, date) and iso_date(value)) or str(value)


def check_package(data: bytes, room: int) -> None:
    if data.startswith(OLD_SIGN) and _ENCRYPTED in data:
        raise Unreadable("it is encrypted; save a copy with no password")
    if data.startswith(_ZIP_SIGN):
        try:
            members = ZipFile(io.BytesIO(data)).infolist()
        except BadZipFile:
            raise Unreadable("it is cut off or damaged") from None
        check_size(sum(member.file_size for member in members), room)
