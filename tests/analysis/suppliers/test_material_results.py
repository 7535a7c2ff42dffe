"""lab-results.csv holds invented results, with the limits and verdicts that a lab would give."""

import datetime
import random
from pathlib import Path

import pytest

from core import (
    LabAnswers,
    commit_results,
    preview_results,
    read_lab_file,
    read_materials,
    record,
    screen,
)
from core.analysis.food.names import read_foods
from core.analysis.limits.answer import FoodItem
from core.analysis.suppliers.matching import MaterialMatcher
from core.analysis.suppliers.material_results import SuppliedMaterial, material_results
from core.analysis.suppliers.tables import supplier_sheet
from core.analysis.suppliers.trend import rising_run
from core.analysis.suppliers.unlisted import unlisted_results
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry

TODAY = datetime.date(2026, 12, 31)
HONEY = SuppliedMaterial("honey", supplier="Acme", foods=("honey",))


def material(analyst, name, supplier="", code=""):
    (reading,) = read_foods([name], analyst.models)
    foods = tuple(food.id for food in reading.foods)
    return SuppliedMaterial(name, code, supplier, (), foods, reading.forms)


def results(analyst, *materials):
    return material_results(materials, analyst.database, analyst.models, TODAY)


@pytest.fixture
def lab(analyst):
    data = Path(__file__).with_name("lab-results.csv").read_bytes()
    listed = b"material,code\nWPC80 INSTANT,RM1017\nHAZELNUT PASTE 100%,RM2"
    models, encoder, database = analyst.models, analyst.encoder, analyst.database
    record(screen("list", read_materials(listed, "list.csv"), models, encoder, database), database)
    answers = LabAnswers()
    preview = preview_results(
        read_lab_file(data, "lab.csv"), "lab.csv", answers, models, encoder, database
    )
    assert commit_results(preview, database).added == 135

    def series(*described, matches=("own", "unstated")):
        (found,) = results(analyst, material(analyst, *described))
        return tuple(each for each in found if each.match in matches)

    return series


def test_a_labs_file_has_the_right_effect_on_each_material(analyst, lab):
    """One test, since the import takes longer than all of its checks."""
    check_a_breach_stands_however_many_lots_passed(lab)
    check_passes_raise_nothing_and_stay_with_their_supplier_and_form(lab)
    check_a_trend_is_warned_of_and_leads_the_table_after_breaches(analyst, lab)
    check_a_result_named_by_item_code_or_as_in_the_list_is_that_materials(lab)
    listed = [material(analyst, "honey", "supplier q"), material(analyst, "salt", "Supplier K")]
    first, *others = unlisted_results(listed, analyst.database, analyst.models)
    assert first.text == "milk powder from Supplier Q (2 results, 1 over the limit)"
    assert [(each.supplier, each.breaches) for each in others] == [("Supplier Q", 0)]
    cadmium = analyst.substance("cadmium")
    assert cadmium.observed == 12
    assert all(row.probability == row.before for row in cadmium.foods)


def check_a_breach_stands_however_many_lots_passed(lab):
    (peanut,), (cinnamon,) = lab("peanut butter", "Supplier D"), lab("cinnamon", "supplier n")
    assert (peanut.match, peanut.lots, peanut.breaches, peanut.frequency) == ("own", 40, 1, "more")
    assert (cinnamon.lots, cinnamon.breaches, cinnamon.frequency) == (10, 1, "more")
    assert "2300 mg/kg on 2026-10-15 (limit: 2 mg/kg)" in cinnamon.summary


def check_passes_raise_nothing_and_stay_with_their_supplier_and_form(lab):
    for name, supplier in (("salt", "Supplier K"), ("cheese", "Supplier D")):
        (series,) = lab(name, supplier)
        assert (series.within, series.frequency, series.warning) == (series.lots, "same", "")
    (cocoa,) = lab("cocoa powder", "Supplier P")
    assert (cocoa.within, cocoa.breaches, cocoa.frequency) == (12, 0, "less")
    assert lab("cocoa butter", "Supplier Z") == lab("cocoa powder", "Supplier Z") == ()
    assert lab("cocoa butter", "Supplier P") == ()


