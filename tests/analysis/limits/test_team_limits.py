import json
from datetime import date

import pytest

from core.analysis.history import history
from core.analysis.limits.answer import FoodItem
from core.analysis.limits.book import LimitBook
from core.analysis.limits.importing import import_limits, preview_limits
from core.analysis.screening import record, screen
from core.errors import InputError, RoleError
from core.sources.materials import read_materials
from core.workspace.access.users import Role, User
from core.workspace.database import open_database
from core.workspace.limits.store import LimitStore, limits_version
from core.workspace.transfer import export_workspace, restore_workspace

SPECIFICATIONS = """Item code,Material,Supplier,Parameter,Limit,Unit
,cinnamon,,lead,1,mg/kg
,cinnamon,Acme,lead,max. 0.5 ppm,
RM7,CINN GRD 25KG,,lead,≤0.2,mg/kg
,apple,,lead,0.05,mg/kg
RM9,,,Salmonella,Absent in 25 g,
"""


@pytest.fixture
def database(home):
    return open_database(home)


@pytest.fixture
def load(models, database):
    def run(text, name="limits.csv"):
        preview = preview_limits(text.encode(), name, models, database)
        return preview, import_limits(preview, database)

    return run


def residues(*levels):
    keys = "pesticide_residue_name product_code mrl_value applicability_text application_date"
    return json.dumps([dict(zip(keys.split(), each, strict=True)) for each in levels])


@pytest.mark.parametrize(
    ("item", "value"),
    [
        (FoodItem("cinnamon"), 1),
        (FoodItem("cinnamon", ("powder",)), 1),
        (FoodItem("cinnamon", supplier="ACME"), 0.5),
        (FoodItem("cinnamon", supplier="Acme Pvt. Ltd."), 0.5),
        (FoodItem("cinnamon", supplier="Other"), 1),
        (FoodItem("cinnamon", code="rm7", supplier="Acme"), 0.2),
        (FoodItem("cinnamon", material="cinn grd 25kg"), 0.2),
        (FoodItem("cinnamon", material="cinn grd 25kg", code="RM8"), 1),
        (FoodItem("apple", ("frozen",)), 0.05),
        (FoodItem("apple", ("dried",)), None),
    ],
)
def test_the_most_specific_specification_holds(load, models, database, item, value):
    load(SPECIFICATIONS)
    limits = LimitBook(models, database).limits("lead", item).limits
    assert [x.value for x in limits if x.kind == "specification"] == ([value] if value else [])


def test_a_specification_comes_before_the_law_until_it_is_undone(load, models, database):
    def outcome():
        return LimitBook(models, database).check("lead", FoodItem("cinnamon"), 1.5, "ppm").outcome

    assert (outcome(), limits_version(database)) == ("within", 0)
    _, number = load(SPECIFICATIONS)
    assert (outcome(), limits_version(database)) == ("breach", 1)
    book, coded = LimitBook(models, database), FoodItem(code="RM9")
    assert book.check("Salmonella Agona", coded, None, "").outcome == "breach"
    assert [each.id for each in book.regulated(coded)] == ["salmonella"]
    LimitStore(database).undo(number, "wrong file")
    assert (outcome(), limits_version(database)) == ("within", 2)
    assert [each.reason for each in history(database).events] == ["wrong file", ""]


def test_a_repeated_file_is_not_stored_and_a_changed_one_wins(load, models, database):
    load(SPECIFICATIONS)
    assert load(SPECIFICATIONS)[1] is None
    preview, _ = load(SPECIFICATIONS.replace("lead,1,", "lead,3,"))
    assert (preview.added, preview.updated, preview.unchanged) == (0, 1, 4)
    assert any("Above the legal limit" in each for each in preview.warnings)
    assert LimitBook(models, database).limits("lead", FoodItem("cinnamon")).limits[0].value == 3


def test_rows_that_disagree_are_both_rejected(load):
    preview, _ = load(SPECIFICATIONS + ",Cinnamon,,Lead,2,mg/kg\n")
    assert [each.row for each in preview.rejected] == [2, 7]


