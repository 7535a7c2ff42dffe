import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from core.errors import InputError
from core.sources.tables import Cell, Choices, Schema, decode, read_tables
from core.sources.tables.cells import number_cell

FILES = Path(__file__).with_name("files")
SCHEMA = Schema(
    "test", {"food": [], "result": [], "date": [], "substance": []}, [{"food"}], max_rows=50
)


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    names = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", f"<a {names}><table:table>{rows}</table:table></a>")
    return file.getvalue()


def ods_row(text, row="", cell=""):
    return (
        f"<table:table-row {row}><table:table-cell {cell}><text:p>{text}</text:p>"
        "</table:table-cell></table:table-row>"
    )


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_that_libreoffice_saved_reads_as_it_shows(suffix):
    data = (FILES / f"formats.{suffix}").read_bytes()
    reading = read_tables(data, "f", SCHEMA)
    shown = ["ND", "0.004", "1.2%", "≤0.01", "<0.05", "1234.5", "2024.1230", "2"]
    assert [row.cells for row in reading.rows()] == [
        {"food": "cumin", "result": result, "date": "2025-04-03"} for result in shown
    ]
    said = " ".join(reading.finish().sentences())
    for mention in ("“Remark” (hidden)", "“Old” (hidden)", "were read like the others: 4"):
        assert mention in said
    assert len(read_tables(data, "f", SCHEMA, Choices(skip_hidden_rows=True)).rows()) == 7
    assert read_tables(data, "f", SCHEMA, Choices(["old"])).rows()[0].cells["food"] == "salt"


@pytest.mark.parametrize(
    ("name", "substance"), [("strict", "lead"), ("empty-style", "lead"), ("line-break", "arsenic")]
)
def test_unusual_workbooks(name, substance):
    (row,) = read_tables((FILES / f"lab-{name}.xlsx").read_bytes(), "f", SCHEMA).rows()
    assert row.cells["substance"] == substance


@pytest.mark.parametrize(
    ("value", "code", "text", "kind"),
    [
        (0.1 + 0.2, "General", "0.3", "number"),
        (0.01234, "0%", "1.234%", "number"),
        (1.2, '0.0"%"', "1.2%", "number"),
        (1.234, '0.00" mg/kg"', "1.234 mg/kg", "number"),
        (2134, "00000", "02134", "number"),
        (-1234, "#,##0;(#,##0)", "-1234", "number"),
        (12000, "0.0E+00", "1.2E+04", "number"),
        (0.5, "# ?/?", "0.5", "number"),
        (1.5, "[$-407]0.00", "1.50", "number"),
        (0.048, '[<0.05]"<0.05";0.00', "<0.05", "number"),
        (0.01, '[<0.05]"<0,05";0.00', "<0,05", "text"),
        (0, '0;-0;"n.d."', "n.d.", "text"),
        (108781, "0-00-0", "108-78-1", "text"),
    ],
)
def test_number_formats(value, code, text, kind):
    assert number_cell(value, code) == Cell(text, kind)


def test_an_ods_number_shown_with_a_decimal_comma_is_not_ambiguous():
    cell = 'office:value-type="float" office:value="2500"'
    data = ods(ods_row("food") + ods_row("2.500", cell=cell))
    assert read_tables(data, "f", SCHEMA).tables[0].lines[0][0] == Cell("2500", "number")


def test_a_formula_that_was_never_calculated_spoils_its_row():
    book = Workbook()
    for row in (["food", "result"], ["rice", "=1+1"], ["salt", 0], ["mint", "#N/A"]):
        book.active.append(row)
    rice, salt, mint = read_tables(saved(book), "f", SCHEMA).rows()
    assert "never calculated" in rice.fault
    assert (salt.fault, salt.cells["result"], mint.cells["result"]) == (None, "0", "#N/A")


def test_a_far_cell_is_refused_before_its_rectangle_is_allocated():
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "food", "x"
    with pytest.raises(InputError, match="row 1,048,576 and column XFD"):
        read_tables(saved(book), "f", SCHEMA)


@pytest.mark.parametrize(
    ("row", "cell", "cause"),
    [
        ('table:number-rows-repeated="999999999"', "", "50 rows"),
        ("", 'table:number-columns-repeated="999999999"', "5,000 columns"),
    ],
)
def test_huge_repeats_are_refused(row, cell, cause):
    with pytest.raises(InputError, match=cause):
        read_tables(ods(ods_row("food") + ods_row("salt", row, cell)), "f", SCHEMA)


def test_a_huge_merged_range_fills_only_the_table():
    span = 'table:number-rows-spanned="999999999" table:number-columns-spanned="999999999"'
    assert (
        len(read_tables(ods(ods_row("food") + ods_row("salt", cell=span)), "f", SCHEMA).rows()) == 1
    )


@pytest.mark.parametrize(
    "text", ["é", "µg/kg", "name\nTürkiye", "5 €", "Côte d\u2019Ivoire;ß\n", "a"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_files_decode(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file_decodes(encoding):
    text = "salt\n" * 100_000 + "crème"
    assert decode(text.encode(encoding), "f")[-10:] == text[-10:]


def test_a_long_sheet_can_be_left_out_but_never_unasked():
    book = Workbook()
    for sheet, count in ((book.active, 1), (book.create_sheet("Codes"), 51)):
        for row in [["food"], *[["salt"]] * count]:
            sheet.append(row)
    (question,) = read_tables(saved(book), "f", SCHEMA).account().open_questions
    assert "“Codes” of f has more than the limit of 50 rows" in question.text
    assert not read_tables(saved(book), "f", SCHEMA, Choices(["Sheet"])).account().questions
