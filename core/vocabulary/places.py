"""Places in which a substance can be found: a food, or a shelf (a category of retail product)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from rapidfuzz import fuzz, process

from core.errors import InputError
from core.vocabulary.foods import FOODS, resolve_food
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.shelves import SHELVES, resolve_shelf

PlaceKind = Literal["shelf", "food"]

SHELF_POSITION = {shelf.name: position for position, shelf in enumerate(SHELVES)}
FOOD_POSITION = {food.id: position for position, food in enumerate(FOODS)}
SHELF_OF_FOOD = np.array([SHELF_POSITION[food.shelf] for food in FOODS])  # (foods,) positions


@dataclass(frozen=True, slots=True)
class Place:
    """A food, given by its id, or a shelf, given by its name."""

    kind: PlaceKind
    id: str

    @property
    def position(self) -> int | None:
        """Its index in SHELVES or FOODS, or None if this release does not have the stored id."""
        return (SHELF_POSITION if self.kind == "shelf" else FOOD_POSITION).get(self.id)

    @property
    def name(self) -> str:
        is_food = self.kind == "food" and self.id in FOOD_POSITION
        return FOODS[FOOD_POSITION[self.id]].name if is_food else self.id


PLACES = (
    *(Place("food", food.id) for food in FOODS),
    *(Place("shelf", shelf.name) for shelf in SHELVES),
)


def resolve_place(name: str) -> Place:
    """Return the food or shelf with this name, which may start with "shelf:" or "food:".

    If both have the name (cheese, honey), the food is returned, since a result for a food also
    counts for its shelf. Raises InputError, with the nearest names, if neither has it.
    """
    prefix, _, rest = plain(name, "place", MAX_NAME).partition(":")
    kind = prefix.strip().lower()
    name = (rest if kind in ("shelf", "food") else name).strip()
    shelf = None if kind == "food" else resolve_shelf(name)
    food = None if kind == "shelf" else resolve_food(name)
    if food and shelf and name.lower() == shelf.name != food.name:
        food = None  # a shelf's own name beats a food's synonym: candy
    if food and (shelf is None or food.shelf == shelf.name):
        return Place("food", food.id)
    if shelf:
        return Place("shelf", shelf.name)
    names = dict.fromkeys(place.name for place in PLACES)
    near = process.extract(name.lower(), list(names), scorer=fuzz.WRatio, limit=4, score_cutoff=75)
    hint = "; the nearest are " + ", ".join(f"“{match[0]}”" for match in near) if near else ""
    raise InputError(f"No shelf or food is called “{name}”{hint}.")
