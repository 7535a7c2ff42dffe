import io
import random
from contextlib import suppress
from datetime import date

import openpyxl
import pytest

from core.errors import InputError
from core.sources.limits.entries import NO_LEVEL_REQUIRED, ResidueLevel
from core.sources.limits.files import read_limit_file, read_maximum

XML = b"""<?xml version="1.0" encoding="UTF-8"?>
<Pesticides><Header><Creation_Date>05/03/2026 01:08</Creation_Date></Header>
<Substances><Name>Acetamiprid (R)</Name><directive>Reg. X</directive>
<Product><Product_code>0500060</Product_code><MRL>0.01*</MRL>
<ApplicationDate>02/01/2020</ApplicationDate></Product>
<Product><Product_code>0500000</Product_code><MRL/></Product>
</Substances></Pesticides>"""


@pytest.mark.parametrize(
    ("text", "unit", "read"),
    [
        ("0.5", "mg/kg", (0.5, "mg/kg")),
        ("≤ 2 ppb", "mg/kg", (2, "ppb")),
        ("<10000", "cfu/g", (10000, "cfu/g")),
        ("1e4", "cfu/g", (10000, "cfu/g")),
        ("10^3", "cfu/g", (1000, "cfu/g")),
        ("5 x 10^5", "cfu/g", (500000, "cfu/g")),
        ("5", "log cfu/g", (100000, "cfu/g")),
        ("<3 log10 cfu/g", "", (1000, "cfu/g")),
        ("max. 14 %", "", (14, "%")),
        ("2 mg/kg max", "", (2, "mg/kg")),
        ("Absent in 25 g", "", (None, "25 g")),
        ("negative", "/25g", (None, "25g")),
        ("n.n.", "", (None, "")),
    ],
)
def test_a_maximum_is_read(text, unit, read):
    assert read_maximum(text, unit) == read


@pytest.mark.parametrize(
    "text",
    ["", "min 12", ">5", "5-10", "5 - 10", "-1", "5 min", "1.2.3", "tbc"],
)
def test_what_is_no_maximum_is_refused(text):
    with pytest.raises(InputError):
        read_maximum(text, "mg/kg")


def test_a_german_table_with_its_unit_in_a_heading():
    text = "Rohstoff;Parameter;Grenzwert (mg/kg)\nZimt;Blei;0,5\nZimt;Cadmium;\n"
    file = read_limit_file(text.encode("cp1252"), "a.csv")
    assert [(x.value, x.unit) for x in file.specifications.values()] == [(0.5, "mg/kg")]
    assert [each.row for each in file.rejected] == [3]


def test_the_xml_export():
    file = read_limit_file(XML, "MRL0.xml")
    level = ResidueLevel("Acetamiprid (R)", "0500060", "0.01*", date(2020, 1, 2), "Reg. X")
    assert (file.levels, file.as_of) == ((level,), date(2026, 3, 5))
    assert file.notes == ("Rows left out, since they give no level: 1.",)


def test_the_workbook_for_one_product():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["Pesticide residues and maximum residue levels (mg/kg)"],
        ["Selected Product: 0632020 - Rooibos"],
        ["(*) Indicates lower limit of analytical determination"],
        [],
        ["Pesticide Id", "Pesticide residue", "Maximum residue level (mg/kg)"],
        [1, "Acetamiprid (R)", "0.05*"],
        [2, "Bifenthrin (sum of isomers) (F)", 0.02],
        [3, "Chitosan", "No MRL required"],
    ):
        book.active.append(row)
    book.save(saved)
    levels = read_limit_file(saved.getvalue(), "export.xlsx").levels
    assert [each.level for each in levels] == ["0.05*", "0.02", NO_LEVEL_REQUIRED]
    assert {each.product for each in levels} == {"0632020"}


def test_the_download_as_a_table_that_has_lost_its_zeros():
    text = (
        "pesticide_residue_name,product_code,product_name,mrl_value,mrl_value_only,"
        "applicability_text,application_date\n"
        "Acetamiprid (R),500060,Rice,0.01*,0.01,Applicable,02/01/2020\n"
        "Acetamiprid (R),rice,Rice,0.01*,0.01,Applicable,02/01/2020\n"
    )
    file = read_limit_file(text.encode(), "download.csv")
    assert [each[1:4] for each in file.levels] == [("0500060", "0.01*", date(2020, 1, 2))]
    assert [each.row for each in file.rejected] == [3]


@pytest.mark.parametrize("data", [XML[:-20], b"[1, 2]", b'{"a": 1}', b"[" * 10**5, b"a,b\n1,2\n"])
def test_other_files_get_a_message(data):
    with pytest.raises(InputError):
        read_limit_file(data, "a")


def test_damage_never_escapes_as_another_error():
    rng = random.Random(0)
    for _ in range(300):
        data = bytearray(XML)
        data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(InputError):
            assert all(len(each.product) == 7 for each in read_limit_file(bytes(data), "a").levels)