def check_a_trend_is_warned_of_and_leads_the_table_after_breaches(analyst, lab):
    (flour,) = lab("wheat flour", "Supplier A")
    assert (flour.breaches, flour.frequency) == (0, "more")
    assert "120 ug/kg, 260 ug/kg, 410 ug/kg and 580 ug/kg. The latest is 97%" in flour.warning
    listed = [material(analyst, name) for name in ("sesame", "wheat flour", "cinnamon")]
    sheet = supplier_sheet(listed, results(analyst, *listed))
    rows = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
    assert [row["Supplier"] for row in rows] == ["Supplier N", "Supplier A", "Supplier F"]
    assert rows[1]["Share of the limit, oldest first"] == "20%, 43%, 68%, 97%"
    assert rows[2]["Suggestion"] == "test less often"


def check_a_result_named_by_item_code_or_as_in_the_list_is_that_materials(lab):
    (by_code,) = lab("WPC80 INSTANT", "Supplier Q", "RM1017")[-1:]
    assert (by_code.substance.name, by_code.match, by_code.absent) == ("Salmonella", "own", 1)
    own = [x for x in lab("Hazelnut paste 100%", "Supplier A") if x.match == "own"]
    assert [(x.substance.name, x.breaches) for x in own] == [("aflatoxin B1", 1)]
    (elsewhere,) = lab("cinnamon", "Supplier Z", matches=["other"])
    assert (elsewhere.match, elsewhere.lots, elsewhere.frequency) == ("other", 1, "same")


ROWS = [
    SuppliedMaterial("HAZELNUT PASTE", "RM1", "Acme Ltd.", ("Georgia",), ("hazelnut",), ("paste",)),
    SuppliedMaterial("HAZELNUT PASTE", "RM2", "Acme Ltd.", ("Italy",), ("hazelnut",), ("paste",)),
    SuppliedMaterial("Hazelnut oil", "RM3", "Baker", (), ("hazelnut",), ("oil",)),
]


@pytest.mark.parametrize(
    ("item", "origin", "expected"),
    [
        ({"code": "rm 2"}, "", "other own other"),
        ({"code": "RM2", "supplier": "Baker", "forms": ("paste",)}, "", "other other other"),
        ({"forms": ("paste",), "supplier": "ACME"}, "GE", "own other other"),
        ({"forms": ("paste",), "supplier": "ACME"}, "", "unstated unstated other"),
        ({"forms": ("paste",), "supplier": "ACME"}, "Chile", "unstated unstated other"),
        ({"forms": ("paste",)}, "Chile", "other other other"),
        ({"forms": ("oil",)}, "", "other other unstated"),
        ({"supplier": "Baker"}, "", "other other unstated"),
        ({"forms": ("flour",), "supplier": "Baker"}, "", "other other other"),
        ({"forms": ("oil",), "supplier": "Baker", "code": "X9"}, "", "other other unstated"),
    ],
)
def test_results_follow_the_item_code_supplier_origin_and_form(item, origin, expected):
    matches = MaterialMatcher(ROWS).matches(FoodItem("hazelnut", **item), origin)
    assert [matches[at] for at in range(3)] == expected.split()


def honey(days_ago, level=None, substance="tartrazine", **details):
    details = {"supplier": "Acme", "unit": "mg/kg", "limit": 1, **details}
    day = TODAY - datetime.timedelta(days=days_ago)
    return Entry(
        Query(substance), Place("food", "honey"), bool(level), Details(day, 1, level, **details)
    )


MONTHS = range(0, 360, 30)


