import datetime
import io

import pytest
from openpyxl import Workbook

from core.errors import InputError
from core.sources.lab_results import fingerprints, is_lab_results, read_lab_file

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
        ("date,analyte,product,result\n2025-04-30,lead,tea,ND", False),
        ("date,subject,product,weight\n2025-04-30,Lead in tea,tea,25", False),
        ("name\nlead", False),
        ("", False),
    ],
)
def test_a_table_of_incidents_is_not_taken(text, expected):
    assert is_lab_results(text.encode(), "file.csv") == expected
