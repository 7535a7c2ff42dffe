"""Menus: each item's score, each restaurant's median (MINT's RND), and each area's mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.nutrition.areas import Area, ScoredOutlet, area_scores
from core.analysis.nutrition.chains import NearName, match_outlets, near_names
from core.analysis.nutrition.coordinates import distant_points, swapped_points
from core.analysis.nutrition.dishes import Dish, score_items
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.menus import Menus
from core.sources.menus.boundaries import Boundary
from core.sources.menus.outlets import Locations, Outlet, name_key
from core.sources.tables.account import listed
from core.wording import counted

UNNAMED = "No restaurant named"
FAULTS_SHOWN = 5
NAMES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Restaurant:
    name: str
    rnd: float | None  # the median RRR-macro; None if no item has a score
    quartiles: tuple[float, float] | None  # between which the middle half of its items lie
    computed: int
    predicted: int
    unscored: int
    outlets: int = 0  # that were matched to it

    @property
    def basis(self) -> str:
        if not self.computed:
            return "Predicted" if self.predicted else ""
        return "Partly computed" if self.predicted else "Computed"


@dataclass(frozen=True, slots=True)
class MenuAnswer:
    dishes: tuple[Dish, ...]
    restaurants: tuple[Restaurant, ...]  # highest first
    areas: tuple[Area, ...] = ()  # highest first, and then those with no outlet
    notes: tuple[str, ...] = ()  # what is left out of the areas, and why
    near_names: tuple[NearName, ...] = ()  # outlets that count only once the user confirms them
    unmatched: tuple[Outlet, ...] = ()  # outlets of no scored restaurant


def score_menus(
    menus: Menus,
    models: Checkpoints,
    encoder: Encoder,
    locations: Locations | None = None,
    boundaries: Sequence[Boundary] = (),
    same: Mapping[str, str] | None = None,
) -> MenuAnswer:
    """Score every dish, restaurant and area.

    `locations` replace any given in the menus. `same` maps an outlet's name to the restaurant that
    it stands for, such as a pair from the answer's `near_names`.
    """
    answer = score_restaurants(menus, models, encoder)
    return with_areas(answer, locations or menus.locations, boundaries, same)


def score_restaurants(menus: Menus, models: Checkpoints, encoder: Encoder) -> MenuAnswer:
    """Score every dish and restaurant. The answer has no areas."""
    dishes = score_items(menus.items, models, encoder)
    by_restaurant: dict[str, list[Dish]] = defaultdict(list)
    for dish in dishes:
        by_restaurant[name_key(dish.item.restaurant)].append(dish)
    restaurants = map(_restaurant, by_restaurant.values())
    ranked = sorted(restaurants, key=lambda each: 1 if each.rnd is None else -each.rnd)
    return MenuAnswer(tuple(dishes), tuple(ranked))


def with_areas(
    answer: MenuAnswer,
    locations: Locations,
    boundaries: Sequence[Boundary] = (),
    same: Mapping[str, str] | None = None,
) -> MenuAnswer:
    """Add the areas' scores to an answer from `score_restaurants`. See `score_menus`."""
    restaurants = {each.name: each for each in answer.restaurants}
    names = [outlet.restaurant or UNNAMED for outlet in locations.outlets]
    matches = match_outlets(set(names), list(restaurants), same or {})
    swapped = swapped_points([x.point for x in locations.outlets if x.point], boundaries)
    scored, unmatched, misplaced = [], [], []
    for name, outlet in zip(names, locations.outlets, strict=True):
        restaurant = restaurants.get(matches.get(name, ""))
        if restaurant is None or restaurant.rnd is None:
            unmatched.append(outlet)
            continue
        if outlet.point in swapped:
            misplaced.append(outlet)
            if not outlet.area:
                continue
        placed = Outlet(
            restaurant.name, outlet.area, None if outlet.point in swapped else outlet.point
        )
        scored.append(ScoredOutlet(placed, restaurant.rnd, restaurant.predicted > 0))
    areas, outside = area_scores(scored, boundaries)
    counts = Counter(matches[name] for name in names if name in matches)
    near = near_names((name for name in names if name not in matches), list(restaurants))
    notes = [
        *_fault_notes(locations.faults),
        *_name_notes(near, unmatched, [x for x in restaurants if names and x not in counts]),
        *_place_notes([each.outlet for each in scored], misplaced, outside),
    ]
    if boundaries and not names:
        notes.append("The areas are not used, since no restaurant has a location.")
    return replace(
        answer,
        restaurants=tuple(replace(x, outlets=counts[x.name]) for x in answer.restaurants),
        areas=tuple(areas),
        notes=tuple(notes),
        near_names=tuple(near),
        unmatched=tuple(unmatched),
    )


def _fault_notes(faults: Sequence[str]) -> Iterator[str]:
    yield from faults[:FAULTS_SHOWN]
    if len(faults) > FAULTS_SHOWN:
        yield f"The places in {counted(len(faults) - FAULTS_SHOWN, 'more row')} cannot be read."


def _name_notes(
    near: Sequence[NearName], unmatched: Sequence[Outlet], without_outlet: Sequence[str]
) -> Iterator[str]:
    if unmatched:
        yield f"Left out of the areas, with no scored menu of that name: {_outlets(unmatched)}."
    if near:
        pairs = [f"“{x.outlet[:60]}” ({x.outlets:,}) may be “{x.restaurant[:60]}”" for x in near]
        yield f"Not counted until you confirm them: {listed(pairs, 3, '; ')}."
    if without_outlet:
        yield f"In no area, since no outlet has the same name: {_names(without_outlet)}."


def _place_notes(
    placed: Sequence[Outlet], swapped: Sequence[Outlet], outside: Sequence[Outlet]
) -> Iterator[str]:
    if swapped:
        yield f"Coordinates that seem to be swapped are not used: {_outlets(swapped)}."
    if outside:
        yield f"Left out, since they lie in no area: {_outlets(outside)}."
    distant = distant_points([outlet.point for outlet in placed if outlet.point])
    if far := [outlet for outlet in placed if outlet.point in distant]:
        yield f"Far from all the others, so check their coordinates: {_outlets(far)}."


def _outlets(outlets: Sequence[Outlet]) -> str:
    names = Counter(outlet.restaurant or UNNAMED for outlet in outlets).most_common()
    return f"{counted(len(outlets), 'outlet')} ({_names(name for name, _ in names)})"


def _names(names: Iterable[str]) -> str:
    return listed([f"“{name[:60]}”" for name in names], NAMES_SHOWN)


def _restaurant(menu: Sequence[Dish]) -> Restaurant:
    name = menu[0].item.restaurant or UNNAMED
    kinds = Counter(dish.status for dish in menu)
    scores = [dish.rrr_macro for dish in menu if dish.rrr_macro is not None]
    counts = kinds["computed"], kinds["inferred"], len(menu) - len(scores)
    if not scores:
        return Restaurant(name, None, None, *counts)
    low, median, high = np.quantile(scores, [0.25, 0.5, 0.75]).tolist()
    return Restaurant(name, median, (low, high), *counts)
