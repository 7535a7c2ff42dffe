import io
from datetime import date

import pytest
from openpyxl import Workbook

from core.errors import InputError
from core.sources.incidents.incident_files import read_incident_file
from core.sources.tables import Choices, OpenQuestionsError

EIGHT = "reference,category,type,subject,date,notifying_country,classification,risk_decision"
MORE = ",distribution,forAttention,forFollowUp,operator,origin,hazards"
ROW = (
    r'"2021.1230","fruits and vegetables ","food","\t2,4-D in \"Sun\" limes",'
    '"03-04-2021 10:50:09","Italy","alert","serious"'
)


def read(text, dates=None, **answers):
    data = text.encode() if isinstance(text, str) else text
    file = read_incident_file(data, "file", Choices(dates=dates, answers=answers))
    file.reading.finish()
    return file.kind, file.batch


def workbook(hazards):
    book, file = Workbook(), io.BytesIO()
    book.active.append((EIGHT + MORE).split(","))
    first = [
        2021.1230,
        "fruits and vegetables",
        "food",
        '2,4-D in "Sun" limes',
        "03-04-2021 10:50:09",
    ]
    book.active.append(
        [*first, "Italy", "alert", "serious", None, None, None, None, "Peru", hazards]
    )
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "hazards", "categories"),
    [
        (f"{EIGHT}\n{ROW}".encode(), "", ""),
        ((f"{EIGHT}{MORE},notifying\n{ROW}" + ',""' * 7).encode(), "", ""),
        (workbook("2,4-D  ,acetamiprid  "), "2,4-D *** acetamiprid", ""),
        (
            workbook("2,4-D   - {pesticides},tin  too high content - {metals}"),
            "2,4-D *** tin too high content",
            "pesticides *** metals",
        ),
    ],
    ids=["8 columns", "15 columns", "workbook", "workbook with categories"],
)
def test_the_four_layouts_of_rasff_window(data, hazards, categories):
    kind, delivery = read(data)
    [record] = delivery.records
    words = record.words
    assert (kind, record.source, record.key) == ("rasff_window", "RASFF", "2021.1230")
    assert (words.date, words.subject) == (date(2021, 4, 3), '2,4-D in "Sun" limes')
    assert (words.hazards, words.hazard_categories) == (hazards, categories)


@pytest.mark.parametrize(
    ("written", "day", "source", "reference"),
    [
        ("2024.1", "2024-02-01", "RASFF", "2024.1000"),
        ("2024,123", "2024-02-01", "RASFF", "2024.1230"),
        ("2.024,123", "2024-02-01", "RASFF", "2024.1230"),
        ("2004.096", "2004-02-01", "RASFF", "2004.096"),
        ("2002.BDF", "2002-02-01", "RASFF", "2002.BDF"),
        ("2010.5", "2024-02-01", "own", "2010.5"),
        ("007", "2024-02-01", "own", "007"),
    ],
)
def test_references(written, day, source, reference):
    [record] = read(f"Ref;Date;Analyte;Food\n{written};{day};lead;tea")[1].records
    assert (record.source, record.words.reference) == (source, reference)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("b,,lead,tea,", "no date"),
        ("b,31-02-2024,lead,tea,", "is not a date"),
        ("b,2024-01-05,n/a,tea,", "names no hazard"),
        ("b,2024-01-05,lead,,", "names no product"),
        ("b,2024-01-05,lead,tea,Not detected", "Nothing was found"),
        ("b,2024-01-05,lead,tea,BDL", "Nothing was found"),
        ("b,2024-01-05,lead,tea,pending", "is no find"),
        ("b,2024-01-05,2,4-D,tea,found", "more cells than the header"),
        ("b,2024-01-05,lead," + "x" * 5_001, "longer than the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_row_is_rejected_with_its_number_and_reason(row, reason):
    _, delivery = read(f"id,date,hazard,product,result\na,2024-01-05,tin,tea,\n\n{row}")
    [rejection] = delivery.rejected
    assert (len(delivery.records), rejection.row) == (1, 4)
    assert reason in rejection.reason


def test_rows_of_one_sample_are_one_incident():
    _, delivery = read("id,date,hazard,product\na,2024-01-05,tin; lead,tea\na,2024-01-05,DDT,Tea")
    assert [record.words.hazards for record in delivery.records] == ["tin *** lead *** DDT"]


@pytest.mark.parametrize(
    "rows",
    [
        ",2024-01-05,tin,tea\n,2024-01-05,tin,tea",
        "a,2024-01-05,tin,tea\na,2024-01-05,tin,rice",
        "a,2024-01-05,tin,tea\na,2024-02-05,tin,tea",
    ],
)
def test_rows_that_merely_resemble_each_other_are_two_incidents(rows):
    assert len(read(f"id,date,hazard,product\n{rows}")[1].records) == 2


@pytest.mark.parametrize(
    "headings",
    [
        "Aktenzeichen;Datum;Gefahr;Lebensmittel;Herkunftsland",
        "Référence;Date;Danger;Produit;Pays d'origine",
        "Referencia;Fecha;Peligro;Producto;País de origen",
        "Riferimento;Data;Pericolo;Prodotto;Paese di origine",
        "Kenmerk;Datum;Gevaar;Levensmiddel;Land van herkomst",
    ],
)
def test_headings_in_other_languages(headings):
    row = "A1;17.04.2025;lead;tea;India"
    assert read(f"{headings}\n{row}") == read(f"ref;date;hazard;product;origin\n{row}")


def test_the_order_of_dates_can_be_given():
    _, delivery = read("date,hazard,product\n03/04/2021,tin,tea", "month-first")
    assert delivery.records[0].words.date == date(2021, 3, 4)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("name,origin\nsalt,Peru", "no column headed “date”"),
        ("date,hazard\n2024-01-05,tin", "no column headed “product”"),
        ("date,hazard,product", "no rows"),
        ("date,hazard,product\n03/04/2021,tin,tea", "day first or month first"),
    ],
)
def test_a_file_that_cannot_be_imported(table, cause):
    with pytest.raises(InputError, match=cause):
        read(table)


