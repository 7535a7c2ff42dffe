"""A screening as an XLSX workbook that is ready to filter and to print."""

import io
import math
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter

from core.analysis.control_plan.ratings import COLOURS
from core.analysis.screening import Screening, describe_screening, tables
from core.analysis.spreadsheet import Cell, Sheet
from core.sources.tables.reader import tidy

_LINE_HEIGHT = 13.5  # points
_RAGGED = 1.1  # text wraps between words, so lines are not full
_MARKED = {"not screened": "high", "check": "medium", **{name: name for name in COLOURS}}


class _Writer:
    """Streams rows to a new sheet. Every text is stored as text, whatever it starts with."""

    def __init__(self, book: Workbook, title: str, widths: Sequence[int], footer: str) -> None:
        self.sheet = sheet = book.create_sheet(title)
        self._widths = widths
        self._cells: dict[tuple[int, str], Any] = {}  # styling a new cell is the slow part
        self._row = 0
        for at, width in enumerate(widths, start=1):
            sheet.column_dimensions[get_column_letter(at)].width = width
        sheet.sheet_view.showGridLines = False
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        sheet.page_setup.fitToHeight = 0
        sheet.page_setup.paperSize = 9  # A4
        sheet.page_setup.orientation = "portrait" if title == "Summary" else "landscape"
        sheet.page_margins.left = sheet.page_margins.right = 0.4
        sheet.page_margins.top = 0.5
        sheet.oddFooter.left.text = footer
        sheet.oddFooter.right.text = "&A, page &P of &N"

    def add(self, values: Sequence[Cell], styles: Sequence[str], height: float = 0) -> None:
        self._row += 1
        cells, lines = [], 1
        for at, (value, style) in enumerate(zip(values, styles, strict=True)):
            if (cell := self._cells.get((at, style))) is None:
                cell = self._cells[at, style] = WriteOnlyCell(self.sheet)
                cell.style = style
            cell.value = None if value == "" else value
            if value and isinstance(value, str):
                cell.data_type = "s"
                lines = max(lines, math.ceil(_RAGGED * len(value) / self._widths[at]))
            cells.append(cell)
        # Not every spreadsheet program fits a row to its wrapped text.
        self.sheet.row_dimensions[self._row].height = height or min(409, 3 + _LINE_HEIGHT * lines)
        self.sheet.append(cells)


def workbook_bytes(screening: Screening) -> bytes:
    book = Workbook(write_only=True)
    book.properties.title, book.properties.creator = f"Test plan: {screening.name}", "foodrisk"
    for style in _styles():
        book.add_named_style(style)
    footer = (
        f"Test plan: {screening.name[:40].replace('&', '&&')} · {screening.made_at:%Y-%m-%d} · "
        f"latest incident {screening.cutoff} · model {screening.model_version}"
    )
    _summary(_Writer(book, "Summary", [20, 100], footer), screening)
    _table(book, tables.plan_sheet(screening), footer, frozen="E2")
    _heat_map(book, tables.heat_map(screening), footer)
    _table(book, tables.materials_sheet(screening.rows), footer)
    _table(
        book, tables.changes_sheet(screening), footer, describe_screening.changes_summary(screening)
    )
    _table(book, tables.decisions_sheet(screening), footer, "No decision has been recorded.")
    _table(book, tables.scales_sheet(screening), footer)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _summary(writer: _Writer, screening: Screening) -> None:
    signing = [("Prepared by", ""), ("Approved by", ""), ("Next review", "")]
    for heading, pairs in (
        (("Test plan", screening.name), [("Result", describe_screening.headline(screening))]),
        (("Record", ""), describe_screening.facts(screening)),
        (("Method", ""), describe_screening.method(screening)),
        (("Sign-off", ""), signing),
    ):
        writer.add(heading, ["title", "title"], height=32)
        for label, text in pairs:
            writer.add([label, tidy(text)], ["label", "text"], height=0 if text else 28)


def _table(book: Workbook, table: Sheet, footer: str, empty: str = "", frozen: str = "A2") -> None:
    writer = _Writer(book, table.title, list(table.columns.values()), footer)
    writer.sheet.freeze_panes = frozen
    writer.sheet.print_title_rows = "1:1"
    corner = f"{get_column_letter(len(table.columns))}{len(table.rows) + 1}"
    writer.sheet.auto_filter.ref = f"A1:{corner}"
    writer.add(list(table.columns), ["heading"] * len(table.columns), height=42)
    plain = ["share" if heading == tables.SHARE else "text" for heading in table.columns]
    marked = next(iter(table.columns)) in ("Rank", "Row")  # beside it is a rating or a status
    for row in table.rows:
        style = _MARKED.get(str(row[1]), "text") if marked else "text"
        writer.add(row, [plain[0], style, *plain[2:]])
    if not table.rows and empty:
        writer.add([empty], ["note"], height=20)


def _heat_map(book: Workbook, heat: tables.HeatMap, footer: str) -> None:
    writer = _Writer(book, "Heat map", [56, *[6] * len(heat.hazards)], footer)
    writer.sheet.freeze_panes = "B2"
    writer.sheet.page_setup.fitToHeight = 1
    upright = ["upright"] * len(heat.hazards)
    writer.add(["Row and material", *heat.hazards], ["heading", *upright], height=140)
    for row in heat.materials:
        lines = [heat.cells.get((row.material.row, hazard)) for hazard in heat.hazards]
        scores = [
            (tables.cell_text(line) if line.override or line.finding.found else line.score)
            if line
            else None
            for line in lines
        ]
        writer.add(
            [tables.map_title(row), *scores],
            ["text", *(line.rating if line else "text" for line in lines)],
        )
    writer.add([heat.caption], ["text"])
    for rating in COLOURS:
        writer.add([f"Rated {rating}"], [rating])


def _styles() -> list[NamedStyle]:
    rule = Border(bottom=Side("thin", color="D0D4DA"))

    def style(name: str, fill: str = "", ink: str = "000000", **align: Any) -> NamedStyle:
        bold = name in ("title", "label", "heading", "upright")
        return NamedStyle(
            name,
            font=Font("Calibri", 14 if name == "title" else 10, bold=bold, color=ink),
            fill=PatternFill("solid", fgColor=fill) if fill else PatternFill(),
            border=Border() if name == "note" else rule,
            alignment=Alignment(
                **{"horizontal": "left", "vertical": "top", "wrap_text": True} | align
            ),
            number_format="0.0%" if name == "share" else "General",
        )

    return [
        *map(style, ("text", "share", "label")),
        style("title", vertical="bottom"),
        style("note", vertical="bottom", wrap_text=False),
        style("heading", "30343B", "FFFFFF"),
        style(
            "upright", "30343B", "FFFFFF", horizontal="center", vertical="bottom", textRotation=90
        ),
        *(
            style(name, fill[1:], ink[1:], horizontal="center")
            for name, (fill, ink) in COLOURS.items()
        ),
    ]
