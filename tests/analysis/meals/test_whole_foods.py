import numpy as np
import pytest

from core.analysis.meals.whole_foods import survey_swaps, swaps_of, whole_food_substitutes
from core.errors import InputError
from core.models.meals.salient_features import family


@pytest.fixture
def ask(models, encoder):
    return lambda name, **options: whole_food_substitutes(name, models, encoder, **options)


def names(answer):
    return [each.food.name for each in answer.substitutes]


@pytest.mark.parametrize(
    ("name", "status", "read_as"),
    [
        ("cheddar cheese", "known", "Cheese, Cheddar"),
        ("white rice", "inferred", "Rice, white, cooked"),
        ("flour", "inferred", "Wheat flour, white, all-purpose"),
        ("egg", "inferred", "Egg, whole"),
        ("squash", "inferred", "Summer squash"),
        ("cocoa", "inferred", "Cocoa powder"),
        ("duck", "inferred", "Duck, cooked"),
        ("oil", "inferred", "Vegetable oil"),
        ("wheat", "inferred", "Wheat, durum"),
        ("spinach", "inferred", "Spinach, raw"),
        ("prawns", "inferred", "Shrimp"),
        ("tofu", "inferred", "Soybean curd"),
        ("skimmed milk", "inferred", "Milk, fat free (skim)"),
        ("milk chocolate", "inferred", "Chocolate candy"),
        ("crisps", "inferred", "Potato chips"),
        ("Fizzy drink", "inferred", "Soft drink"),
        ("apple crisp", "known", "Crisp, apple"),
        ("broccoli florets", "inferred", "Broccoli"),
        ("Acme - Bacon, 2 slices (54g)", "inferred", "Bacon, cooked"),
    ],
)
def test_reading(ask, name, status, read_as):
    answer = ask(name)
    assert answer.status == status
    assert answer.food.name.startswith(read_as)
    assert any("is read as" in note for note in answer.notes) == (status == "inferred")


@pytest.mark.parametrize(
    "name", ["asdfgh", "melamine", "motor oil", "apple iphone", "chicken wire", "123", "!!"]
)
def test_what_is_no_food_gets_no_answer(ask, name):
    answer = ask(name)
    assert (answer.status, answer.substitutes) == ("abstained", ())


@pytest.mark.parametrize("name", ["chicken pox", "chicken katsu"])
def test_a_food_that_only_qualifies_the_last_word_is_a_suggestion(ask, name):
    answer = ask(name)
    assert (answer.status, answer.suggestions) == ("abstained", ("Chicken",))


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("curry", "Chicken curry"),
        ("pizza", "Pizza, cheese, from restaurant or fast food, medium crust"),
        ("pudding", "Pudding, rice"),
        ("vanilla", "Vanilla extract"),
        ("strawberry ice cream", "Ice cream"),
    ],
)
def test_an_unsure_reading_is_a_question(ask, name, offered):
    answer = ask(name)
    assert (answer.status, answer.substitutes) == ("abstained", ())
    assert offered in answer.suggestions


def test_the_note_names_the_words_that_were_not_used(ask):
    assert ask("organic spinach").notes[0].endswith("Spinach, raw, without “organic”.")


@pytest.mark.parametrize("name", ["chips", "biscuits", "jelly", "cider"])
def test_a_name_with_two_meanings_offers_the_british_one(ask, name):
    answer = ask(name)
    assert any("American meaning" in note for note in answer.notes)
    assert ask(answer.suggestions[0]).status == "known"


def test_a_typo_is_a_suggestion(ask):
    answer = ask("chiken")
    assert (answer.status, answer.suggestions) == ("abstained", ("Chicken",))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("egg", "Duck egg, cooked"),
        ("chicken", "Turkey"),
        ("butter", "Margarine"),
        ("bacon", "Ham"),
        ("apple", "Pear, raw"),
    ],
)
def test_substitutes_are_other_foods_each_once(ask, name, expected):
    answer = ask(name)
    assert expected in names(answer)[:3]
    families = [family(each) for each in [answer.food.name, *names(answer)]]
    assert len(set(families)) == len(families)
    scores = [each.score for each in answer.substitutes]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1


def test_variants_admit_its_own_forms(ask):
    assert "Milk, fat free (skim)" in names(ask("whole milk", variants=True, better=True))


def test_better(ask):
    everything, better = ask("ice cream"), ask("ice cream", better=True)
    bar = 1.1 * better.food.rrr
    assert min(each.food.rrr for each in everything.substitutes) < bar
    assert min(each.food.rrr for each in better.substitutes) > bar


def test_alcohol_is_offered_only_when_asked_for(ask):
    assert "Alcoholic drinks" not in {each.food.group for each in ask("cola").substitutes}
    asked = ask("cola", group="alcoholic drink")
    assert {each.food.group for each in asked.substitutes} == {"Alcoholic drinks"}


def test_candidates(ask):
    answer = ask("salmon", candidates=["ice cream", "zorblax", "Fish, trout"])
    assert names(answer) == ["Fish, trout", "Ice cream"]
    assert any("zorblax" in note for note in answer.notes)


@pytest.mark.parametrize(("name", "group"), [(" ", None), ("x" * 301, None), ("cod", "rocks")])
def test_bad_input(ask, name, group):
    with pytest.raises(InputError):
        ask(name, group=group)


def test_swaps_are_jaccard_shares():
    swaps = swaps_of(np.array([[4, 1], [2, 0]]), np.array(["b", "a", "a"]))
    assert [(each.group, each.other, each.pairs, each.share) for each in swaps] == [
        ("a", "a", 4, 4 / 7),
        ("a", "b", 3, 3 / 7),
    ]


def test_the_surveys_swaps(models):
    shares = {(each.group, each.other): each.share for each in survey_swaps(models)}
    assert shares["Poultry", "Red meat"] > 3 * shares.get(("Fruit", "Red meat"), 0)
