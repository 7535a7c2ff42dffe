import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.recipe_duplicates.ingredient_lines import align, parse_ingredient_line


@pytest.mark.parametrize(
    ("line", "name", "amount", "measure"),
    [
        ("2 cups all-purpose flour", "flour", 474, "volume"),
        ("1½ cups flour", "flour", 355.5, "volume"),
        ("1 1/2 Cups Flour", "flour", 355.5, "volume"),
        ("1-1/2 cups milk", "milk", 355.5, "volume"),
        ("1 / 2 tsp salt", "salt", 2.465, "volume"),
        ("1-2 tbsp oil", "oil", 14.8, "volume"),
        ("1 to 1 1/2 ounces gin", "gin", 28.35, "weight"),
        ("0,5 l milk", "milk", 500, "volume"),
        (".25 oz. yeast", "yeast", 7.0875, "weight"),
        ("1,000 g beef", "beef", 1000, "weight"),
        ("250g sugar", "sugar", 250, "weight"),
        ("Spaghetti: 320 g", "spaghetti", 320, "weight"),
        ("2 (14 ounce) cans tomatoes, drained", "tomato", 793.8, "weight"),
        ("2 x 400g tins chickpeas", "chickpea", 800, "weight"),
        ("3 large eggs, beaten", "egg", 3, "count"),
        ("2 aubergines", "eggplant", 2, "count"),
        ("skinless, boneless chicken", "chicken", 0, ""),
        ("salt and pepper to taste", "pepper salt", 0, ""),
        ("For the sauce:", "", 0, ""),
        ("Special equipment: a 9-inch pan", "", 0, ""),
    ],
)
def test_lines(line, name, amount, measure):
    item = parse_ingredient_line(line)
    assert (" ".join(item.name), item.measure) == (name, measure)
    assert item.amount == pytest.approx(amount)


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789/½ .,-(x)cupg²٣"))
def test_any_line_has_a_finite_amount(line):
    assert 0 <= parse_ingredient_line(line).amount < 1e15


def test_a_repeated_ingredient_goes_with_its_own_amount_and_near_names_pair():
    first = ["1 cup sugar", "2 tbsp sugar", "1 red onion", "1 lemon"]
    second = ["1 onion", "2 tbsp sugar", "1 cup sugar", "1 lime"]
    pairs = align(
        [*map(parse_ingredient_line, first)], [*map(parse_ingredient_line, second)], lambda _: 1.0
    )
    assert sorted(pairs) == [(0, 2), (1, 1), (2, 0)]
