from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from core.analysis.control_plan.notifications import PREDICTED_BAR
from core.analysis.food.names import reading_of
from core.analysis.materials.decisions import about
from core.analysis.materials.reading import correct_reading
from core.analysis.screening import describe_lines, screen
from core.sources.materials import Material, MaterialList
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry
from core.workspace.materials.store import Decision

TODAY = datetime.now(UTC).date()
PEPPER = Material(2, "black pepper", "Brazil", "Acme")


@pytest.fixture
def result(analyst):
    """Store lots of a food. A level of None is an absence, and True a find with no level."""

    def result(substance, food, levels, *, age=10, supplier="Acme", limit=None):
        entries = []
        for at, level in enumerate(levels):
            details = Details(
                date=TODAY - timedelta(days=age + 20 * (len(levels) - 1 - at)),
                lot=f"{age}-{at}",
                level=None if level is True else level,
                unit="mg/kg" if limit or isinstance(level, float) else "",
                limit=limit,
                supplier=supplier,
            )
            entries.append(Entry(Query(substance), Place("food", food), bool(level), details))
        analyst.observations.add(entries)

    return result


@pytest.mark.parametrize(
    ("food", "hazard", "basis"),
    [
        ("wheat flour", "deoxynivalenol", "regulated"),
        ("cinnamon", "lead", "regulated"),
        ("chocolate", "Salmonella", "reported"),
    ],
)
def test_what_must_be_controlled_is_listed_with_its_basis(lines, food, hazard, basis):
    line = lines(food)[hazard]
    assert basis in line.finding.basis
    assert ("2023/915" in describe_lines.limits(line)) == (basis == "regulated")


def test_no_line_fills_a_slot(plan):
    screening = plan("liquid egg", "salt", "sugar", "quince", "gelatine", "sage", "honey")
    predicted = [x.finding for x in screening.plan if x.finding.sources == {"predicted"}]
    assert all(finding.share >= PREDICTED_BAR for finding in predicted)
    assert min(Counter(line.row.key for line in screening.plan).values()) < 5
    assert all(line.finding.basis for line in screening.plan)
    assert "undeclared medicines" not in {line.finding.hazard.name for line in screening.plan}


def test_a_textbook_line_says_so_and_can_be_switched_off(lines, take):
    assert describe_lines.basis(lines("gelatine")["chromium"]).endswith("textbook (model-written)")
    take(Decision("textbook", "off", kind="Gelatine"))
    assert "chromium" not in lines("gelatine")


def test_evidence_counts_the_family_and_a_border_control_raises_it(lines, analyst):
    hazards = analyst.food("hazelnut", "Turkey").hazards
    most = max(x.from_origin for x in hazards if x.substance.name.startswith("aflatoxin"))
    evidence = lines(Material(2, "hazelnut", "Turkey"))["aflatoxins"].finding.evidence
    assert int(evidence.partition(" from Türkiye)")[0].rpartition("(")[2]) >= most > 100
    controlled = lines(Material(2, "pistachio", "Iran"))["aflatoxins"]
    assert controlled.likelihood == 5
    assert "of consignments" in controlled.finding.evidence


def test_a_food_is_not_its_own_allergen(lines):
    assert "peanut" not in lines("peanut butter")
    assert "peanut" in lines("hazelnut paste")


def test_a_form_decides_which_hazards_remain(lines):
    assert "Salmonella" in lines("chicken").keys() - lines("canned chicken").keys()
    assert "histamine" in lines("canned tuna")
    assert "fumonisins" in lines("maize flour").keys() - lines("glucose syrup").keys()


def test_an_unread_row_gets_no_plan(plan):
    screening = plan("XB-4471")
    assert (screening.rows[0].status, screening.plan) == ("not screened", [])


def test_a_compound_takes_its_ingredients_hazards(lines):
    filling = Material(2, "XB-4471", "Germany", ingredients="sugar, poppy seeds (30%), sultanas")
    found = lines(filling)
    assert {"opium alkaloids", "ochratoxin A"} <= found.keys()
    assert "Germany" not in found["ochratoxin A"].finding.evidence
    assert "before processing or mixing" in describe_lines.limits(found["opium alkaloids"])


