"""Menus: each item's score, each restaurant's median (MINT's RND), and each area's mean."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.nutrition.areas import Area, area_scores
from core.analysis.nutrition.dishes import Dish, score_items
from core.analysis.substance.describe_substance import counted
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.menus import Locations, Menus, name_key
from core.sources.menus.boundaries import Boundary

UNNAMED = "No restaurant named"
FAULTS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Restaurant:
    name: str
    rnd: float | None  # the median RRR-macro; None if no item has a score
    quartiles: tuple[float, float] | None  # between which the middle half of its items lie
    computed: int
    predicted: int
    unscored: int

    @property
    def basis(self) -> str:
        if not self.computed:
            return "Predicted" if self.predicted else ""
        return "Partly computed" if self.predicted else "Computed"


@dataclass(frozen=True, slots=True)
class MenuAnswer:
    dishes: tuple[Dish, ...]
    restaurants: tuple[Restaurant, ...]  # highest first
    areas: tuple[Area, ...]  # highest first, and then those with no outlet
    notes: tuple[str, ...]


def score_menus(
    menus: Menus,
    models: Checkpoints,
    encoder: Encoder,
    locations: Locations | None = None,
    boundaries: Sequence[Boundary] = (),
) -> MenuAnswer:
    """`locations` take the place of any in the menus."""
    dishes = score_items(menus.items, models, encoder)
    listed: dict[str, list[Dish]] = defaultdict(list)
    for dish in dishes:
        listed[name_key(dish.item.restaurant)].append(dish)
    restaurants = {key: _restaurant(menu) for key, menu in listed.items()}

    places = locations or menus.locations
    scored = [
        (outlet, restaurant.rnd, restaurant.predicted > 0)
        for outlet in places.outlets
        if (restaurant := restaurants.get(name_key(outlet.restaurant)))
        and restaurant.rnd is not None
    ]
    areas = area_scores(scored, boundaries)
    notes = [*menus.notes, *places.faults[:FAULTS_SHOWN]]
    left_out = {
        "their location cannot be read, as above": len(places.faults) - FAULTS_SHOWN,
        "no scored menu has the restaurant's name": len(places.outlets) - len(scored),
        "they lie in no area": len(scored) - sum(area.outlets for area in areas),
    }
    notes += (
        f"Left off the map, since {why}: {counted(count, 'outlet')}."
        for why, count in left_out.items()
        if count > 0
    )
    if boundaries and not places.outlets:
        notes.append("The areas are not used, since no restaurant has a location.")
    ranked = sorted(restaurants.values(), key=lambda each: 1 if each.rnd is None else -each.rnd)
    return MenuAnswer(tuple(dishes), tuple(ranked), tuple(areas), tuple(notes))


def _restaurant(menu: Sequence[Dish]) -> Restaurant:
    name = menu[0].item.restaurant or UNNAMED
    kinds = Counter(dish.status for dish in menu)
    scores = [dish.rrr_macro for dish in menu if dish.rrr_macro is not None]
    counts = kinds["computed"], kinds["inferred"], len(menu) - len(scores)
    if not scores:
        return Restaurant(name, None, None, *counts)
    low, median, high = np.quantile(scores, [0.25, 0.5, 0.75]).tolist()
    return Restaurant(name, median, (low, high), *counts)
