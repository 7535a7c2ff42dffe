"""Answers for a substance with no record: its text's foods, its limits, and abstention."""

import json

import pytest

from core.analysis.substance.describe_substance import text_summary, views
from core.analysis.substance.leads import DENIED, NAMED
from core.cli.main import main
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


def test_an_ingredient_still_leads_with_shelves(analyst):
    text = "A thick paste made from roasted pumpkin seeds, used in sauces."
    assert views(analyst.substance(Query(text=text)))[0] == "shelves"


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
