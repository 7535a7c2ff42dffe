"""Menus: each item's score, each restaurant's median (MINT's RND), and each area's mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.nutrition.areas import Area, ScoredOutlet, area_scores, swapped_outlets
from core.analysis.nutrition.dishes import Dish, score_items
from core.analysis.substance.describe_substance import counted
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.menus import Locations, Menus, name_key
from core.sources.menus.boundaries import Boundary
from core.sources.tables.account import listed

UNNAMED = "No restaurant named"
FAULTS_SHOWN = 5
NAMES_SHOWN = 20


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
    """Score every dish, restaurant and area. `locations` replace any given in the menus."""
    dishes = score_items(menus.items, models, encoder)
    by_restaurant: dict[str, list[Dish]] = defaultdict(list)
    for dish in dishes:
        by_restaurant[name_key(dish.item.restaurant)].append(dish)
    restaurants = {key: _restaurant(menu) for key, menu in by_restaurant.items()}

    places = locations or menus.locations
    swapped = swapped_outlets(places.outlets)
    scored, unmatched = [], []
    for outlet in (outlet for outlet in places.outlets if outlet not in swapped):
        restaurant = restaurants.get(name_key(outlet.restaurant))
        if restaurant and restaurant.rnd is not None:
            scored.append(ScoredOutlet(outlet, restaurant.rnd, restaurant.predicted > 0))
        else:
            unmatched.append(outlet)
    areas = area_scores(scored, boundaries)
    notes = list(places.faults[:FAULTS_SHOWN])
    left_out = [
        ("their location cannot be read, as above", len(places.faults) - FAULTS_SHOWN, []),
        ("no scored menu has the restaurant's name", len(unmatched), unmatched),
        ("latitude and longitude seem to be swapped", len(swapped), swapped),
        ("they lie in no area", len(scored) - sum(area.outlets for area in areas), []),
    ]
    for why, count, outlets in left_out:
        if count > 0:
            names = f" ({_names(x.restaurant for x in outlets)})" if outlets else ""
            notes.append(f"Left off the map, since {why}: {counted(count, 'outlet')}{names}.")
    placed = {name_key(outlet.restaurant) for outlet in places.outlets}
    if placed and (missing := [x.name for key, x in restaurants.items() if key not in placed]):
        notes.append(f"In no area, since no outlet has the same name: {_names(missing)}.")
    if boundaries and not places.outlets:
        notes.append("The areas are not used, since no restaurant has a location.")
    ranked = sorted(restaurants.values(), key=lambda each: 1 if each.rnd is None else -each.rnd)
    return MenuAnswer(tuple(dishes), tuple(ranked), tuple(areas), tuple(notes))


def _names(names: Iterable[str]) -> str:
    return listed([f"“{name[:60]}”" for name in sorted(set(names))], NAMES_SHOWN)


def _restaurant(menu: Sequence[Dish]) -> Restaurant:
    name = menu[0].item.restaurant or UNNAMED
    kinds = Counter(dish.status for dish in menu)
    scores = [dish.rrr_macro for dish in menu if dish.rrr_macro is not None]
    counts = kinds["computed"], kinds["inferred"], len(menu) - len(scores)
    if not scores:
        return Restaurant(name, None, None, *counts)
    low, median, high = np.quantile(scores, [0.25, 0.5, 0.75]).tolist()
    return Restaurant(name, median, (low, high), *counts)
