"""Answers for a substance with no record: its text's foods, its limits, and abstention."""

import json

import pytest

from core import paths
from core.analysis.substance.answer import answer_substance
from core.analysis.substance.describe_substance import (
    limit_summary,
    record_summary,
    text_summary,
    views,
)
from core.analysis.substance.identify import identify_all
from core.analysis.substance.leads import DENIED, LIMITED, NAMED
from core.analysis.substance.predictions import model_outputs
from core.cli.main import main
from core.models.checkpoints import Checkpoints
from core.vocabulary.foods import FOOD_BY_ID, FOODS
from core.vocabulary.query import Query

TOXIN = "A heat-stable toxin that bacteria make in fermented coconut and wet rice noodles."


def test_the_foods_that_a_text_names_lead_with_that_reason(analyst):
    answer = analyst.substance(Query(text=TOXIN))
    assert {(food.id, food.reasons) for food in answer.foods[:2]} == {
        ("coconut", (NAMED,)),
        ("noodles", (NAMED,)),
    }
    assert views(answer)[0] == "foods"
    assert text_summary(answer) == "Named in the text: coconut and rice noodles."


def test_a_denied_food_falls(analyst):
    text = "An algal toxin that builds up in crabs. It is not found in mussels."
    foods = analyst.substance(Query(text=text)).foods
    assert foods[0].id == "crab"
    assert "mussel" not in [food.id for food in foods[:10]]
    assert next(food for food in foods if food.id == "mussel").reasons == (DENIED,)


@pytest.mark.parametrize(
    ("text", "view"),
    [
        ("A thick paste made from roasted pumpkin seeds, used in sauces.", "shelves"),
        ("A gum from seaweed that thickens ice cream.", "shelves"),
        ("A mould toxin of stored maize.", "foods"),
        ("A toxin that bees carry from rhododendron nectar.", "foods"),
        ("An antibiotic fed to farmed shrimp and tilapia.", "foods"),
    ],
)
def test_the_foods_in_a_text_do_not_decide_whether_it_is_an_ingredient(analyst, text, view):
    assert views(analyst.substance(Query(text=text)))[0] == view


@pytest.mark.parametrize(
    ("name", "food"), [("sterigmatocystin", "maize"), ("fumonisin B2", "maize")]
)
def test_a_bare_name_in_efsas_catalogue_follows_its_classes(analyst, name, food):
    answer = analyst.substance(name)
    assert answer.subject.status == "inferred"
    assert food in [each.id for each in answer.foods[:5]]


@pytest.mark.parametrize(
    ("name", "leading", "unlimited"),
    [
        ("aflatoxin M1", {"milk"}, "peanut"),
        ("monepantel", {"beef", "veal", "lamb", "goat-meat"}, "chicken"),
        ("cyazofamid", {"aubergine", "grape", "cucumber", "tomato", "courgette"}, "banana"),
    ],
)
def test_a_substance_with_few_records_leads_with_its_limits(analyst, name, leading, unlimited):
    answer = analyst.substance(name)
    assert answer.reported < 5
    assert answer.foods[0].id in leading
    assert answer.foods[0].reasons == (LIMITED,)
    assert unlimited not in answer.leads.limited
    assert views(answer)[0] == "foods"
    assert limit_summary(answer).startswith("Regulated: ")


def test_no_record_of_its_own_points_to_its_family(analyst):
    assert "Its family has" in record_summary(analyst.substance("aflatoxin M1"))
    assert "Its family has" not in record_summary(analyst.substance("Sudan I"))


def test_a_hazard_of_packaging_says_where_its_incidents_are(analyst):
    answer = analyst.substance("migration total too high level")
    assert (answer.subject.name, answer.reported) == ("overall migration", 0)
    assert "in food-contact materials or feed" in record_summary(answer)


def test_one_incident_elsewhere_does_not_displace_a_limit():
    models = Checkpoints(paths.SHIPPED_CHECKPOINTS)  # its own copy, since its counts are changed
    (subject,) = identify_all([Query("aflatoxin M1")], models, encoder=None)  # which is not needed
    records = models.records
    records.reported[subject.position, FOODS.index(FOOD_BY_ID["pistachio"])] += 1
    records.incidents[subject.position] = 1
    (outputs,) = model_outputs([subject], models)
    first, *others = answer_substance(subject, outputs, {}, (), models).foods
    assert (first.id, first.reported) == ("milk", 0)
    assert next(food for food in others if food.id == "pistachio").reported == 1


def test_a_long_record_is_not_moved_by_a_text_or_a_limit(analyst):
    described = analyst.substance(Query("patulin", TOXIN))
    assert described.foods == analyst.substance("patulin").foods
    assert not any(food.reasons for food in described.foods)


@pytest.mark.parametrize(
    "text",
    [
        "Bournville railway station serves the Bournville area of Birmingham. It stands beside the "
        "Cadbury chocolate factory. Trains run every ten minutes to the city centre.",
        "The senator, whose family grew peanuts and pecans, was elected governor in 1970.",
        "The orchestra played in the square while stalls sold coconut cake and rice noodles.",
    ],
)
def test_naming_a_food_does_not_get_a_text_an_answer(analyst, text):
    assert analyst.substance(Query(text=text)).abstained


def test_the_reasons_are_in_the_json(tmp_path, capsys):
    (tmp_path / "text.txt").write_text(f"{TOXIN} It is not found in milk.")
    main(["substance", "--text", str(tmp_path / "text.txt"), "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["foods"][0]["reasons"] == [NAMED]
    assert answer["named_in_text"][-1] == {"text": "milk", "foods": ["milk"], "denied": True}


def test_a_substance_with_no_record_follows_the_hazard_that_it_is_reported_under(analyst):
    moah, mineral_oil = analyst.substance("MOAH"), analyst.substance("mineral oil")
    assert moah.family_reported >= mineral_oil.reported > 0
    assert moah.foods[0].id in [each.id for each in mineral_oil.foods[:3]]


def test_a_group_learns_from_the_incidents_of_its_members(analyst):
    group, member = analyst.substance("nitrofurans"), analyst.substance("furazolidone")
    assert group.reported < 5 < member.reported
    assert group.members_reported[0] == ("furazolidone", member.reported)
    assert f"furazolidone ({member.reported})" in record_summary(group)
    assert group.foods[0].id == member.foods[0].id == "shrimp"
    assert group.foods[0].probability > 0.25
    assert group.shelves[0].name == "shellfish"
    assert not member.members_reported