def test_imported_residue_levels_replace_the_copy_from_their_day(load, models, database):
    load(
        residues(
            ("Acetamiprid (R)", "0500060", "0.01*", "Applicable", "01/01/2020"),
            ("Glyphosate", "0500090", "4", "Applicable", "01/03/2025"),
            ("Glyphosate", "0500090", "2", "Not yet applicable", "01/03/2090"),
            ("Glyphosate", "0500090", "20", "No longer applicable", "01/03/2009"),
        ),
        "download.json",
    )
    book = LimitBook(models, database)

    def levels(substance, food, year):
        found = book.limits(substance, FoodItem(food), on=date(year, 6, 1))
        return [(each.value, each.old) for each in found.limits]

    assert levels("acetamiprid", "rice", 2026) == [(0.01, False)]
    assert levels("acetamiprid", "wheat", 2026) == []
    assert levels("glyphosate", "wheat", 2024) == [(10, True)]
    assert levels("glyphosate", "wheat", 2026) == [(4, False)]
    assert levels("glyphosate", "wheat", 2090) == [(2, False)]
    assert levels("glyphosate", "rice", 2026) == [(0.1, True)]


def test_imports_survive_an_export(load, database, tmp_path):
    load(SPECIFICATIONS)
    load(residues(("Acetamiprid (R)", "0500060", "0.01*", "Applicable", "01/01/2020")))
    export_workspace(database, tmp_path / "all.zip")
    restore_workspace(other := open_database(tmp_path / "other"), tmp_path / "all.zip")
    old, new = LimitStore(database), LimitStore(other)
    assert (new.specifications(), new.levels([1])) == (old.specifications(), old.levels([1]))
    assert len(new.specifications()) == 5


def test_a_viewer_changes_nothing(load, models, database):
    preview, number = load(SPECIFICATIONS)
    viewer = database.as_user(User("Vera", frozenset([Role.VIEWER])))
    with pytest.raises(RoleError):
        import_limits(preview, viewer)
    with pytest.raises(RoleError):
        LimitStore(viewer).undo(number)
    with pytest.raises(InputError, match="no import"):
        LimitStore(database).undo(99)


SEAFOOD = """Item code,Material,Parameter,Limit,Unit
P1,PRAWN HLSO 26/30,Sulphites (SO2),100,mg/kg
P1,PRAWN HLSO 26/30,Vibrio spp.,Absent in 25 g,
P1,PRAWN HLSO 26/30,TVC,5x10^5,cfu/g
T1,TUNA LOIN,Histamine,50,mg/kg
"""


@pytest.mark.parametrize(
    ("substance", "item", "level", "unit", "outcome"),
    [
        ("sulphites", FoodItem("shrimp", code="P1"), 120, "mg/kg", "breach"),
        ("sulphur dioxide", FoodItem("shrimp", code="P1"), 80, "mg/kg", "within"),
        ("Vibrio cholerae", FoodItem("shrimp", code="P1"), None, "", "breach"),
        ("aerobic plate count", FoodItem("shrimp", code="P1"), 6e5, "cfu/g", "breach"),
        ("histamine", FoodItem("tuna"), 80, "mg/kg", None),  # it may be T1, so it is no pass
        ("histamine", FoodItem("tuna", code="T2"), 80, "mg/kg", "within"),
        ("histamine", FoodItem("tuna"), 40, "mg/kg", "within"),
        ("histamine", FoodItem("tuna"), 240, "mg/kg", "breach"),
    ],
)
def test_a_specification_reaches_a_result_in_the_labs_words(
    load, models, database, substance, item, level, unit, outcome
):
    preview, _ = load(SEAFOOD)
    assert (preview.rejected, preview.warnings) == ((), ())
    assert LimitBook(models, database).check(substance, item, level, unit).outcome == outcome


def test_specifications_are_checked_against_the_saved_lists(analyst, load, models, database):
    listed = read_materials("item code,material,supplier\n101,tuna,Acme Ltd", "list.csv")
    record(screen("List", listed, models, analyst.encoder, database), database)
    rows = ",101,,lead,0.1", "109,,,lead,0.1", ",tuna,Acne,lead,0.1", ",tuna,Acme,cadmum,0.1"
    header = "Item code,Material,Supplier,Parameter,Limit,Unit"
    preview, _ = load("\n".join([header, *(f"{row},mg/kg" for row in rows)]))
    assert "No saved list has this item code or supplier: 109, Acne." in preview.warnings
    assert "cadmum (cadmium?)" in preview.warnings[0]
    checked = LimitBook(models, database).check("lead", FoodItem("tuna", code="101"), 0.2, "mg/kg")
    assert checked.outcome == "breach"
