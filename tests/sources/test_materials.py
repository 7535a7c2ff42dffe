import io

import pytest
from openpyxl import Workbook

from core.errors import InputError
from core.sources.materials import MAX_MATERIALS, read_materials


def words(data, **chosen):
    return [(m.name, m.origin, m.supplier) for m in read_materials(data, "a.csv", chosen).materials]


@pytest.mark.parametrize(
    "data",
    [
        "material,origin,supplier\nCumin,Türkiye,Acme\n",
        "SUPPLIER NAME;Raw_Materials;Country of origin (optional)\r\nAcme;Cumin;Türkiye\r\n",
        "Approved list\n\nIngredient\tCountry\tVendor\n\n Cumin \tTürkiye\tAcme\n",
        "Material,Material description,COO,Vendor\n100234,Cumin,Türkiye,Acme\n",
        "product,origin,supplier\nCumin,Türkiye,Acme\n".encode("utf-8-sig"),
        "product;origin;supplier\nCumin;Türkiye;Acme\n".encode("cp1252"),
        'name,origin,supplier\n"Cumin\n",Türkiye,Acme\x07\n',
    ],
)
def test_layouts_read_alike(data):
    assert words(data) == [("Cumin", "Türkiye", "Acme")]


def test_a_workbook_is_read_on_every_sheet_that_fits():
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Herbs")):
        sheet.append(["Material", "Origin"])
        sheet.append(["Cumin", "India"])
    book.save(file := io.BytesIO())
    assert words(file.getvalue()) == [("Cumin", "India", "")] * 2
    assert "Sheet “Herbs”, row 2" in read_materials(file.getvalue(), "a.xlsx").source


def test_a_bare_list_keeps_its_first_line_and_its_commas():
    assert [name for name, *_ in words("cumin\npepper,black\nsage\n")] == [
        "cumin",
        "pepper,black",
        "sage",
    ]


def test_a_chosen_column_wins_over_a_recognised_one():
    data = "Material,Artikel,Land\n17,Cumin,India\n"
    assert words(data, material="artikel", origin="Land") == [("Cumin", "India", "")]


def test_bad_rows_are_kept_with_their_fault():
    data = f"material,origin\n,India\n{'x' * 400},India\npepper,black,Brazil\ncumin,\n"
    materials = read_materials(data, "a.csv").materials
    assert [m.row for m in materials] == [2, 3, 4, 5]
    for material, cause in zip(materials, ["no material", "longer", "more cells"], strict=False):
        assert cause in material.fault
    assert not materials[-1].fault


@pytest.mark.parametrize(
    ("data", "chosen", "cause"),
    [
        ("", {}, "empty"),
        ("material,origin\n", {}, "no materials"),
        ("Vara,Ursprungsort\nCumin,India\n", {}, "among “Vara”, “Ursprungsort”"),
        ("material\ncumin\n", {"origin": "Land"}, "no column headed “Land”"),
        ("a,b\nc,d\n", {"material": "a", "origin": "a"}, "two purposes"),
        ("material\n" + "cumin\n" * (MAX_MATERIALS + 1), {}, "20,000 rows"),
    ],
    ids=range(6),
)
def test_refusals_name_the_cause(data, chosen, cause):
    with pytest.raises(InputError, match=cause):
        words(data, **chosen)


def test_a_word_like_a_heading_does_not_drop_the_rows_above_it():
    assert [name for name, _, _ in words("rice\nhoney\nSpices\ncumin")] == [
        "rice",
        "honey",
        "Spices",
        "cumin",
    ]


def test_title_rows_are_named():
    read = read_materials("Approved list\nmaterial,origin\ncumin,India", "a.csv")
    assert "not read: “Approved list”" in read.source


@pytest.mark.parametrize("heading", ["Ctry of Origin", "Orig. ctry", "Main origin 2025"])
def test_any_one_heading_with_the_word_origin_gives_the_origin(heading):
    text = f"Material,{heading},Original name\ncumin,IN,jeera\n"
    assert read_materials(text, "a.csv").materials[0].origin == "IN"


def test_a_purchasing_systems_codes_origins_ditto_marks_and_total():
    text = (
        "No.,Description,Origin 1,Origin 2,Vendor\n"
        "RM1,cumin,India,Syria,Acme\nRM2,turmeric,India,,ditto\nTotal items,2"
    )
    read = [(x.code, x.origin, x.supplier) for x in read_materials(text, "list.csv").materials]
    assert read == [("RM1", "India, Syria", "Acme"), ("RM2", "India", "Acme")]
    assert not read_materials("No.,Material\n1,cumin", "list.csv").materials[0].code


def test_a_web_page_named_like_a_workbook_is_refused_with_its_cause():
    with pytest.raises(InputError, match="is a web page or XML"):
        read_materials(b"<html><table><tr><td>cumin</td></tr></table></html>", "items.xls")


def test_windows_text_whose_only_accent_is_its_last_byte():
    for name in ("café", "babà", "tiramisù"):
        assert (
            read_materials(f"Material\n{name}".encode("cp1252"), "a.csv").materials[0].name == name
        )


def test_the_heading_of_a_group_is_no_material_but_a_code_without_a_name_is_kept():
    text = "Item no,Description,Shipments/yr,Kg a year\nFROZEN FISH,,,\n101,cod,12,900\nX102,,,"
    read = read_materials(text.encode(), "list.csv")
    assert [(x.code, x.name, x.lots) for x in read.materials] == [
        ("101", "cod", "12"),
        ("X102", "", ""),
    ]
    assert "Row 2: the heading of a group, which was not read." in read.source
