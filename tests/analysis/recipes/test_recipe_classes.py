import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.recipes.classes import classify_recipe
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_words import stems
from core.models.recipe_classes.train import LABEL_WORDS
from core.sources.recipes import Recipe, recipe_of_text

SOUP = ("200 g red lentils", "1 onion", "2 carrots", "1 tsp cumin", "2 tbsp olive oil")
METHOD = "Soften the onion and carrots in the oil, add the rest and simmer until tender."


def soup(*more, title="Lentil soup", method=METHOD):
    return Recipe(title, (*SOUP, *more), method)


@pytest.mark.parametrize(
    "line",
    [
        "1 litre chicken stock",
        "2 beef stock cubes",
        "4 ANCHOVIES",
        "1 tsp anchovy paste",
        "3 leaves gelatine",
        "1 sachet powdered gelatin",
        "1 tbsp fish sauce",
        "1 tbsp oyster sauce",
        "6 oysters and some mushrooms",
        "200 g smoked haddock",
        "a handful of prawns",
        "50 g lard",
        "50 g shredded suet",
        "1 chicken free-range",
        "no-salt chicken broth",
        "vegan butter, bacon",
        "300 g kangaroo",
        "200 g minced meat",
        "50 g 'nduja",
        "2 slices jamón",
        "300 g pollo",
    ],
)
def test_an_animal_ingredient_is_never_vegetarian(models, line):
    answer = classify_recipe(models, soup(line, title="Vegetarian lentil soup"))
    assert answer.label in ("meat", "not vegetarian")
    assert [each.line for each in answer.animals if each.certain] == [line]
    assert answer.label == "meat" or answer.probability is None


@pytest.mark.parametrize(
    "line",
    [
        "a dash of Worcestershire sauce",
        "1 litre chicken or vegetable stock",
        "1 litre stock",
        "3 anchovies (optional)",
        "10 marshmallows",
        "200 g chikcen",
        "2 anchovvies",
        "500 g mince",
        "minced beef tomato onion",
    ],
)
def test_a_doubt_is_not_settled_as_vegetarian(models, line):
    answer = classify_recipe(models, soup(line))
    assert (answer.status, answer.label) in (("uncertain", None), ("classified", "meat"))
    assert answer.animals[0].line == line


@pytest.mark.parametrize(
    "line",
    [
        "1 litre vegetable stock",
        "1 litre vegetable stock or broth",
        "100 g goat's cheese",
        "1 tin kidney beans",
        "200 g oyster mushrooms",
        "mushrooms, such as oyster or shiitake",
        "2 beef tomatoes",
        "2 duck eggs",
        "lamb's lettuce",
        "3 celery ribs",
        "4 vegan sausages",
        "2 veggie burgers",
        "4 meat-free pork sausages",
        "vegetarian Worcestershire sauce",
        "1 ball buffalo mozzarella",
        "2 cloves garlic, minced",
        "4 hamburger buns",
        "1 aubergine",
        "2 courgettes",
        "a punnet of Zorblax tomatoes",
    ],
)
def test_what_only_sounds_like_an_animal(models, line):
    answer = classify_recipe(models, soup(line))
    assert (answer.label, answer.animals) == ("vegetarian", ())


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Ingredients\n200 g 鶏肉\nrice\ngarlic\nsoy sauce\nMethod\nFry in a wok.", "鶏肉"),
        ("Ingredients\n200 g ayam, sliced\nrice\ngarlic\nsoy sauce", "ayam"),
        ("Curry\n300 g chiken\nrice\npaprika\nwater\nchili\nbroccoli", "chiken"),
        ("Curry\n300 g kuku\ncurry\npaprika\nwater\nchili\nbroccoli", "kuku"),
    ],
)
def test_an_unknown_ingredient_is_not_taken_for_a_plant(models, text, word):
    answer = classify_recipe(models, recipe_of_text(text))
    assert (answer.status, answer.probability) == ("uncertain", None)
    assert f"“{word}”" in answer.reason


def test_the_method_can_name_what_the_list_leaves_out(models):
    answer = classify_recipe(models, soup(method=f"{METHOD} Finish with the anchovies."))
    assert answer.status == "uncertain"
    assert "“anchovies”" in answer.headline


def test_an_imitation_excuses_its_mention_in_the_method_but_not_another_line(models):
    method = "Fry the sausages with the onion, add the rest and simmer."
    assert classify_recipe(models, soup("4 vegan sausages", method=method)).label == "vegetarian"
    both = soup("4 vegan sausages", "4 sausages", method=method)
    assert classify_recipe(models, both).label == "meat"


def test_cheese_made_with_rennet_gets_a_note(models):
    answer = classify_recipe(models, soup("50 g Parmesan"))
    assert answer.label == "vegetarian"
    assert "rennet" in answer.headline


def test_meat_is_explained_in_the_recipes_own_words(models):
    answer = classify_recipe(models, soup("6 pork sausages", "1 litre zzyzx", method="Brown pork."))
    assert answer.label == "meat"
    assert {each.word for each in answer.words[:2]} == {"pork", "sausages"}
    assert answer.unknown == ("zzyzx",)
    assert answer.words[0].weight > answer.words[1].weight > 0
    assert "the" not in [each.word for each in classify_recipe(models, soup()).words]


def test_label_words_are_not_in_the_shipped_model(models):
    known = models.model(RecipeClassifier.load).lexicon.position
    assert not known.keys() & set(stems(" ".join(LABEL_WORDS)))


@pytest.mark.parametrize(
    "text",
    [
        "asdf qwer zxcv uiop hjkl vbnm wert sdfg xcvb",
        "12345 !!!",
        "Caesar salad",
        "The committee met on Tuesday and agreed to put off the budget until the spring.",
        "Salmonella was found in chicken and eggs from Poland, and the products were recalled.",
        "Drain the oil, remove the filter, pour in four litres of fresh oil and check the water.",
        "Faire revenir le poulet avec les oignons dans le beurre, ajouter le vin et la crème.",
        "鶏肉と玉ねぎを炒めて、醤油とみりんで煮る。",
    ],
)
def test_it_abstains_on_what_is_not_an_english_recipe(models, text):
    answer = classify_recipe(models, recipe_of_text(text))
    assert (answer.status, answer.label, answer.classes) == ("abstained", None, ())


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("flour, eggs, milk, sugar", "vegetarian"),
        ("Roast the chicken with garlic and lemon for an hour, then carve.", "meat"),
        ("Grill the salmon with lemon and dill, and serve with potatoes.", "not vegetarian"),
    ],
)
def test_a_recipe_needs_no_headings(models, text, label):
    assert classify_recipe(models, recipe_of_text(text)).label == label


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=60), st.sampled_from(["2 anchovies", "gelatine", "chicken stock"]))
def test_no_other_line_hides_an_animal(models, other, animal):
    assert classify_recipe(models, soup(other, animal)).label != "vegetarian"
