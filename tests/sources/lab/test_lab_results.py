"""Each layout with its right reading. The files in files/ were written for these tests."""

import datetime
import io
from pathlib import Path

import pytest
import xlsxwriter
from openpyxl import Workbook

from core.errors import InputError
from core.sources.lab.results import contents_of, read_lab_file
from core.sources.tables import Choices, OpenQuestionsError

FILES = Path(__file__).with_name("files")


def read(text, choices=None):
    return read_lab_file(text.replace("\n ", "\n").encode(), "lab.csv", choices)


def brief(row):
    """Such as "lead turmeric 1.2 mg/kg max 2 #A17". A question shows as "?" and its words."""
    found, outcome = row.finding, row.finding.outcome
    level = f"{outcome.level:g} {outcome.unit}" if outcome.level else "present"
    unclear = found.unclear_result or found.unclear_limit or found.unclear_verdict
    parts = [
        row.substance,
        row.place,
        f"? {unclear}" if unclear else level if outcome.present else "absent",
        found.limit and f"max {found.limit.value:g} {found.limit.unit}",
        found.verdict,
        row.lot and f"#{row.lot}",
    ]
    return " ".join(" ".join(filter(None, parts)).split())


def briefs(file):
    return "; ".join([*map(brief, file.rows), *(f"not row {x.row}" for x in file.rejected)])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("lab-merged-loq-result.xlsx", "Lead turmeric absent; Cadmium turmeric absent"),
        ("lab-merged-group.xlsx", "Lead turmeric 1.2 mg/kg; Cadmium turmeric absent"),
        ("lab-merged-lot.xlsx", "; ".join(f"lead turmeric 1.{x} #A17" for x in "1234")),
        (
            "lab-format-nd.xlsx",
            "; ".join(f"{x} rice absent" for x in ("lead", "cadmium", "arsenic", "mercury")),
        ),
        ("lab-percent-cell.xlsx", "melamine milk powder 1.2 %"),
        ("lab-wide-mrl-row.csv", "Lead turmeric absent max 1.5; Cadmium turmeric absent max 0.2"),
        (
            "lab-two-tables.csv",
            "Lead turmeric absent; Cadmium turmeric absent; "
            "Aflatoxin B1 peanuts 12; Ochratoxin A peanuts 4",
        ),
        (
            "lab-below-limit.csv",
            "lead cinnamon ? detection condition: Present Below Quantification Limit",
        ),
        ("lab-line-break.xlsx", "arsenic rice 0.3 mg/kg"),
        ("lab-empty-style.xlsx", "lead paprika 0.6 mg/kg"),
        ("lab-strict.xlsx", "lead paprika 0.6 mg/kg"),
        ("lab.ods", "lead turmeric 1.2"),
        ("lab-coa.csv", "lead turmeric 1.2 mg/kg max 2 #A17"),
        ("lab-transposed.csv", "lead turmeric 1.2 mg/kg; lead paprika absent"),
        ("lab-german.csv", "Blei Kurkuma 0.52 mg/kg"),
        ("lab-no-nondetect.csv", "lead turmeric 0.02"),
    ],
)
def test_files(name, expected):
    data = (FILES / name).read_bytes()
    assert briefs(read_lab_file(data, name)) == expected
    assert contents_of(data, name) == "results"


def test_a_column_settles_its_decimals_and_dates_or_asks():
    def rows(name, choices=None):
        return read_lab_file((FILES / name).read_bytes(), name, choices).rows

    levels = [row.finding.outcome.level for row in rows("lab-decimal-comma.xlsx")]
    assert levels == [None, None, 3.4, 0.52, 1.234, None, 0.025, 12.5, 1250.5, 2500, 14.1]
    assert [row.date for row in rows("lab-us-dash-dates.csv")] == [
        datetime.date(2025, 4, x) for x in (3, 17)
    ]
    with pytest.raises(OpenQuestionsError, match="12 or 12000"):
        rows("lab-tab-thousands.txt")
    assert (
        brief(*rows("lab-tab-thousands.txt", Choices(decimal=",")))
        == "Bacillus cereus rice 12000 cfu/g"
    )


def layouts():
    """The cases of layouts.txt: a name, the file, and its reading after an arrow."""
    for case in Path(__file__).with_name("layouts.txt").read_text("utf-8").split("\n## ")[1:]:
        name, _, rest = case.partition("\n")
        text, _, expected = rest.partition("\n=> ")
        yield pytest.param(text, " ".join(expected.split()), id=name)


