import csv
import datetime
import io
from random import Random

import pytest
from openpyxl import Workbook

from core.sources.tables import Choices, OpenQuestionsError, Schema, read_tables

SCHEMA = Schema(
    "test",
    {
        "food": ["product", "probe"],
        "result": ["ergebnis"],
        "date": ["datum"],
        "lot": [],
        "unit": [],
    },
    [{"food"}, {"result"}],
    numbers={"result"},
    dates={"date"},
    row_labels={"unit"},
)


def read(text, **choices):
    return read_tables(text, "f.csv", SCHEMA, Choices(**choices))


def values(text, role="food", **choices):
    reading = read(text, **choices)
    rows = reading.rows()
    reading.finish()
    return [row.cells.get(role) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "food,lot\nrice,1\nfood,lot\nsalt,2",
        "food,lot\nrice,1\nlot,food\n2,salt",
        "food,lot\nrice,1\n\nSecond round\n\nlot,date,food\n2,,salt",
        "food,Lead\nrice,1\n\nfood,Tin\nsalt,2",
        "food,Lead\nrice,1\n\nfood,lot,date\nsalt,2,",
        "food,lot,,food,lot\nrice,1,,salt,2",
        "food,lot,food,lot\nrice,1,salt,2",
        "food,lot,,,\nrice,1,,lot,food\n,,,2,salt",
        "food,rice,salt\nlot,1,2",
        "Products\nfood,remark\nrice,\n\nsalt,",
        "Lot:,7,Date:,today\nfood,remark\nrice,a\nsalt,b",
        "food,lot\nrice,1\nsalt,2\n\nPrinted by the lab.\nPage 1 of 1",
        "food,lot\nrice,1\nPage 1 of 2\nfood,lot\nsalt,2\n* retested",
        "food,lot\nrice,1\nsalt,2\n\nlot,date\n1,2025-01-01",
        "food,lot\n\nrice,\n\nsalt,\n",
        "Client,Acme,Product,tea\nOrder,7,Site,Hull\n\nProbe,lot,date\nrice,1,\nsalt,2,",
        "```csv\nfood,lot\nrice,1\nsalt,2\n```",
        "| food | lot |\n|---|---|\n| rice | 1 |\n| salt | 2 |",
        "Lot:,7\nProbe,Lead\nrice,1\nsalt,2",
        "food,lot\nrice,1\n\nremark,food\nfine,salt",
        "food,Metals,\n,Lead,Tin\nrice,1,2\nsalt,3,4",
    ],
)
def test_layouts_of_rice_and_salt(text):
    assert values(text) == ["rice", "salt"]


def test_what_is_not_read_is_mentioned():
    text = "Report 7\nfood,price\nrice,1\n\nlot,date\n1,2025-01-01"
    said = " ".join(read(text).finish().sentences())
    for mention in ("“Report 7”", "not used: “price”", "Rows 5-6: not read"):
        assert mention in said


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("food,Lead,,Tin,\n,LOQ,Result,LOQ,Result\nrice,1,2,3,4", ("Tin", "Result")),
        (",Lead,,Tin,\nfood,LOQ,Result,LOQ,Result\nrice,1,2,3,4", ("Tin", "Result")),
        ("food,Lead,Tin\n,mg/kg,µg/kg\nrice,1,2", ("Tin", "µg/kg")),
        ("food,pH,Tin\n,-,ppm\nrice,1,2", ("Tin", "ppm")),
    ],
)
def test_two_rows_of_headings(text, parts):
    (table,) = read(text).tables
    assert (table.columns[-1].parts, len(table.lines)) == (parts, 1)


def test_each_certificate_keeps_its_own_keys_and_values():
    text = "Product:,rice\nLot,7\n\nresult,unit\n1,ppm\n\nProduct: salt\n\nresult,unit\n2,ppm"
    stated = [{x.role: x.value.text for x in table.properties} for table in read(text).tables]
    assert stated == [{"food": "rice", "lot": "7"}, {"food": "salt"}]


