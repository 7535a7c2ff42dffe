"""A lab's names and words: what is read, what is asked, and what is remembered."""

from pathlib import Path

import pytest

from core import record, screen
from core.analysis.food.names import reading_named, remember_reading
from core.analysis.observations.lab_import import commit_results, preview_results
from core.analysis.observations.lab_questions import LabAnswers
from core.analysis.observations.outcomes import judged
from core.errors import InputError, RoleError
from core.sources.lab.results import read_lab_file
from core.sources.materials import read_materials
from core.sources.tables import Choices
from core.workspace.access.users import Role, User
from core.workspace.entries import OTHER_MATERIAL
from core.workspace.layouts.store import LayoutStore
from core.workspace.observations.store import Search

TESTS = Path(__file__).parents[2]
HEADER = "substance,food,result\n"


def preview(analyst, text, given=None):
    data = text if isinstance(text, bytes) else text.encode()
    file = read_lab_file(data, "lab.csv", Choices(recall=LayoutStore(analyst.database).recall))
    answers = LabAnswers(given or {})
    return preview_results(
        file, "lab.csv", answers, analyst.models, analyst.encoder, analyst.database
    )


def load(analyst, text, given=None):
    return commit_results(preview(analyst, text, given), analyst.database)


def stored(analyst):
    return analyst.observations.search(Search())[::-1]


def standing(analyst):
    return [(x.substance.name, x.place.name, x.present, x.details.level) for x in stored(analyst)]


def test_what_is_unclear_is_asked_and_never_guessed(analyst, home):
    text = f"{HEADER}melamin,honey,ND\nlead,zorbix,ND\nlead,tea,trace\nSudan V,tea,Trace"
    report = load(analyst, text)
    asked = {x.written: x for x in report.questions}
    assert {words: (x.topic, x.results) for words, x in asked.items()} == {
        "trace": ("result", 2),
        "melamin": ("substance", 1),
        "zorbix": ("food", 1),
        "Sudan V": ("substance", 1),
    }
    assert asked["melamin"].suggestions[0] == "melamine"
    assert (report.added, len(report.rejected), home.exists()) == (0, 4, False)
    given = {
        ("substance", "Melamin"): "melamine",
        ("substance", "Sudan V"): "Sudan V",
        ("food", "zorbix"): "skip",
        ("result", "trace"): "present",
    }
    load(analyst, text, given)
    assert standing(analyst) == [
        ("melamine", "honey", False, None),
        ("lead", "tea", True, None),
        ("Sudan V", "tea", True, None),
    ]


def test_answers_are_remembered_for_the_next_file_of_that_layout_only(analyst):
    load(analyst, f"{HEADER}lead,zorbix,0.5", {("food", "zorbix"): "cumin"})
    load(analyst, f"{HEADER}tin,tea,trace", {("result", "trace"): "present"})
    report = load(analyst, f"{HEADER}cadmium,zorbix,trace")
    assert standing(analyst)[-1] == ("cadmium", "cumin", True, None)
    assert "“zorbix” as cumin" in report.notes[-1]
    assert len(load(analyst, "analyte,matrix,result\nnickel,zorbix,trace").questions) == 2
    load(analyst, f"{HEADER}nickel,zorbix,1.5", {("food", "zorbix"): "rice"})
    assert standing(analyst)[-1][1] == "rice"


def test_the_food_of_an_untitled_certificate_is_asked_each_time(analyst):
    text = "Olive Tree Laboratories\n\nParameter,Result\nlead,{}"
    assert load(analyst, text.format(0.5), {("food", "Olive Tree Laboratories"): "tea"}).added == 1
    assert [x.topic for x in load(analyst, text.format(0.7)).questions] == ["food"]


def test_a_clean_file_goes_through_with_its_limits_verdicts_and_suppliers(analyst):
    lines = (TESTS / "analysis/suppliers/lab-results.csv").read_bytes().splitlines()
    report = load(analyst, b"\n".join(line for line in lines if b"RM1017" not in line))
    assert (report.added, report.rejected) == (len(lines) - 2, [])
    by_sample = {each.details.reference: each.details for each in stored(analyst)}
    lead, salmonella = by_sample["L0129"], by_sample["L0115"]
    assert (lead.level, lead.loq, lead.limit, lead.verdict) == (2300, 0.05, 2, "fail")
    assert (salmonella.limit, salmonella.supplier) == (0, "Supplier D")