@pytest.mark.parametrize(("text", "expected"), list(layouts()))
def test_layouts(text, expected):
    try:
        found = briefs(read(text))
    except OpenQuestionsError as error:
        found = f"asks {error.account.open_questions[0].key}"
    assert found == expected
    assert contents_of(text.encode(), "lab.csv") == "results"


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("LOQ (mg/kg)", "0.004,0.01", "? a level below the stated limit"),
        ("Reporting limit", "0.01,<0.01", "? a level at the stated limit"),
        ("LOQ", "0.4,0.01", "0.4"),
        ("LOQ", "0.02,0.01-0.05", "? a level beside the LOQ 0.01-0.05"),
        ("LOQ", "detected,10", "present"),
        ("Flag", "0.01,ND", "absent"),
        ("Lab qualifier", "0.01,U", "? Lab qualifier: U"),
        ("Qualifier", "0.4,=", "0.4"),
        ("Qualifier", "0.4,<", "absent"),
        ("Detected", "0.01,N", "absent"),
        ("Positive", "0.01,no", "absent"),
        ("detect_flag", "0.4,Y", "0.4"),
        ("<LOQ", "0.01,yes", "absent"),
        ("Result type", "0.01,LOQ", "? Result type: LOQ"),
        ("Comment", "0.01,<LOQ", "? Comment: <LOQ"),
        ("Comment", "0.01,unter der Bestimmungsgrenze", "? Comment: unter der Bestimmungsgrenze"),
        ("Comment", "0.4,no damage to the bag", "0.4"),
        ("Status", "0,not tested", "? 0, Status: not tested"),
        ("QC", "0.4,matrix spike", "? QC: matrix spike"),
        ("Status", "0.4,final", "0.4"),
        ("Status", "0.4,Fail", "0.4 fail"),
        ("Sensitivity", "0.01,0.01", "? Sensitivity: the same number"),
        ("Specification", "0.4,ND", "0.4 max 0"),
        ("Specification", "Complies,Absent in 25 g", "absent max 0 pass"),
        ("Specification", "0.4,see contract", "? see contract"),
        ("Verdict", "0.4,Amber", "? Verdict: Amber"),
        ("Verdict", "ND,Fail", "? ND, with the verdict Fail"),
        ("Limit operator", "0.4,<", "0.4"),
        ("Organic", "0.4,No", "0.4"),
        ("No.", "17,17", "17"),
        ("Level", "detected,0.5", "0.5"),
        ("Level", "detected,<LOQ", "present"),
        ("Level", ",0.5", "0.5"),
        ("Level", "pass,<0.01", "absent pass"),
        ("Level", "pass,", "? pass pass"),
        ("Level", "invalid,0.5", "? invalid"),
    ],
)
def test_a_number_is_a_find_only_if_the_rest_of_its_row_agrees(heading, cells, expected):
    assert (
        briefs(read(f"substance,food,result,{heading}\nlead,tea,{cells}")) == f"lead tea {expected}"
    )


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",2025-04-30,,cumin,ND,1", "no substance"),
        (",2025-04-30,lead,,ND,1", "no food"),
        (",2025-04-30,lead,cumin,,1", "no result"),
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
        ("Product:,tea\nDate:,03/04/2025\nTest,Result\nlead,ND", "day first or month first"),
        ("Substance,Tested,Result,Recorded by\nlead,tea (food),absent,ann", "already recorded"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_user_can_say_what_a_column_holds():
    text = "Was,Worin,Zahl,Obergrenze\nlead,tea,0.5,2"
    roles = {"Was": "substance", "Worin": "food", "Zahl": "result", "Obergrenze": "limit"}
    assert briefs(read(text, Choices(columns=roles))) == "lead tea 0.5 max 2"
    assert briefs(read("food,lead,tin\ntea,1,2", Choices(columns={"tin": ""}))) == "lead tea 1"


def test_the_account_names_what_was_not_used():
    sentences = read("food,lead,Method\nMRL,2,\ntea,1,ICP\nMean,1,").account.sentences()
    assert "Columns not used: “Method”" in sentences[0]
    assert sentences[1:3] == [
        "Row 2: read as the limit of the results.",
        "Row 4: a summary of other rows.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("date,hazard,product,result\n2025-04-30,lead,tea,5", True),
        ("date,hazard,product,level\n2025-04-30,lead,tea,5", True),
        ("date,hazard,product\n2025-04-30,lead,tea", False),
        ("date,hazard,product,year\n2025-04-30,lead,tea,2025", False),
        ("date,subject,product,tonnes\n2025-04-30,Lead in tea,tea,25", False),
        ("name\nlead", False),
        ("", False),
    ],
)
def test_a_table_with_results_is_no_table_of_incidents(text, expected):
    assert (contents_of(text.encode(), "file.csv") == "results") == expected


