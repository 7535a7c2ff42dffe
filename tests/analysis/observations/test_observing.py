import pytest

from core.analysis.analyst import Analyst
from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import Query

DYE = Query(
    text="A synthetic yellow azo dye that is used for wool, leather and paper, and is toxic."
)


def row(rows, name):
    return next(each for each in rows if each.name == name)


def test_a_find_moves_its_food_its_shelf_and_its_category(analyst):
    before, after = analyst.substance("Sudan I"), analyst.observe("Sudan I", "tuna")
    tuna = row(after.foods, "tuna")
    assert (tuna.present, tuna.reported) == (1, row(before.foods, "tuna").reported)
    assert tuna.probability > 10 * tuna.before
    assert tuna.before == row(before.foods, "tuna").probability
    assert after.shelves[0].probability < before.shelves[0].probability
    category = "fish and fish products"
    assert (
        row(after.categories, category).probability
        > 2 * row(before.categories, category).probability
    )


def test_a_result_for_a_shelf_reaches_its_foods(analyst):
    chilli = row(analyst.observe("Sudan I", "herbs & spices", present=False).foods, "chilli")
    assert chilli.probability < chilli.before


def test_even_a_very_common_ingredient_moves(analyst):
    candy = row(analyst.observe("tartrazine", "candy", present=False).shelves, "candy")
    assert candy.probability < 0.95 * candy.before


def test_order_does_not_matter(models, encoder, tmp_path):
    results = [("paprika", True), ("candy", False), ("honey", True), ("paprika", False)]
    answers = []
    for folder, order in (("a", results), ("b", results[::-1])):
        analyst = Analyst(models, tmp_path / folder, encoder)
        answers += [[analyst.observe("Sudan I", at, present=found) for at, found in order][-1]]
    assert (answers[0].foods, answers[0].shelves) == (answers[1].foods, answers[1].shelves)


def test_observations_follow_the_substance_and_not_its_spelling(analyst, models, encoder):
    analyst.observe("E102", "rice")
    analyst.observe(DYE, "turmeric")
    restarted = Analyst(models, encoder=encoder)
    pasted_again = Query(text=f"  {DYE.text.upper()}[1]\n")
    counts = [
        len(restarted.substance(each).observations) for each in ("Yellow 5", pasted_again, "E120")
    ]
    assert counts == [1, 1, 0]


def test_a_name_that_the_vocabulary_learns_later_keeps_its_observations(analyst):
    analyst.observations.record(Query("FD&C Yellow 5"), Place("food", "rice"), present=True)
    assert len(analyst.substance("tartrazine").observations) == 1


def test_a_code_name_keeps_its_description(analyst):
    refined = analyst.observe(Query("XJ-900", DYE.text), "turmeric")
    assert analyst.substance("XJ-900") == refined


def test_undo_restores_the_answer(analyst):
    before = analyst.substance("melamine")
    analyst.observations.retract(analyst.observe("melamine", "honey").observations[0].id)
    assert analyst.substance("melamine") == before


@pytest.mark.parametrize(
    ("name", "place"),
    [("qwrtzp xkcdvb", "honey"), ("melamine", "the moon"), ("tartrazene", "honey")],
)
def test_what_cannot_be_understood_is_not_recorded(analyst, home, name, place):
    with pytest.raises(InputError):
        analyst.observe(name, place)
    assert not home.exists()
