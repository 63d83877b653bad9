"""Spreadsheets, through calamine."""

import io
from datetime import date

from namesakes.read.dates import iso_date
from namesakes.read.errors import Unreadable
from namesakes.read.limits import check_size
from namesakes.read.office import check_package

EXCEL_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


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
            cells = list(map(_text, values))
            check_size(size := size + sum(map(len, cells)), room)  # cells may share one string
            if any(map(str.strip, cells)):
                rows.append((number, cells))
        if rows:
            sheets[name] = rows
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float):  # a sheet keeps the id 7 as 7.0
        return str(value).removesuffix(".0")
    return (isinstance(value, date) and iso_date(value)) or str(value)