def workbook(sheets):
    book = Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.split("\n"):
            sheet.append(line.split(","))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("sheets", "expected"),
    [
        (
            {"Turmeric": "Lot,Lead,Tin\n7,0.5,", "Rice": "Lot,Lead,Tin\n8,ND,", "Notes": "Ask Jo"},
            "Lead Turmeric 0.5 #7; Lead Rice absent #8",
        ),
        (
            {"Lead": "Product,Result\ntea,0.5", "Cadmium": "Product,Result\ntea,ND"},
            "Lead tea 0.5; Cadmium tea absent",
        ),
        (
            {
                "Results": "Sample ID,Test,Result\nS2,lead,0.5",
                "Samples": "Sample ID,Product\nS1,tea\nS2,rice",
            },
            "lead rice 0.5",
        ),
        (
            {
                "A17": "Product:,tea\nLot:,A17\n\nTest,Result\nlead,0.5",
                "B": "Product:,rice\n\nTest,Result\nlead,ND",
            },
            "lead tea 0.5 #A17; lead rice absent",
        ),
        (
            {"Results": "Product,Lead,Tin\ntea,0.5,", "Limits": "Product,Lead,Tin\ntea,1,200"},
            "Lead tea 0.5",
        ),
        (
            {"One": "Product,Lead,Tin\ntea,0.5,\n\nEU maximum levels\nProduct,Lead,Tin\ntea,1,200"},
            "Lead tea 0.5",
        ),
    ],
)
def test_sheets(sheets, expected):
    choices = Choices(answers={"table Limits": "no", "table EU maximum levels": "no"})
    assert briefs(read_lab_file(workbook(sheets), "lab.xlsx", choices)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sample,Food,Analyte,Result\nS1,rice,lead,1\nQC-1,rice,lead,5\nCRM T04,rice,lead,4",
            "lead rice 1; " + "; ".join(["lead rice ? Sample: a quality control"] * 2),
        ),
        (
            "Sample,Food,Analyte,Result\nQC-1,rice,lead,1\nQC-2,rice,lead,5",
            "lead rice 1; lead rice 5",
        ),
        (
            "Food,Test,Result\noats,Absence of Salmonella,Yes\noats,Gluten-free,no",
            "Absence of Salmonella oats ? Absence of Salmonella: Yes; "
            "Gluten-free oats ? Gluten-free: no",
        ),
        (
            "Food,Pesticide,Residue (mg/kg),MRL,% ARfD\napples,captan,0.4,10,2",
            "captan apples 0.4 mg/kg max 10",
        ),
        ("Sample,Food,Lead\nS1,rice,0.5\nS2,rice,<", "Lead rice 0.5; Lead rice ? <"),
        (
            "Food,Analyte,Samples tested,Samples positive\n"
            "turkey,Salmonella,10,0\nduck,Salmonella,2,2\nchicken,Salmonella,20,3",
            "Salmonella turkey absent; Salmonella duck present; not row 4",
        ),
    ],
)
def test_what_only_looks_like_a_find_is_none(text, expected):
    assert briefs(read(text)) == expected
    assert contents_of(text.encode(), "lab.csv") == "results"


def test_dates_under_an_unknown_heading_are_asked_about():
    text = "Food,Analyte,Result,Pulled\nrice,lead,0.5,2025-04-17"
    with pytest.raises(OpenQuestionsError, match="date of the samples"):
        read(text)
    dates = [
        read(text, Choices(answers={"date column": x})).rows[0].date for x in ("Pulled", "none")
    ]
    assert dates == [datetime.date(2025, 4, 17), None]


def test_a_second_table_with_unknown_headings_is_never_read_under_the_first_ones():
    first = "Sample ID,Food,Date,Lead\nS1,rice,2025-04-17,ND\n\n"
    text = f"{first}Kod,Urun,Tarih,Kadmiyum\nS2,peanuts,2025-04-17,12"
    with pytest.raises(OpenQuestionsError, match="headings of another table"):
        read(text)
    file = read(text, Choices(answers={"row 4": "headings"}))
    assert briefs(file) == "Lead rice absent"
    assert "Rows 4-5: a table with unknown headings, which was not read." in file.account.notes
    assert len(read(f"{first}S2,tea,unknown,trace\nS3,peanuts,2025-04-17,12").rows) == 2


