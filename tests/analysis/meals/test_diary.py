import pytest

from core.analysis.meals.diary import SAMPLE, diary_substitutes, diary_swaps, fit_diary
from core.errors import InputError


@pytest.fixture(scope="module")
def fitted(models, encoder):
    return fit_diary(SAMPLE.read_bytes(), "diary.csv", models, encoder)


def table(meals):
    rows = (f"{number},{food}" for number, meal in enumerate(meals) for food in meal)
    return "\n".join(["meal,food", *rows])


def names(answer):
    return [each.food.name for each in answer.substitutes]


def test_company_decides_and_companions_are_left_out(fitted):
    answer = diary_substitutes("grilled chicken", fitted)
    assert (answer.status, answer.food.name) == ("inferred", "Chicken")
    assert set(names(answer)[:2]) == {"Tofu", "Prawns"}
    assert not {"Broccoli", "Noodles"} & set(names(answer))
    sides = {"White rice", "Brown rice", "Noodles", "Broccoli", "Green beans"}
    assert set() < set(answer.substitutes[0].companions) <= sides


def test_another_diary_gives_another_answer(models, encoder):
    meals = [
        *([main, "rice", "peas"] for main in ("chicken", "zorblax")),
        *([main, "toast", "tea"] for main in ("tofu", "jam")),
    ]
    own = fit_diary(table(meals * 10), "diary.csv", models, encoder)
    (found,) = diary_substitutes("chicken", own).substitutes
    assert (found.food.name, found.food.rrr, found.meals) == ("zorblax", None, 10)
    assert "no nutrition score" in diary_substitutes("zorblax", own, better=True).reason


def test_a_staple_has_its_score_and_an_open_name_has_none(models, encoder):
    meals = [["curry", "rice", "peas"], ["egg", "toast", "tea"]]
    own = fit_diary(table(meals * 15), "diary.csv", models, encoder)
    foods = {food.name: food for food in own.foods}
    assert foods["egg"].scored_as.startswith("Egg, whole")
    assert (foods["curry"].group, foods["curry"].rrr) == ("Mixed dishes", None)


def test_better(fitted):
    assert "Sweet potato" in names(diary_substitutes("French fries", fitted, better=True))
    assert "French fries" in names(diary_substitutes("Sweet potato", fitted))
    assert "French fries" not in names(diary_substitutes("Sweet potato", fitted, better=True))


def test_a_food_that_the_diary_lacks(fitted):
    answer = diary_substitutes("lentils", fitted)
    assert (answer.status, answer.suggestions) == ("abstained", ("Lentil soup",))


def test_swaps(fitted):
    swaps = {(each.group, each.other) for each in diary_swaps(fitted)}
    assert ("Poultry", "Pulses and soy") in swaps
    assert ("Bread", "Cured meat") not in swaps


@pytest.mark.parametrize(
    ("meals", "message"),
    [
        ([], "too small"),
        ([["egg", "toast"]] * 29, "it has 29"),
        ([["egg", "fried eggs"]] * 50, "it has 0"),
        ([["egg", "toast"]] * 30, "too few foods"),
    ],
)
def test_a_diary_that_says_nothing(models, encoder, meals, message):
    with pytest.raises(InputError, match=message):
        fit_diary(table(meals), "diary.csv", models, encoder)