@pytest.mark.parametrize("everywhere", [True, False])
def test_a_corrected_blend_is_all_its_foods(analyst, lines, everywhere):
    material, models = Material(2, "XB-4471", code="R1"), analyst.models
    blend = reading_of([FOOD_BY_ID["cumin"], FOOD_BY_ID["poppy-seed"]], models)
    correct_reading("List", material, blend, models, analyst.database, everywhere=everywhere)
    tidied = lines(replace(material, name="XB 4471 blend"))
    assert {"opium alkaloids", "pyrrolizidine alkaloids"} <= tidied.keys()
    other = screen("Other", MaterialList("", (material,)), models, None, analyst.database)
    assert bool(other.plan) == everywhere


def test_packaging_has_hazards_of_its_own(analyst, lines):
    material, models = Material(2, "XB-4471"), analyst.models
    paper = reading_of([], models, ["paper"], kind="packaging")
    correct_reading("List", material, paper, models, analyst.database)
    assert {"migration", "mineral oil"} <= lines(material).keys()
    assert any("reported" in line.finding.basis for line in lines(material).values())
    assert lines(material)["mineral oil"].finding.family.test == "Migration"
    assert "Salmonella" not in lines(replace(material, use="RTE"))


@pytest.mark.parametrize(
    ("use", "rating"), [("RTE", "high"), ("supplier-treated", "medium"), ("Kill step", "medium")]
)
def test_a_use_changes_the_microbiological_lines_and_no_others(lines, use, rating):
    def others(found):
        return {k: x.score for k, x in found.items() if not x.finding.family.microbiological}

    before, after = lines(PEPPER), lines(replace(PEPPER, use=use))
    assert others(before) == others(after)
    assert after["Salmonella"].score != before["Salmonella"].score
    assert after["Salmonella"].rating == rating


def test_spores_survive_a_kill_step_and_an_unclear_use_is_not_guessed(lines, plan):
    cooked = lines(Material(2, "rice", use="kill step"))
    assert cooked["Bacillus cereus"].score == lines("rice")["Bacillus cereus"].score
    (row,) = plan(Material(2, "rice", use="not ready to eat")).rows
    assert (row.status, row.use) == ("check", "")


@pytest.mark.parametrize(
    ("substance", "levels", "limit", "hazard"),
    [
        ("Salmonella Agona", [True, *[None] * 30], None, "Salmonella"),
        ("lead", [2300.0, *[0.1] * 9], 2.0, "lead"),
        ("chlorpyrifos", [0.5], 0.01, "chlorpyrifos"),
        ("rhodamine B", [True], None, "rhodamine B"),
        ("chloramphenicol", [True], None, "chloramphenicol"),
    ],
)
def test_a_failure_leads_the_plan_of_its_supplier(plan, result, substance, levels, limit, hazard):
    rows = Material(2, "pistachio", "Iran"), Material(3, "cinnamon", "", "Acme")
    other = Material(4, "cinnamon", "", "Beta")
    before = [(x.finding.hazard, x.score) for x in plan(other).plan]
    result(substance, "cinnamon", levels, limit=limit)
    screening = plan(*rows, other)
    first, test = screening.plan[0], screening.schedule.entries[0]
    assert (first.row.material, first.finding.hazard.name, first.rating) == (
        rows[1],
        hazard,
        "high",
    )
    assert first.finding.basis[0] == "observed"
    assert describe_lines.frequency(test) == "every lot"
    assert [
        (x.finding.hazard, x.score) for x in screening.plan if x.row.material == other
    ] == before


def test_a_failure_fades_and_suspends_an_earlier_override(lines, result, take):
    material = Material(2, "salt", "", "Acme")
    result("lead", "salt", [9.0], limit=1.0, age=1000)
    old = lines(material)["lead"]
    assert (old.leads, old.likelihood) == (False, 3)
    take(about(material, Decision("rating", "low", hazard="lead", reason="Long ago")))
    assert lines(material)["lead"].rating == "low"
    result("lead", "salt", [9.0], limit=1.0, age=30)  # sampled before the override
    assert lines(material)["lead"].rating == "high"
    assert "suspended" in describe_lines.override_note(lines(material)["lead"])
    again = Decision("rating", "low", hazard="lead", reason="Retested")
    take(about(material, replace(again, computed=lines(material)["lead"].situation)))
    assert (lines(material)["lead"].rating, lines(material)["lead"].leads) == ("low", True)