@pytest.mark.parametrize(
    ("heading", "marked", "plain", "expected"),
    [
        ("Below LOQ", "Y", "N", "absent"),
        ("ND", "1", "0", "absent"),
        ("Non-detect?", "x", "", "absent"),
        ("Deleted", "TRUE", "FALSE", "? Deleted: Deleted"),
        ("Valid", "No", "Yes", "? Valid: invalid"),
        ("Sample type", "Swab", "Finished product", "? Sample type: Swab"),
        ("Organic", "Yes", "No", "0.01"),
    ],
)
def test_a_column_of_ticks_means_what_its_heading_says(heading, marked, plain, expected):
    text = f"Food,Analyte,Result,{heading}\nrice,lead,0.01,{marked}\nrice,tin,2,{plain}"
    assert briefs(read(text)) == f"lead rice {expected}; tin rice 2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sample,Food,Lead,Cadmium\nS1,rice,ND,ND\n,,Aflatoxin B1,Patulin\nS2,peanuts,12,4",
            "Lead rice absent; Cadmium rice absent; not row 3; not row 4",
        ),
        (
            "Analyte,rice,wheat\nlead,ND,ND\n,cumin,paprika\nlead,2,3",
            "lead rice absent; lead wheat absent; not row 3; not row 4",
        ),
        ("Food,Analyte,Result,Unit\nrice,cadmium,0,04,", "not row 2"),
        ("Food,Analyte,Result (x1000 cfu/g)\nrice,E. coli,12", "E. coli rice 12 x1000 cfu/g"),
        ("Food,Analyte,Result,Limit\nrice,E. coli,1.2x10³,10²", "E. coli rice 1200 max 100"),
    ],
)
def test_a_number_is_never_taken_out_of_its_context(text, expected):
    assert briefs(read(text)) == expected


@pytest.mark.parametrize(
    ("note", "answer", "expected"),
    [
        ("Values in italics are below the LOQ.", "no", "? lead: 0.5, given the table's note"),
        ("Values in italics are below the LOQ.", "yes", "0.5 mg/kg"),
        ("Results x 1000", "yes", "0.5 mg/kg x 1000"),
        ("Results are on a dry matter basis.", "yes", "0.5 mg/kg dry matter"),
    ],
)
def test_a_footer_that_redefines_the_numbers_is_asked_about(note, answer, expected):
    text = f"substance,food,result,unit\nlead,tea,0.5,mg/kg\ntin,tea,ND,mg/kg\n\n{note}"
    with pytest.raises(OpenQuestionsError) as raised:
        read(text)
    (question,) = raised.value.account.open_questions
    file = read(text, Choices(answers={question.key: answer}))
    assert briefs(file) == f"lead tea {expected}; tin tea absent"


def test_any_date_of_a_certificate_settles_the_order_of_its_others():
    text = "Product: tea\nDate received: 09/11/2025\nDate of report: 16/11/2025\n\n"
    assert read(f"{text}test,result\nlead,1").rows[0].date == datetime.date(2025, 11, 9)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Client ref,food,test,result\n10010,shrimp,lead,1", "10010"),
        ("Sample,Item,Product,Lead\nS1,10010,shrimp,1", "10010"),
        ("Your ref,Product,Lead\n10010,shrimp,1", "10010"),
        ("Product: shrimp\nYour ref: 10010\n\ntest,result\nlead,1", "10010"),
        ("Order,food,test,result\n777,shrimp,lead,1", ""),
        ("Product,Coliforms\nshrimp,10010", ""),
    ],
)
def test_item_codes_are_found_under_any_heading(text, code):
    (row,) = read_lab_file(text.encode(), "lab.csv", None, "10010".__eq__).rows
    assert (row.place, row.code) == ("shrimp", code)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"type": "cell", "criteria": "<=", "value": 0.01}, "lead tea absent; lead rice 0.5"),
        (
            {"type": "formula", "criteria": "=C2<=0.01"},
            "lead tea ? 0.01 or ND, by a conditional format; "
            "lead rice ? 0.5 or ND, by a conditional format",
        ),
    ],
)
def test_a_cell_that_shows_nd_by_a_conditional_format_is_no_find(rule, expected):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        rows = ("substance", "food", "result"), ("lead", "tea", 0.01), ("lead", "rice", 0.5)
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        red, not_detected = book.add_format({"bold": 1}), book.add_format({"num_format": '"ND"'})
        sheet.conditional_format("C2:C9", {"type": "formula", "criteria": "=C2>0", "format": red})
        sheet.conditional_format("C2:C9", rule | {"format": not_detected})
    assert briefs(read_lab_file(file.getvalue(), "lab.xlsx")) == expected


def test_the_account_says_where_a_later_sheets_row_number_lies():
    book, file = Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("Nuts")):
        for row in (("substance", "food", "result"), ("lead", "tea", 1), ("tin", "tea", 2)):
            sheet.append(row)
    book.save(file)
    lab = read_lab_file(file.getvalue(), "lab.xlsx")
    assert lab.rows[2].row == 5
    assert "Sheet “Nuts”, rows 2-3: numbered from 5 in messages and reports." in lab.account.notes
