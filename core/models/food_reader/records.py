"""The one food that an incident is counted under."""

from collections.abc import Sequence

from core.models.food_reader.model import FoodReader
from core.models.food_reader.reading import FoodReading
from core.vocabulary.foods import FOOD_BY_ID, REMAINDER_OF_CATEGORY, Food, is_specific

_LIKELY = 0.5  # enough confidence for a guess that the record's own category bears out
_UNCLASSIFIED = FOOD_BY_ID["other-foods"]


def foods_of_records(
    reader: FoodReader, texts: Sequence[Sequence[str]], categories: Sequence[str | None]
) -> list[Food]:
    """For each record, the first listed food that its texts name, or else its category's remainder.

    `texts` holds each record's wordings of its product, and `categories` its RASFF category.
    """
    names = [text for own in texts for text in own]
    hints = [category for own, category in zip(texts, categories, strict=True) for _ in own]
    readings = iter(reader.read(names, categories=hints))
    foods = []
    for own, category in zip(texts, categories, strict=True):
        named = [food for _ in own if (food := _food(next(readings), category))]
        remainder = REMAINDER_OF_CATEGORY.get(category or "", _UNCLASSIFIED)
        if named and remainder is _UNCLASSIFIED:
            remainder = named[0]
        foods.append(next(filter(is_specific, named), remainder))
    return foods


def _food(reading: FoodReading, category: str | None) -> Food | None:
    if reading.sure:
        return next(iter(reading.foods), None)
    guess = reading.alternatives[0].food if reading.confidence >= _LIKELY else None
    return guess if guess and guess.category == category else None