def test_a_pass_raises_no_rating_and_a_trend_raises_the_frequency(plan, result):
    def summary():
        screening = plan(Material(2, "wheat flour", "", "Acme"))
        ratings = {line.finding.hazard.name: line.score for line in screening.plan}
        return ratings, {x.test.name: x.wanted for x in screening.schedule.entries}

    ratings, tests = summary()
    result("lead", "wheat-flour", [0.01] * 3, limit=0.2)
    result("Escherichia coli", "wheat-flour", [10.0], limit=100.0)
    assert summary() == (ratings, tests)
    result("deoxynivalenol", "wheat-flour", [0.12, 0.26, 0.41, 0.58], limit=0.6)
    assert summary()[0] == ratings
    assert summary()[1]["Mycotoxin panel"] > tests["Mycotoxin panel"]


def test_the_analysts_scores_move_fraud_and_nothing_else(plan, take):
    def scores(kind):
        found = plan("olive oil").plan
        return {
            x.finding.hazard.name: x.score for x in found if (x.finding.kind == "fraud") == kind
        }

    fraud, others = scores(kind=True), scores(kind=False)
    topics = "price", "supply chain", "detection"
    take(*(about(Material(2, "olive oil"), Decision(topic, "5")) for topic in topics))
    assert all(scores(kind=True)[name] > score for name, score in fraud.items())
    assert scores(kind=False) == others
    assert len(plan("olive oil").fraud[0].lines[0].finding.members) > 3


def test_a_limit_for_ready_to_eat_food_is_shown_with_its_condition(lines):
    listeria = lines(Material(2, "tuna", use="ready to eat"))["Listeria monocytogenes"]
    assert "100 cfu/g (only if ready to eat" in describe_lines.limits(listeria)


def test_a_members_failure_shows_on_the_line_of_its_family_or_screen(lines, result):
    result("furazolidone", "shrimp", [2.0], limit=0.5)
    result("enrofloxacin", "shrimp", [2.0], limit=0.1)
    found = lines(Material(2, "shrimp", "India", "Acme"))
    assert found["nitrofurans"].leads
    assert "furazolidone: breach" in found["nitrofurans"].finding.observed
    screen_line = found["veterinary drug residues"]
    assert "On a line of its own: enrofloxacin: breach" in screen_line.finding.observed
    assert (found["enrofloxacin"].leads, screen_line.leads) == (True, False)


@pytest.mark.parametrize("supplier", ["ACME Ltd", ""])
@pytest.mark.parametrize(
    ("substance", "age", "raised"),
    [
        ("chloramphenicol", 10, True),
        ("chlorpyrifos", 10, True),
        ("chloramphenicol", 800, False),
        ("cadmium", 10, False),
    ],
)
def test_a_misused_substance_raises_the_suppliers_other_items_of_that_food(
    analyst, plan, substance, age, raised, supplier
):
    rows = (
        Material(2, "raw shrimp", supplier="Acme", code="A1"),
        Material(3, "cooked shrimp", supplier="Acme", code="A2"),
        Material(4, "cooked shrimp", supplier="Beta", code="B1"),
        Material(5, "rice", supplier="Acme", code="A3"),
    )

    def levels():
        found = (x for x in plan(*rows).plan if x.finding.hazard.name == substance)
        return {x.row.material.code: (x.likelihood, x.leads) for x in found}

    before, day = levels(), TODAY - timedelta(days=age)
    details = Details(date=day, level=2.0, unit="mg/kg", limit=0.1, supplier=supplier, code="A1")
    analyst.observations.add([Entry(Query(substance), Place("food", "shrimp"), True, details)])
    after = levels()
    assert after.pop("A1") != before.pop("A1", None)
    assert after == before | ({"A2": (4, False)} if raised else {})


def test_a_banned_drug_with_a_record_from_the_origin_is_not_rated_low(lines):
    assert lines(Material(2, "shrimp", "Vietnam"))["chloramphenicol"].rating == "medium"
    assert lines(Material(2, "shrimp", "Argentina"))["chloramphenicol"].rating == "low"
    assert "chloramphenicol" in lines("tilapia")


@pytest.mark.parametrize(
    ("name", "use", "rating"),
    [
        ("mackerel", "", "medium"),
        ("salmon fillet", "", "medium"),
        ("salmon fillet", "ready to eat", "high"),
        ("smoked mackerel", "", "high"),
        ("smoked salmon", "", "high"),
        ("gravlax", "", "high"),
        ("marinated salmon", "", "high"),
        ("salmon, sashimi grade", "", "high"),
        ("cooked ham", "", "high"),
    ],
)
def test_listeria_is_high_only_in_meat_and_fish_that_may_be_ready_to_eat(lines, name, use, rating):
    assert lines(Material(2, name, use=use))["Listeria monocytogenes"].rating == rating