@pytest.mark.parametrize(
    ("entries", "frequency", "reason"),
    [
        ([honey(ago, 0.1) for ago in MONTHS], "less", "last 12 lots"),
        ([honey(ago, 0.1, lot="A") for ago in MONTHS], "same", "needs 10"),
        ([honey(ago, 0.1) for ago in range(12)], "same", "six months"),
        ([honey(ago, 0.6) for ago in MONTHS], "same", "60% of the limit"),
        ([honey(ago + 400, 0.1) for ago in MONTHS], "same", "last year"),
        ([honey(ago, 0.1, supplier="") for ago in MONTHS], "same", "very material"),
        ([honey(ago, loq=2) for ago in MONTHS], "same", "cannot detect"),
        ([honey(ago, 0.1, limit=None) for ago in MONTHS], "same", "set a specification"),
        ([honey(0, 0.9)], "more", "near the limit"),
        ([honey(9, 2, lot="A"), honey(2, 0.1, lot="a")], "more", "A breach"),
        ([honey(900, 2), honey(0)], "more", "only 1 passing lot"),
        ([honey(500, 2), *map(honey, MONTHS)], "same", "last two years"),
        ([honey(900, 2), *map(honey, MONTHS)], "less", "last 12 lots"),
        ([honey(5, 1, "Sudan I", limit=None)], "more", "A find"),
        ([honey(5, 1, "E. coli", limit=None)], "same", "set a specification"),
        ([honey(5, 1, "Salmonella", limit=None)], "more", "within the last year"),
    ],
)
def test_the_suggested_frequency_and_its_reason(analyst, entries, frequency, reason):
    analyst.observations.add(entries)
    ((series,),) = results(analyst, HONEY)
    assert (series.frequency, reason in series.reason) == (frequency, True), series.reason


def test_old_results_stay_and_retracted_ones_go(analyst):
    analyst.observations.add([honey(0, 2), honey(730, 2), honey(1460), honey(0, 9)])
    analyst.observations.retract(4, "Wrong jar.")
    ((series,),) = results(analyst, HONEY)
    assert (series.breaches, series.absent, series.worst.level) == (2, 1, 2)


def test_only_a_steady_rise_that_would_reach_the_limit_is_a_trend():
    assert rising_run([0.2, 0.43, 0.68, 0.97]) == 4
    assert rising_run([0.5, 0.4, 0.5, 0.4, 0.1, 0.3, 0.5, 0.7]) == 4
    assert rising_run([0.2, 0.3, 0.28, 0.45, 0.5, 0.7]) == 6
    for shares in ([0.13, 0.14, 0.15, 0.16], [0.9, 0.7, 0.5, 0.3], [0.2, 0.7, 0.9], [0.7] * 8):
        assert not rising_run(shares)
    chance = random.Random(0)
    steady = ([chance.uniform(0.2, 0.6) for _ in range(12)] for _ in range(1000))
    assert sum(map(bool, map(rising_run, steady))) < 30


def test_an_old_pesticide_limit_earns_no_lighter_testing(analyst):
    analyst.observations.add([honey(ago, 0.001, "chlorpyrifos", limit=None) for ago in MONTHS])
    ((series,),) = results(analyst, HONEY)
    assert (series.within, series.old_limit) == (12, True)
    assert series.frequency == "same"
    assert "within the limit of 2022" in series.summary


def test_a_pass_by_a_limit_that_is_looser_than_the_law_is_warned_of(analyst):
    analyst.observations.add([honey(ago, 0.2, "lead") for ago in MONTHS])
    ((series,),) = results(analyst, HONEY)
    assert (series.within, series.frequency) == (0, "more")
    assert "Regulation (EU) 2023/915" in series.warning
    assert "but is over 0.1 mg/kg" in series.warning


def test_a_result_that_fits_two_items_of_a_supplier_is_surely_of_neither():
    def item(name, *forms):
        return SuppliedMaterial(name, name, "Acme", foods=("pangasius",), forms=forms)

    fillet, steak = item("PANGA FLT IQF", "frozen"), item("BASA STEAK")
    result = FoodItem("pangasius", material="Pangasius fillet", supplier="Acme")
    assert MaterialMatcher([fillet]).matches(result, "") == {0: "own"}
    assert MaterialMatcher([fillet, steak]).matches(result, "") == {0: "unstated", 1: "unstated"}
