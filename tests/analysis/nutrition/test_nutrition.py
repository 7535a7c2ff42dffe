import pytest

from core.analysis.nutrition.dishes import explain_dish, score_dish, score_items
from core.analysis.nutrition.menus import score_menus
from core.errors import InputError
from core.sources.menus import read_locations, read_menus

HEADER = "restaurant,name,kcal,protein,fibre,sugars,saturated fat,cholesterol,sodium"


@pytest.fixture
def score(models, encoder):
    return lambda name: score_dish(name, models, encoder)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("lentil soup", "chocolate fudge cake"),
        ("grilled chicken breast", "fried chicken wings with ranch"),
        ("wholemeal bread", "croissant"),
        ("steamed broccoli", "French fries"),
        ("skimmed milk", "cola"),
    ],
)
def test_order(score, better, worse):
    high, low = score(better), score(worse)
    assert high.rrr_macro > low.rrr_macro
    for dish in (high, low):
        assert 0 <= dish.interval[0] <= dish.rrr_macro < dish.interval[1]
        assert dish.rrr_interval[0] <= dish.rrr < dish.rrr_interval[1]


@pytest.mark.parametrize(
    "name", ["asdfgh", "12345", "🍕", "large", "benzene", "Toyota Corolla", "lemon soap", "寿司"]
)
def test_no_score_for_what_is_no_dish(score, name):
    dish = score(name)
    assert (dish.status, dish.rrr_macro, dish.interval) == ("abstained", None, None)


@pytest.mark.parametrize("name", ["pho", "Big Mac", "bouillabaisse", "chiken tika masala", "kale"])
def test_dishes_are_answered(score, name):
    assert score(name).status == "inferred"


@pytest.mark.parametrize("name", [" ", "pie " * 100, "<script>pie</script>"])
def test_bad_names(score, name):
    with pytest.raises(InputError):
        score(name)


def test_the_portion_and_the_price_change_nothing(score):
    assert score("Large LATTE w/ Soy Milk, 16 oz, $4.50").rrr == score("latte with soy milk").rrr


def test_the_telling_word_is_found(score, models, encoder):
    why = explain_dish(score("homemade lentil stew"), models, encoder)
    helpful = max(why.words, key=lambda word: word.value)
    assert (helpful.name, why.recommended[0].name) == ("lentil", "fibre")


def test_given_nutrients_are_computed_and_never_blended(models, encoder):
    rows = ["A,No. 7,500,25,7,0,5,0,0", "A,pizza,500,25,7,0,5,,", "A,water,0,0,0,0,0,0,0", "A,,1"]
    items = read_menus("\n".join([HEADER, *rows]), "m.csv").items
    whole, partial, water, nameless = score_items(items, models, encoder)
    assert (whole.status, whole.rrr_macro, whole.rrr, whole.interval) == (
        "computed",
        1.5,
        None,
        None,
    )
    assert (partial.status, water.status, nameless.status) == ("inferred", "abstained", "error")
    assert "lacks cholesterol, sodium" in partial.reason


def test_medians_and_areas(models, encoder):
    rows = [f"Al's,dish,2000,{protein},0,0,0,0,0" for protein in (10, 20, 100)]
    rows += ["ALS,gift card", "Bo,dish,2000,50,0,0,0,0,0", "Cy,qwrtzp"]
    places = "restaurant,area\nAl\u2019s,North\nAl's,North\nBo,North\nBo,South\nCy,South\nDi,South"
    menus = read_menus("\n".join([HEADER, *rows]), "m.csv")
    answer = score_menus(menus, models, encoder, read_locations(places, "l.csv"))
    assert [(r.name, r.rnd, r.computed, r.unscored) for r in answer.restaurants] == [
        ("Bo", 1, 1, 0),
        ("Al's", 0.4, 3, 1),
        ("Cy", None, 0, 1),
    ]
    assert [(a.name, a.rnd) for a in answer.areas] == [("South", 1), ("North", pytest.approx(0.6))]
    assert "2 outlets" in answer.notes[0]
