"""Foods: commodities such as turmeric or tuna, each tied to a term of EFSA's FoodEx2.

Records, observations and reviews are counted by food. The table is model-written: it gives each
food's term, the terms that it `covers` with their descendants, and its exact synonyms. Free text
is read by `core.models.food_reader`.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from core.vocabulary.tables import entries, read_table, singular, words

# A compound is made of several ingredients. Packaging and other materials are no `Food`.
MaterialKind = Literal["food", "additive", "flavouring", "compound", "packaging", "other"]


@dataclass(frozen=True, slots=True)
class Food:
    id: str
    name: str
    category: str
    shelf: str
    kind: MaterialKind
    term: str  # its FoodEx2 code, or that of the narrowest term that includes it
    raw: str | None  # the id of the food that it is made from: rye for rye flour
    parent: str | None  # the id of the broader food that it is a sort of: cheese for mozzarella
    forms: tuple[str, ...]  # those that it always has: flour for rye flour


_ROWS = read_table("foods.csv")
FOODS = tuple(
    Food(
        row["id"],
        row["name"],
        row["category"],
        row["shelf"],
        cast(MaterialKind, row["kind"]),
        row["term"],
        row["raw"] or None,
        row["parent"] or None,
        tuple(entries(row["forms"])),
    )
    for row in _ROWS
)
FOOD_BY_ID = {food.id: food for food in FOODS}
# A FoodEx2 term belongs to the food that covers it or its nearest ancestor.
FOOD_COVERING = {term: FOOD_BY_ID[row["id"]] for row in _ROWS for term in entries(row["covers"])}
SYNONYMS = {row["id"]: entries(row["names"]) for row in _ROWS}

# Words that leave a name exact.
_STATES = frozenset(
    words("fresh frozen chilled organic bio raw whole pitted sliced refined unrefined crude pure")
)


def is_specific(food: Food) -> bool:
    """False for the remainder of a category, such as 'other fish'."""
    return not food.id.startswith("other-")


REMAINDER_OF_CATEGORY = {food.category: food for food in FOODS if not is_specific(food)}


def resolve_food(name: str) -> Food | None:
    """The food with this id, name, synonym or variety. An ambiguous or near name is no match."""
    return FOOD_BY_ID.get(name) or _by_name().get(_key(name))


@cache
def broader_ids(food_id: str) -> tuple[str, ...]:
    """The ids of a food's parents and raw commodity, and of theirs, nearest first."""
    food = FOOD_BY_ID.get(food_id)
    nearest = [each for each in (food.parent, food.raw) if each] if food else []
    return tuple(dict.fromkeys([*nearest, *(far for each in nearest for far in broader_ids(each))]))


def _key(name: str) -> str:
    return " ".join(singular(word) for word in words(name) if word not in _STATES)


@cache
def _by_name() -> dict[str, Food]:
    synonyms = {_key(name): food for food in FOODS for name in SYNONYMS[food.id]}
    return synonyms | {_key(food.name): food for food in FOODS}
