"""Which surveyed samples stand for a food: its form, its raw commodity and its kin in FoodEx2."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from core.models.food_catalogue.model import FoodCatalogue
from core.vocabulary.foods import FOOD_BY_ID, Food

RELATED = 2  # the levels of FoodEx2 that relatives share at least, such as "Leafy vegetables"

# Grains, pulses, nuts, oilseeds and spices, which are dry unless they are called fresh.
_DRY = frozenset(
    {"A0EZF", "A012R", "A014C", "A015F", "A017X", "A018Q", "A019S", "A019Z", "A01AK", "A01AT"}
)
# The forms that change residues or their limits, and the form in which surveys count each.
_SURVEY_FORMS = {
    **{form: form for form in ("oil", "starch", "extract", "concentrate", "juice", "paste")},
    "flour": "flour",
    "powder": "dried",
    "dried": "dried",
    "smoked": "smoked",
    "canned": "canned",
    "pickled": "canned",
    "cooked": "cooked",
    "fermented": "fermented",
}


@dataclass(frozen=True, slots=True)
class Kinship:
    commodity: str  # the id of the raw food: apple for apple juice, rice for basmati rice
    path: tuple[str, ...]  # its FoodEx2 codes, from the top level down
    state: str  # how it was processed; empty if it was not

    def shared_levels(self, other: "Kinship") -> int:
        """Return how many levels of FoodEx2 the two commodities have in common."""
        return len(set(self.path) & set(other.path))


def survey_form(food: Food, forms: Collection[str], catalogue: FoodCatalogue) -> str:
    """Return the one form in which surveys count a food, or "" for the food as it usually is."""
    implied = {_SURVEY_FORMS.get(form) for form in food.forms}
    if _DRY.intersection(catalogue.ancestors(food.term)):
        if "fresh" in forms:
            return "fresh"
        implied.add("dried")
    counted = (_SURVEY_FORMS[form] for form in _SURVEY_FORMS if form in forms)
    return next((form for form in counted if form not in implied), "")


@lru_cache(maxsize=4096)
def kinship(food_id: str, form: str, catalogue: FoodCatalogue) -> Kinship:
    """Place a food, in a form from `survey_form`, among the raw commodities."""
    food = FOOD_BY_ID[food_id]
    commodity = _commodity(food, catalogue)
    own = next((_SURVEY_FORMS[each] for each in _SURVEY_FORMS if each in food.forms), "")
    state = form or own or ("made" if food.raw else "")
    return Kinship(commodity.id, _path(commodity, catalogue), state)


def _commodity(food: Food, catalogue: FoodCatalogue) -> Food:
    if food.raw:
        return _commodity(FOOD_BY_ID[food.raw], catalogue)
    if food.parent and not food.forms:
        # Coriander leaf is a sort of coriander, but no relative of the seed.
        parent = FOOD_BY_ID[food.parent]
        if _path(parent, catalogue)[:RELATED] == _path(food, catalogue)[:RELATED]:
            return _commodity(parent, catalogue)
    return food


def _path(food: Food, catalogue: FoodCatalogue) -> tuple[str, ...]:
    return catalogue.ancestors(food.term)[-2::-1]