def test_a_row_named_by_its_item_code_or_listed_name_is_that_material(analyst):
    listed = "item code,material,supplier\nRM1017,milk powder,Q\nRM2,Zorbix 40,Acme"
    save_list(analyst, listed)
    load(analyst, f"{HEADER}Salmonella,rm1017,ND\nlead,ZORBIX 40,0.5")
    assert [(x.place.name, x.details.code, x.details.supplier) for x in stored(analyst)] == [
        ("milk powder", "RM1017", "Q"),
        (OTHER_MATERIAL.name, "RM2", "Acme"),
    ]
    load(analyst, "item code,food,tin\nRM1017,Mkp 26,ND\nRM1017,cumin,ND")
    assert [each[1] for each in standing(analyst)[2:]] == ["milk powder", "cumin"]


def test_analytes_in_other_languages_and_sums(analyst):
    files = TESTS / "sources/lab/files"
    load(analyst, (files / "lab-german.csv").read_bytes())
    assert not load(analyst, (files / "lab-decimal-comma.xlsx").read_bytes()).rejected
    assert standing(analyst)[0] == ("lead", "turmeric", True, 0.52)
    assert standing(analyst)[-1] == ("aflatoxins", "peanut", True, 14.1)


def test_one_answer_serves_every_row_with_that_flag_and_keeps_its_level(analyst):
    text = "substance,food,result,flag\nlead,tea,0.1,U\ntin,tea,0.2,U\nlead,rice,0.3,J"
    load(analyst, text, {("result", "flag: U"): "absent", ("result", "flag: J"): "present"})
    assert [each[2:] for each in standing(analyst)] == [(False, None), (False, None), (True, 0.3)]


def test_an_unclear_limit_or_verdict_is_answered(analyst):
    text = "substance,food,result,limit,verdict\nE. coli,cheese,>500,10 to 100,Red"
    assert [x.topic for x in load(analyst, text).questions] == ["limit", "verdict"]
    with pytest.raises(InputError, match="A limit is answered"):
        load(analyst, text, {("limit", "10 to 100"): "high"})
    load(analyst, text, {("limit", "10 to 100"): "100", ("verdict", "verdict: red"): "fail"})
    details = stored(analyst)[0].details
    assert (details.level, details.at_least, details.limit, details.verdict) == (
        500,
        True,
        100,
        "fail",
    )


def test_a_heading_that_is_no_known_substance_is_asked_about(analyst):
    found = preview(analyst, "food,lead,Zorbite scarlet,Moisture\ntea,ND,250,8").report
    assert (found.added, [each.written for each in found.questions]) == (1, ["Zorbite scarlet"])


def test_ones_and_zeros_are_no_levels_and_a_property_is_no_substance(analyst):
    report = load(analyst, f"{HEADER}Salmonella,tea,1\nSalmonella,rice,0\nColour,tea,1")
    assert [each[2:] for each in standing(analyst)] == [(True, None), (False, None)]
    assert "property" in report.rejected[0].reason


def test_a_viewer_may_not_import(analyst):
    with pytest.raises(RoleError):
        load(analyst.as_user(User("vic", frozenset([Role.VIEWER]))), f"{HEADER}lead,tea,ND")


@pytest.mark.parametrize(
    ("written", "substance"),
    [
        ("AOZ", "furazolidone"),
        ("AOZ (furazolidone metabolite)", "furazolidone"),
        ("Nitrofuran metabolite AMOZ", "furaltadone"),
        ("Malachite green (sum of MG and LMG)", "malachite green"),
        ("Listeria monocytogenes (enumeration)", "Listeria monocytogenes"),
        ("Detection of Salmonella spp. - ISO 6579-1", "Salmonella"),
        ("V. parahaemolyticus by PCR", "Vibrio parahaemolyticus"),
        ("Staph. aureus count", "Staphylococcus aureus"),
        ("Aerobic colony count 30°C", "aerobic plate count"),
        ("Sulphites (SO2)", "sulphur dioxide"),
        ("Arsenic (organic)", None),
        ("Atrazine metabolite", None),
        ("Lead (cadmium)", None),
        ("Dioxins (sum of dioxins and dl-PCBs)", None),
        ("Listeria monocytogenes (Rapid'L.mono)", None),
    ],
)
def test_a_known_substance_in_a_longer_name_is_read_or_asked_and_never_new(
    analyst, written, substance
):
    shown = preview(analyst, f'{HEADER}"{written}",shrimp,detected')
    assert [entry.stored.name for _, entry, _ in shown.changes] == [substance] * bool(substance)
    assert all(each.suggestions for each in shown.questions)
    assert len(shown.questions) == (not substance)


