"""A screening as an XLSX workbook that is ready to filter and to print."""

import io
import math
from collections.abc import Sequence
from typing import Any

from xlsxwriter import Workbook

from core.analysis.collector import collector_paused
from core.analysis.control_plan.ratings import COLOURS
from core.analysis.screening import Screening, describe_screening, heat_map, tables
from core.analysis.screening.method import method
from core.analysis.spreadsheet import Cell, ReportTable
from core.sources.tables import tidy

PRIORITIES = 8
_LINE_HEIGHT = 13.5  # points
_RAGGED = 1.1  # text wraps between words, so lines are not full
_A4 = 9
_MARKED = {"not screened": "high", "check": "medium", **{name: name for name in COLOURS}}
_TEXT = {"font_size": 10, "text_wrap": True, "valign": "top", "align": "left"}
_RULED = {**_TEXT, "bottom": 1, "bottom_color": "#D0D4DA"}
_HEADING = {**_RULED, "bold": True, "bg_color": "#30343B", "font_color": "#FFFFFF"}
_STYLES = {
    "text": _RULED,
    "share": {**_RULED, "num_format": "0.0%"},
    "label": {**_RULED, "bold": True},
    "title": {**_RULED, "bold": True, "font_size": 14, "valign": "bottom"},
    "note": {**_TEXT, "text_wrap": False},
    "heading": _HEADING,
    "upright": {**_HEADING, "rotation": 90, "align": "center", "valign": "bottom"},
    **{
        name: {**_RULED, "bg_color": fill, "font_color": ink, "align": "center"}
        for name, (fill, ink) in COLOURS.items()
    },
}


class _Writer:
    """Adds sheets and streams rows to the last. Text is stored as text, whatever it starts with."""

    def __init__(self, book: Workbook, footer: str) -> None:
        self._book, self._footer = book, footer
        self._styles = {name: book.add_format(style) for name, style in _STYLES.items()}

    def start(self, title: str, widths: Sequence[int], *, upright: bool = False) -> Any:
        self._sheet = sheet = self._book.add_worksheet(title)
        self._widths, self._row = widths, 0
        for at, width in enumerate(widths):
            sheet.set_column(at, at, width)
        sheet.hide_gridlines(2)
        sheet.set_paper(_A4)
        sheet.fit_to_pages(1, 0)
        sheet.set_margins(0.4, 0.4, 0.5)
        sheet.set_footer(f"&L{self._footer}&R&A, page &P of &N")
        if not upright:
            sheet.set_landscape()
        return sheet

    def add(self, values: Sequence[Cell], styles: Sequence[str], height: float = 0) -> None:
        sheet, row, lines = self._sheet, self._row, 1
        for at, (value, style) in enumerate(zip(values, styles, strict=True)):
            if value is None or value == "":
                sheet.write_blank(row, at, None, self._styles[style])
            elif isinstance(value, str):
                sheet.write_string(row, at, value, self._styles[style])
                wrapped = math.ceil(_RAGGED * len(value) / self._widths[at])
                lines = max(lines, wrapped + value.count("\n"))
            else:
                sheet.write_number(row, at, value, self._styles[style])
        # Not every spreadsheet program fits a row to its wrapped text.
        sheet.set_row(row, height or min(409, 3 + _LINE_HEIGHT * lines))
        self._row += 1


@collector_paused()
def workbook_bytes(screening: Screening) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": f"Control plan: {screening.name}", "author": "foodrisk"})
        writer = _Writer(
            book,
            f"Control plan: {screening.name[:40].replace('&', '&&')} · "
            f"{screening.made_at:%Y-%m-%d} · latest incident {screening.cutoff} · "
            f"model {screening.model_version}",
        )
        _summary(writer, screening)
        _table(writer, tables.quote_sheet(screening))
        _table(writer, tables.schedule_sheet(screening), frozen=3)
        if screening.schedule.budget:
            _table(writer, tables.uncovered_sheet(screening), "The budget covers every test.")
        _table(writer, tables.plan_sheet(screening), frozen=4)
        _heat_map(writer, heat_map.heat_map(screening))
        _table(writer, tables.fraud_sheet(screening))
        _table(writer, tables.suppliers_sheet(screening), "No result belongs to these materials.")
        _table(writer, tables.failed_lots_sheet(screening), "No lot has failed.")
        _table(writer, tables.materials_sheet(screening.rows))
        _table(
            writer, tables.changes_sheet(screening), describe_screening.changes_summary(screening)
        )
        _table(writer, tables.decisions_sheet(screening), "No decision has been recorded.")
        _table(writer, tables.scales_sheet(screening))
        writer.start("Method", [20, 100], upright=True)
        _section(writer, ("Method", ""), method(screening))
    return file.getvalue()


def _summary(writer: _Writer, screening: Screening) -> None:
    writer.start("Summary", [20, 100], upright=True).fit_to_pages(1, 1)
    result = [("Result", describe_screening.headline(screening))]
    _section(writer, ("Control plan", screening.name), result + describe_screening.facts(screening))
    priorities = tables.priorities_sheet(screening, PRIORITIES).rows
    first = [
        (str(rating), f"{name}: {found}. {test}.") for rating, name, found, _, test in priorities
    ]
    _section(writer, ("Priorities", ""), first)
    _section(writer, ("Record", ""), describe_screening.provenance(screening))
    signing = [("Prepared by", ""), ("Approved by", ""), ("Next review", "")]
    _section(writer, ("Sign-off", ""), signing)


def _section(writer: _Writer, heading: Sequence[str], pairs: Sequence[tuple[str, str]]) -> None:
    writer.add(heading, ["title", "title"], height=32)
    for label, text in pairs:
        writer.add([label, tidy(text)], [_MARKED.get(label, "label"), "text"], 0 if text else 28)


def _table(writer: _Writer, table: ReportTable, empty: str = "", frozen: int = 0) -> None:
    """`empty` is shown if there are no rows, and `frozen` columns stay in view."""
    headings = list(table.columns)
    sheet = writer.start(table.title, list(table.columns.values()))
    sheet.freeze_panes(1, frozen)
    sheet.repeat_rows(0)
    sheet.autofilter(0, 0, len(table.rows), len(headings) - 1)
    writer.add(headings, ["heading"] * len(headings), height=42)
    styles = ["share" if heading == tables.SHARE else "text" for heading in headings]
    marked = [at for at, heading in enumerate(headings) if heading in ("Rating", "Status")]
    for row in table.rows:
        for at in marked:
            styles[at] = _MARKED.get(str(row[at]), "text")
        writer.add(row, styles)
    if not table.rows and empty:
        writer.add([empty], ["note"], height=20)


def _heat_map(writer: _Writer, heat: heat_map.HeatMap) -> None:
    sheet = writer.start("Heat map", [56, *[6] * len(heat.hazards)])
    sheet.freeze_panes(1, 1)
    sheet.fit_to_pages(1, 1)
    upright = ["upright"] * len(heat.hazards)
    writer.add(["Row and material", *heat.hazards], ["heading", *upright], height=140)
    for row in heat.materials:
        lines = [heat.cells.get((row.material.row, hazard)) for hazard in heat.hazards]
        texts = [heat_map.cell_text(line) if line else "" for line in lines]
        writer.add(
            [heat_map.map_title(row), *(int(x) if x.isdecimal() else x for x in texts)],
            ["text", *(line.rating if line else "text" for line in lines)],
        )
    writer.add([heat.caption], ["text"])
    for rating in COLOURS:
        writer.add([f"Rated {rating}"], [rating])
