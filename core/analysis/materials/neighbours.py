"""Use the rows around a name to doubt its reading, or to order the guesses for it.

An item list is sorted by code or product group, so a row is mostly of its neighbours' category.
The reader sees one name at a time, and cannot know that HOSO among prawns is no sunflower oil.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from core.models.food_reader.reading import FoodReading
from core.vocabulary.foods import Food
from core.vocabulary.names import name_words

_EACH_SIDE = 2


def surrounding_foods(readings: Sequence[FoodReading | None]) -> list[tuple[Food, ...]]:
    """For each row, the foods of the two read rows above and the two below it, nearest first."""
    foods = {at: each.food for at, each in enumerate(readings) if each and each.food}
    read = list(foods)
    found: list[tuple[Food, ...]] = []
    for at in range(len(readings)):
        start, end = bisect_left(read, at), bisect_right(read, at)
        near = [*read[max(start - _EACH_SIDE, 0) : start], *read[end : end + _EACH_SIDE]]
        found.append(tuple(foods[each] for each in sorted(near, key=lambda each: abs(each - at))))
    return found


def is_out_of_place(reading: FoodReading, around: Sequence[Food]) -> bool:
    """Whether a reading breaks a run of one food: it is of another category, and is not named."""
    is_run = len(around) == 2 * _EACH_SIDE and len(set(around)) == 1
    if not (is_run and reading.food and reading.status == "read"):
        return False
    is_named = not set(name_words(reading.food.name)).isdisjoint(name_words(reading.text))
    return reading.food.category != around[0].category and not is_named


def fitting_first(guesses: Sequence[FoodReading], around: Sequence[Food]) -> list[FoodReading]:
    """The same guesses, with those of a neighbour's category first."""
    categories = {food.category for food in around}
    return sorted(guesses, key=lambda each: not (each.food and each.food.category in categories))