def test_an_import_names_its_breaches_and_prohibited_finds_before_and_after_storing(analyst):
    rows = (
        "mercury,swordfish,1.7 mg/kg",
        "mercury,tuna,0.6 mg/kg",
        "AHD,shrimp,1.4 µg/kg",
        "malachite green,pangasius,3 µg/kg",
        "inorganic arsenic,rice,0.17 mg/kg",
        "iodine,seaweed,900 mg/kg",
    )
    shown = preview(analyst, HEADER + "\n".join(rows))
    labels = [each.label for each in shown.outcomes]
    assert labels[:2] == ["breach", "within the limit"]
    assert labels[4:] == ["found, may be over a limit", "found, no limit known"]
    report = commit_results(shown, analyst.database)
    assert [each.row for each in report.failures] == [2, 4, 5]
    assert report.failures[0].text.startswith("mercury 1.7 mg/kg in swordfish: breach (limit: 1 mg")
    after = judged(stored(analyst), analyst.database, analyst.models)
    assert [judgement for _, _, judgement in after] == shown.outcomes


def save_list(analyst, text):
    materials = read_materials(text, "list.csv")
    record(
        screen("List", materials, analyst.models, analyst.encoder, analyst.database),
        analyst.database,
    )


def test_an_item_that_its_list_has_not_read_keeps_its_supplier_and_gets_a_food(analyst):
    save_list(analyst, "item code,material,supplier\nF1,Kingfish steaks,Acme")
    text = "item code,food,mercury (mg/kg)\nF1,mackerel,0.1\nF1,,1.4"
    assert [(x.topic, x.written) for x in preview(analyst, text).report.questions] == [
        ("food", "Kingfish steaks")
    ]
    report = load(analyst, text, {("food", "Kingfish steaks"): "tuna"})
    assert [(x.place.name, x.details.supplier) for x in stored(analyst)] == [
        ("mackerel", "Acme"),
        ("tuna", "Acme"),
    ]
    assert [each.row for each in report.failures] == [3]


def test_a_name_that_is_explained_later_brings_its_limits_to_stored_results(analyst):
    def outcome():
        return judged(stored(analyst), analyst.database, analyst.models)[0][2].outcome

    load(
        analyst, f"{HEADER}mercury,Zorbix 40,1.4 mg/kg", {("food", "Zorbix 40"): OTHER_MATERIAL.id}
    )
    assert outcome() == "found"
    remember_reading("Zorbix 40", reading_named("tuna", analyst.models), analyst.database)
    assert outcome() == "breach"


def test_a_name_that_holds_known_ones_is_no_new_substance(analyst):
    text = f"{HEADER}Enrofloxacin + ciprofloxacin,cod,135\nOther screened pesticides,rice,ND"
    report = load(analyst, text)
    assert (report.added, len(report.questions)) == (0, 2)
    assert report.questions[0].suggestions[:2] == ("enrofloxacin", "ciprofloxacin")


def test_what_a_provisional_result_became_is_asked_each_time(analyst):
    load(analyst, f"{HEADER}Salmonella,tea,presumptive", {("result", "presumptive"): "absent"})
    assert len(load(analyst, f"{HEADER}Salmonella,rice,presumptive").questions) == 1


def test_a_column_of_results_in_unusual_words_is_asked_about_and_not_passed_over(analyst):
    text = "food,Salmonella,Norovirus,Packed in\nclams,ND,GII detected,tray\ncod,ND,-,bag"
    load(analyst, text, {("result", "GII detected"): "present"})
    assert [each[:3] for each in standing(analyst) if each[2]] == [("norovirus", "clam", True)]
    assert len(standing(analyst)) == 3


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("lead,dried anchovy,0.41 mg/kg", "before drying or processing (0.3 mg/kg)"),
        ("3-MCPD,soy sauce,35 µg/kg", "(20 µg/kg and 50 µg/kg)"),
        ("tricyclazole,rice,34 µg/kg", "default level"),
        ("mercury,tuna,>0.5 mg/kg", "lower bound"),
        ("lead,dried anchovy,0.2 mg/kg", None),
        ("tricyclazole,rice,5 µg/kg", None),
        ("mercury,tuna,1.4 mg/kg", None),
        ("tricyclazole,tuna,34 µg/kg", None),
        ("caffeine,tea,3 g/kg", None),
    ],
)
def test_an_import_names_the_finds_that_may_be_over_a_limit(analyst, row, reason):
    doubts = load(analyst, HEADER + row).doubts
    assert [reason in each.text for each in doubts] == [True] * bool(reason)