@pytest.mark.parametrize(
    ("references", "keys", "source"),
    [
        ("2025.001 2025.010 2025.1 2025.10", "2025.001 2025.010 2025.1 2025.10", "own"),
        ("2025.001 2025.1234", "2025.0010 2025.1234", "RASFF"),
    ],
)
def test_a_teams_own_numbering_is_not_rasffs(references, keys, source):
    rows = "".join(f"\n{each},2025-02-01,lead,tea" for each in references.split())
    _, delivery = read(f"id,date,hazard,product{rows}")
    assert [(each.words.reference, each.source) for each in delivery.records] == [
        (key, source) for key in keys.split()
    ]
    assert bool(delivery.notes) == (source == "RASFF")


@pytest.mark.parametrize(
    ("result", "incidents"),
    [
        *((each, 0) for each in ("<LOQ", "< 0.01", "Not detected in 25 g", "compliant", "0")),
        *((each, 1) for each in ("non-compliant", "0.05", "detected", "")),
    ],
)
def test_a_clean_result_is_no_incident(result, incidents):
    _, delivery = read(f"date,hazard,product,result\n2025-02-01,lead,tea,{result}")
    assert (len(delivery.records), len(delivery.rejected)) == (incidents, 1 - incidents)


@pytest.mark.parametrize(
    ("status", "withdrawn"),
    [("ec_withdrawn", True), ("Withdrawn from sale", False), ("Product withdrawn", False)],
)
def test_withdrawing_a_product_does_not_withdraw_its_incident(status, withdrawn):
    _, delivery = read(f"date,hazard,product,status\n2025-02-01,lead,tea,{status}")
    assert delivery.records[0].withdrawn is withdrawn


@pytest.mark.parametrize("finding", ["No Salmonella detected", "Salmonella not found", "negative"])
def test_a_clean_finding_is_no_hazard(finding):
    _, delivery = read(f"date,finding,product\n2025-02-01,{finding},tea")
    assert "Nothing was found" in delivery.rejected[0].reason


@pytest.mark.parametrize(
    "table",
    [
        "date,hazard,product,test result\n2025-04-17,Salmonella,turmeric,negative",
        "date,hazard,product,micro\n2025-04-17,Salmonella,turmeric,Not detected",
        "date,hazard,product,status\n2025-04-17,Salmonella,turmeric,negative",
        "date,hazard,product,level,verdict\n2025-04-17,lead,turmeric,0.02,pass",
        "Datum;Gefahr;Produkt;Befund\n17.04.2025;Salmonella;Kurkuma;nicht nachweisbar",
        "date,subject\n2025-04-17,Salmonella not detected in turmeric",
    ],
)
def test_a_negative_result_is_no_incident_wherever_it_stands(table):
    _, batch = read(table)
    assert (batch.records, "Nothing was found" in batch.rejected[0].reason) == ([], True)


@pytest.mark.parametrize("hazard", ["Gram-negative bacteria", "absence of health certificate"])
def test_a_finding_that_sounds_negative_is_an_incident(hazard):
    assert len(read(f"date,hazard,product\n2025-04-17,{hazard},tea")[1].records) == 1


def test_a_result_that_is_not_understood_is_a_question():
    table = "date,hazard,product,result\n2025-04-17,lead,tea,see annex"
    with pytest.raises(OpenQuestionsError, match="report a find"):
        read(table)
    kept = [len(read(table, **{"result see annex": x})[1].records) for x in ("yes", "no")]
    assert kept == [1, 0]
