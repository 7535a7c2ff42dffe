import datetime
import io

import pytest
from openpyxl import Workbook

from core.errors import InputError
from core.sources.lab.columns import is_lab_results
from core.sources.lab.results import fingerprints, read_lab_file
from core.sources.lab.wordings import read_result

CLEAN = """sample id,date,substance,food,result,unit,lot
S1,2025-04-30,lead,cumin,0.5,mg/kg,007
S2,2025-04-30,lead,cumin,<0.01,mg/kg,8
"""


def read(text):
    return read_lab_file(text if isinstance(text, bytes) else text.encode(), "lab.csv")


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        "Lab report 12\n\nLOT;Matrix;Analyte;Result [mg/kg];Sampling date;Sample No.\n"
        "8;Cumin;Lead;< 0,010;30.04.2025;S2\n\n7;Cumin;Lead;0,50;30.04.2025;S1\n",
        "sample,date,analyte,product,,result,unit,batch\n"
        "S1,30/04/2025,lead,cumin,,0.5,mg/kg,7\nS2,30/04/2025,lead,cumin,<,0.01,mg/kg,8\n",
        "Sample,Date,Food,Lot,Lead (mg/kg),Tin\n"
        "S1,30 Apr 2025,cumin,7,0.5,\nS2,30 Apr 2025,cumin,8,<0.01,\n",
        workbook(
            [
                CLEAN.split("\n")[0].split(","),
                ["S1", datetime.date(2025, 4, 30), "lead", "cumin", 0.5, "mg/kg", 7],
                ["S2", datetime.date(2025, 4, 30), "lead", "cumin", "<0.01", "mg/kg", 8],
            ]
        ),
    ],
    ids=["continental", "signs apart", "a column for each substance", "workbook"],
)
def test_a_file_saved_another_way_has_the_same_results(saved):
    assert set(fingerprints(read(saved))) == set(fingerprints(read(CLEAN)))


def test_a_workbook_is_read_as_it_shows():
    cells = [(0.01, '"<"0.00'), (0.004, '[<0.01]"<0.01";0.00'), (1.234, '[<0.01]"<0.01";0.00')]
    book = Workbook()
    book.active.append(["substance", "food", "result"])
    for value, shown in [*cells, ("<0,01", "@")]:
        book.active.append(["lead", "tea", value])
        book.active.cell(book.active.max_row, 3).number_format = shown
    book.save(saved := io.BytesIO())
    file = read(saved.getvalue())
    assert [row.result for row in file.rows] == ["<0.01", "<0.01", "1.234", "<0,01"]
    assert read_result("1.234", file.decimal).level == 1.234


def test_a_point_among_semicolons_may_part_thousands():
    file = read("substance;food;result\nE. coli;tea;1.200")
    assert read_result("1.200", file.decimal).unclear


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("food,lead,lead flag,tin\ntea,1,U,1", ["lead flag: U", ""]),
        ("food,lead,flag,tin,flag\ntea,1,,1,ND", ["", "ND"]),
        ("food,lead,tin,zinc\ntea,1,ND,not tested", ["", ""]),
        ("food,lead,status\ntea,1,cancelled", ["lead, status: cancelled"]),
        ("food,lead,tin\nLOQ,1,1\ntea,0.5,2", ["a level below the stated limit", ""]),
        ("food,,lead,,tin\ntea,<,1,,1\ntea,,1,<,1", []),
    ],
)
def test_a_flag_goes_to_its_own_substance(text, flags):
    assert [row.flag for row in read(text).rows] == flags


def test_some_positives_among_many_samples_are_not_all_finds():
    file = read("substance,food,samples,detected\nlead,tea,10,2\ntin,tea,10,0")
    assert ([row.result for row in file.rows], len(file.rejected)) == (["0"], 1)


def test_a_substance_that_is_first_tested_far_down_is_read():
    last = read("food,lead,Tin（µg/kg）\n" + "tea,ND,\n" * 300 + "tea,,5").rows[-1]
    assert (last.substance, last.result, last.unit) == ("Tin", "5", "μg/kg")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",2025-04-30,,cumin,ND,1", "no substance"),
        (",2025-04-30,lead,,ND,1", "no food"),
        (",2025-04-30,lead,cumin,,1", "no result"),
        (",,lead,cumin,ND,1", "no date"),
        (",2025-04-31,lead,cumin,ND,1", "not a date"),
        (",2025-04-30,lead,cumin,ND,2.5", "not a whole number"),
        (",2025-04-30,lead,cumin,<0,01,1", "more cells"),
    ],
)
def test_a_bad_row_says_why_and_the_others_go_on(row, reason):
    file = read(f"id,date,substance,food,result,samples\n{row}\n,2025-04-30,tin,tea,ND,5")
    assert [(each.row, reason in each.reason) for each in file.rejected] == [(2, True)]
    assert [(each.substance, each.samples) for each in file.rows] == [("tin", 5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("substance,result\nlead,ND", "“food”"),
        ("substance,food\nlead,tea", "“result”"),
        ("food,result\ntea,ND", "“substance”"),
        ("substance,food,result", "no rows"),
        ("date,substance,food,result\n03/04/2025,lead,tea,ND", "day first or month first"),
        ("Substance,Tested,Result,Recorded by\nlead,tea (food),absent,ann", "already recorded"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("date,analyte,matrix,result\n2025-04-30,lead,tea,ND", True),
        ("substance,food,result\nlead,tea,ND", True),
        ("date,food,lead,tin\n2025-04-30,tea,ND,0.5", True),
        ("date,hazard,product\n2025-04-30,lead,tea", False),
        ("date,analyte,product,result\n2025-04-30,lead,tea,ND", True),
        ("date,substance,food,result,LOQ\n2025-04-30,lead,tea,0.5,0.01", True),
        ("sample number,date,substance,food,result\nS1,2025-04-30,lead,tea,0.5", True),
        ("ref,date,substance,food,result\nS1,2025-04-30,lead,tea,0.5", False),
        ("date,hazard,product,result\n2025-04-30,lead,tea,ND", False),
        ("date,subject,product,weight\n2025-04-30,Lead in tea,tea,25", False),
        ("name\nlead", False),
        ("", False),
    ],
)
def test_a_table_of_incidents_is_not_taken(text, expected):
    assert is_lab_results(text.encode(), "file.csv") == expected
