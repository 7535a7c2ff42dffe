import csv
import datetime
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from core.errors import InputError
from core.sources.tables import Choices, Schema, decode, files, read_tables, read_text

HEADINGS = {"name": ("raw material", "description"), "origin": ("country of origin",)}
SCHEMA = Schema("list", HEADINGS, [{"name"}], list_role="name", max_rows=4)
CLEAN = "name,origin\ncumin,Türkiye\ncrème fraîche,France\n"
EXPECTED = [{"name": "cumin", "origin": "Türkiye"}, {"name": "crème fraîche", "origin": "France"}]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def cells(data):
    return [row.cells for row in read_tables(data, "list", SCHEMA).rows()]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,\n", ",,\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Raw materials\nSite 2, March, draft\n\n" + CLEAN,
        CLEAN.replace("name,origin", "RAW_MATERIALS ,Country of Origin (optional)"),
        'Description;Name;Origin\n"a; b";cumin;Türkiye\n"c ""d""";crème fraîche;"France"',
        'Title\n"name";"origin"\n"cumin";"Türkiye"\n"crème fraîche";"France"',
        workbook(
            notes=[["Read me", "a", "b"]], list=[["Title"], [], *csv.reader(CLEAN.splitlines())]
        ),
    ],
    ids=lambda data: ascii(data[:10]),  # a workbook's next bytes hold the time
)
def test_every_way_of_saving_reads_alike(data):
    assert cells(data) == EXPECTED


@pytest.mark.parametrize(
    ("data", "names"),
    [
        ("name\n2,4-D\nsalt", ["2,4-D", "salt"]),
        ('name,origin\n"2,4-D",x\n12" pizza', ["2,4-D", '12" pizza']),
        ('name,origin\n"a \\"b\\" c",x\n"d\\"","y"', ['a "b" c', 'd"']),
        ('name,origin\n"C:\\",x', ["C:\\"]),
        ("name,origin\n2024.1230\nNA\n007", ["2024.1230", "NA", "007"]),
        (workbook(a=[["name"], [7], ["<b>x</b>"]]), ["7", "<b>x</b>"]),
        (
            workbook(a=[["name"], [datetime.datetime.fromisoformat("2021-04-03")]]),
            ["2021-04-03"],
        ),
    ],
    ids=range(7),
)
def test_cells_stay_as_written(data, names):
    assert [row["name"] for row in cells(data)] == names


def test_rows_are_numbered_as_in_a_spreadsheet_and_a_long_one_is_marked():
    rows = read_tables("Title\n\nname,origin\n\n2,4-D,India\nsalt,", "list", SCHEMA).rows()
    assert [(row.number, bool(row.fault)) for row in rows] == [(5, True), (6, False)]


def test_unknown_headings_are_left_for_the_user_to_choose():
    text, choices = "Einkauf\nWare;Land\nZimt;Sri Lanka", Choices(columns={"Ware": "name"})
    (question,) = read_tables(text, "list", SCHEMA).account().open_questions
    assert list(question.options) == ["Ware", "Land"]
    assert read_tables(text, "list", SCHEMA, choices).rows()[0].cells == {"name": "Zimt"}


@pytest.mark.parametrize("names", [["2,4-D", "salt"], ["salt", "cumin", "2,4-D"], ["salt"]])
def test_a_bare_list_keeps_its_first_line(names):
    rows = read_tables("\n".join(names), "list", SCHEMA).rows()
    assert [row.cells["name"] for row in rows] == names


def test_a_second_sheet_with_the_same_headings_is_read():
    data = workbook(May=[["name"], ["salt"]], Notes=[["none"]], June=[["name"], ["cumin"]])
    assert read_tables(data, "list", SCHEMA).finish().sheets == {
        "May": True,
        "Notes": False,
        "June": True,
    }


def damaged(data):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part)[:-30] if "sheet1" in part else old.read(part))
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (" \n\n", "is empty"),
        ('name,origin\nsalt,x\n"cumin,y\nmint,z', "quotation mark in row 3"),
        ("name\n" + "salt\n" * 5, "limit of 4 rows"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00", "not a text file"),
        (b"PK\x03\x04 cut short", "not a readable XLSX"),
        (damaged(workbook(a=[["name"], ["salt"]])), "not a readable XLSX"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "If it has a password"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_tables(data, "list", SCHEMA)


def test_size_is_limited_before_and_after_unpacking(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_tables("x" * 10_001, "list", SCHEMA)
    with pytest.raises(InputError, match="unpacks to more"):
        read_tables(workbook(a=[["x" * 30_000]]), "list", SCHEMA)


def test_files_are_read_by_path(tmp_path):
    path = tmp_path / "list.csv"
    with pytest.raises(InputError, match="cannot be read"):
        read_text(path)
    path.write_text(CLEAN, encoding="utf-8-sig")
    assert read_text(path).splitlines() == CLEAN.splitlines()


CELL = st.text('ab,;|"\\\n=é', min_size=1, max_size=6).map(lambda text: f"x{text}x")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELL, CELL), max_size=4), st.sampled_from(",;\t"))
def test_what_csv_writes_is_read_back(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("name", "origin"), *rows])
    assert [(row["name"], row["origin"]) for row in cells(file.getvalue().encode())] == rows


@pytest.mark.parametrize("cell", ["豆腐", "东京都 测试", "µ", "é", "≤±°", "Ω≈ç√", "🌶", "شاي"])
@pytest.mark.parametrize("before", ["", "name\n", "day,meal,food\n2025-01-01,lunch,"])
def test_valid_utf_8_is_read_as_such_however_short(before, cell):
    assert decode((before + cell).encode(), "file") == before + cell
