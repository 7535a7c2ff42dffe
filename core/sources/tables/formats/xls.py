"""XLS workbooks, read with xlrd, which gives the number formats that calamine does not."""

import io
from typing import Any

from core.sources.tables.cells import (
    Cell,
    Line,
    MergedRange,
    Sheet,
    date_cell,
    fill_merged,
    number_cell,
)
from core.sources.tables.files import SizeLimit


def load_xls(data: bytes, limit: SizeLimit) -> list[Sheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
        return [_sheet(book, book.sheet_by_index(at), limit) for at in range(book.nsheets)]
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(error) from error


def _sheet(book: Any, sheet: Any, limit: SizeLimit) -> Sheet:
    filled = [at for at in range(sheet.nrows) if any(x != "" for x in sheet.row_values(at))]
    if len(filled) > limit.max_rows + 1:
        fault = str(limit.for_sheet(sheet.name).too_many_rows())
        return Sheet(sheet.name, [], hidden=bool(sheet.visibility), fault=fault)
    limit.add(cells=sum(map(sheet.row_len, filled)))
    rows = (Line(at + 1, [_cell(book, cell) for cell in sheet.row(at)]) for at in filled)
    lines = [line for line in rows if line.filled()]
    merged = (
        MergedRange(top + 1, left, end, stop - 1) for top, end, left, stop in sheet.merged_cells
    )
    fill_merged(lines, merged, limit)
    hidden_rows = {at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden}
    hidden_columns = {at for at, column in sheet.colinfo_map.items() if column.hidden}
    return Sheet(sheet.name, lines, "", bool(sheet.visibility), hidden_rows, hidden_columns)


def _cell(book: Any, cell: Any) -> Cell:
    import xlrd

    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            return number_cell(cell.value, getattr(number_format, "format_str", None) or "General")
        case xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return date_cell(moment.time() if cell.value < 1 else moment)
        case xlrd.XL_CELL_BOOLEAN:
            return Cell(str(bool(cell.value)))
        case xlrd.XL_CELL_ERROR:
            return Cell(xlrd.error_text_from_code[cell.value])
    return Cell(cell.value.strip())
