"""From a hazard to the foods it is reported in, their forms on labels, and the shelves."""

from dataclasses import dataclass

import numpy as np

from core.analysis.food import known_food_hazards
from core.analysis.food.answer import HazardShare
from core.arrays import Ints, largest
from core.models.checkpoints import Checkpoints
from core.models.trace.model import NO_FOOD, Links
from core.vocabulary.foods import FOODS, Food
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance


@dataclass(frozen=True, slots=True)
class Use:
    """An ingredient that is a form of the food."""

    ingredient: Substance
    shelves: dict[str, int]  # products that declare it, most first

    @property
    def products(self) -> int:
        return sum(self.shelves.values())


@dataclass(frozen=True, slots=True)
class Route:
    food: Food
    reported: int  # the hazard's incidents in this food
    uses: tuple[Use, ...]  # commonest first
    shelves: dict[str, int]  # products that declare any of them, each counted once

    @property
    def products(self) -> int:
        return sum(self.shelves.values())


@dataclass(frozen=True, slots=True)
class IngredientHazards:
    food: Food  # what the ingredient is a form of
    hazards: tuple[HazardShare, ...]  # reported in that food, likeliest first


def trace_hazard(hazard: Substance, models: Checkpoints) -> list[Route]:
    """Each food that the hazard is reported in and that labels list, most reported first."""
    links, records = models.model(Links.load), models.records
    position = models.substances.position(hazard.id)
    if position is None:
        return []
    reported = records.reported[position] * links.products.any(axis=1)

    def route(food: int) -> Route:
        forms = np.flatnonzero(links.food == food)
        uses = tuple(
            Use(models.substances[at], _by_shelf(records.declared[at]))
            for at in forms[largest(records.products[forms], len(forms))]
        )
        return Route(FOODS[food], int(reported[food]), uses, _by_shelf(links.products[food]))

    return [route(food) for food in largest(reported, int(np.count_nonzero(reported)))]


def food_of_ingredient(ingredient: Substance, models: Checkpoints) -> Food | None:
    foods = models.model(Links.load).food
    position = models.substances.position(ingredient.id)
    if position is None or position >= len(foods) or foods[position] == NO_FOOD:
        return None
    return FOODS[foods[position]]


def hazards_of_ingredient(
    substance: Substance, models: Checkpoints, top: int
) -> IngredientHazards | None:
    """What is reported in the food that this is a form of; None if it is a form of none."""
    food = food_of_ingredient(substance, models)
    return IngredientHazards(food, known_food_hazards(food, models, top)) if food else None


def _by_shelf(products: Ints) -> dict[str, int]:
    order = largest(products, int(np.count_nonzero(products)))
    return {SHELVES[shelf].name: int(products[shelf]) for shelf in order}