@pytest.mark.parametrize(
    ("cells", "choices", "expected"),
    [
        ("2.500\n<0,01", {}, ["2500", "<0.01"]),
        ("2.500\n1.25", {}, ["2.500", "1.25"]),
        ("1,234\n1.250,5 ppm", {}, ["1.234", "1250.5 ppm"]),
        ("1 200\n1,200E+03", {}, ["1200", "1.200E+03"]),
        ("2.500\n0,5", {"decimal": "."}, ["2.500", "0.5"]),
        ("2.500", {"answers": {"decimal result": "comma"}}, ["2500"]),
    ],
)
def test_a_column_has_one_decimal_mark(cells, choices, expected):
    assert values(f"result;lot\n{cells}", "result", **choices) == expected


@pytest.mark.parametrize(
    "text",
    [
        "result;lot\n2.500;a",
        "result;lot\n2.500;a\n0,5;b\n0.5;c",
        'result,lot\n"2,500",a',
        "food,date\nrice,03/04/2025",
        "food,date\nrice,03-04-2025",
        "food,date\nrice,13/04/2025\nsalt,04/13/2025",
        "food,food\nrice,salt",
        "Ware,Land\nrice,Peru",
    ],
)
def test_what_the_file_does_not_settle_is_a_question(text):
    with pytest.raises(OpenQuestionsError) as raised:
        values(text)
    (question,) = raised.value.account.open_questions
    assert values(text, answers={question.key: next(iter(question.options))})


def test_the_user_overrides_roles_and_the_header_row():
    text = "food,Ware\n17,rice"
    assert values(text, columns={"Ware": "food"}) == values(text, columns={"B": "food"}) == ["rice"]
    assert values("rice,1\nsalt,2", header_row=0, columns={"A": "food"}) == ["rice", "salt"]


def random_file(random):
    """Return a file in a random layout, and the records that it holds."""
    comma, day_first = random.random() < 0.5, random.random() < 0.5
    separator = random.choice([",", ";", "\t", ""])
    comma &= separator != ","
    headings = random.choice([("Food", "Result", "Date"), ("Probe", "Ergebnis", "Datum")])
    records, tables = [], []
    for _ in range(random.randint(1, 3)):
        rows = [list(headings)]
        for _ in range(random.randint(1, 4)):
            food = random.choice(["rice", "crème fraîche", "pepper, black"])
            level = random.choice([0.52, 1.234, 2500, 12, 1250.5])
            day = datetime.date(2025, random.randint(1, 12), random.choice([3, 4, 17]))
            records.append((food, level, day.isoformat()))
            text = f"{level:,}".translate(str.maketrans(".,", ",.") if comma else {})
            written = day.strftime("%d/%m/%Y" if day_first else "%m/%d/%Y")
            typed = not separator and random.random() < 0.5
            rows.append([food, level, day] if typed else [food, text, written])
        order = random.sample(range(3), 3)
        tables.append([[row[at] for at in order] for row in rows])
    sheets = arranged(tables, random, separate=not separator)
    if separator:
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(sheets[0])
        return text.getvalue().encode(random.choice(["utf-8", "utf-16", "cp1252"])), records
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue(), records


def arranged(tables, random, separate):
    way = random.choice(["below", "beside", "sheets" if separate else "below"])
    if len(tables) == 1 and random.random() < 0.3:
        sheets = [[list(column) for column in zip(*tables[0], strict=True)]]
    elif way == "sheets":
        sheets = tables
    elif way == "beside":
        padded = [rows + [[""] * 3] * (5 - len(rows)) for rows in tables]
        sheets = [[[x for row in rows for x in [*row, ""]] for rows in zip(*padded, strict=True)]]
    else:
        between = random.choice([[], [[]], [[], ["Next round"]], [[], ["Lot:", "A17"], []]])
        rows = [row for table in tables for row in [*between, *table]]
        sheets = [rows + random.choice([[], [[], ["Checked by the lab."]]])]
    above = random.choice([[], [["Test report"]], [["Test report"], []]])
    return [above + rows for rows in sheets]


def test_random_layouts_give_their_records_or_a_question():
    random, asked = Random(0), 0
    for _ in range(300):
        data, records = random_file(random)
        reading = read(data)
        rows = reading.rows()
        if questions := reading.account().open_questions:
            assert all(x.key.startswith(("decimal", "dates")) for x in questions), data
            asked += 1
            continue
        found = [(x.cells["food"], float(x.cells["result"]), x.cells["date"]) for x in rows]
        assert found == records, data
        assert len({row.number for row in rows}) == len(rows)
    assert asked < 120
