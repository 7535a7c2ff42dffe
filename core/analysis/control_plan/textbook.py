"""Hazards that a textbook gives for a group of foods. The rules and groups are model-written.

A rule's `foods` are alternatives, separated by `|`. Each is a list of tags that a food must
have, or with `-` must lack. A tag is a FoodEx2 code or food id (the food or one above it), `<` and
such a code or id (its raw commodity), `+` and a form, `kind:` and a kind, or `@` and a group.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from core.analysis.control_plan.ratings import plan_table
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.reading import FoodReading
from core.vocabulary.foods import FOOD_BY_ID, Food
from core.vocabulary.tables import entries

Selector = tuple[tuple[frozenset[str], frozenset[str]], ...]  # tags required and tags excluded

ISOLATED = "A0BXX"  # FoodEx2's isolated and purified ingredients
# Pressed or washed out of a food, so that the food itself is only their raw commodity.
SEPARATED_FORMS = frozenset({"oil", "starch"})


@dataclass(frozen=True, slots=True)
class TextbookRule:
    name: str
    foods: Selector
    hazards: tuple[tuple[str, int], ...]  # name and likelihood
    why: str


def _selector(cell: str) -> Selector:
    return tuple(
        (
            frozenset(tag for tag in each.split() if not tag.startswith("-")),
            frozenset(tag[1:] for tag in each.split() if tag.startswith("-")),
        )
        for each in entries(cell)
    )


GROUPS = {f"@{row['group']}": _selector(row["foods"]) for row in plan_table("groups.csv")}
RULES = tuple(
    TextbookRule(
        row["rule"],
        _selector(row["foods"]),
        tuple((each[:-2], int(each[-1])) for each in entries(row["hazards"])),
        row["why"],
    )
    for row in plan_table("textbook.csv")
)


@lru_cache(maxsize=4096)
def tags_of(part: FoodReading, catalogue: FoodCatalogue) -> frozenset[str]:
    """Every tag of a reading that has one food or none."""
    tags = {f"kind:{part.kind}", *(f"+{form}" for form in part.forms)}
    if food := part.food:
        own = _ancestry(food, catalogue)
        raw = _ancestry(FOOD_BY_ID[food.raw], catalogue) if food.raw else set()
        terms = {term for term in part.terms if term and term != food.term}
        if is_separated(part):
            own, raw = set(), own | raw
        own.update(code for term in terms for code in catalogue.ancestors(term))
        tags |= own | {f"<{tag}" for tag in raw}
    for group, selector in GROUPS.items():  # a group may use those above it
        if _selects(selector, tags):
            tags.add(group)
    return frozenset(tags)


def is_separated(part: FoodReading) -> bool:
    """Whether it is the oil or starch of a food that has no entry for it, such as almond oil."""
    return bool(part.food and SEPARATED_FORMS.intersection(part.forms) - set(part.food.forms))


def rules_for(tags: Collection[str]) -> list[TextbookRule]:
    return [rule for rule in RULES if _selects(rule.foods, tags)]


def can_be_hazard(name: str, tags: Collection[str]) -> bool:
    """False for an allergen that is the food itself, as milk is in butter.

    False too outside a hazard's group `may_hold_...`, if it has one. Records of drugs in honey or
    of milk in nuts are of products made with them, and say nothing of the ingredient.
    """
    key = name.replace(" ", "_")
    confined = f"@may_hold_{key}"
    return f"@holds_{key}" not in tags and (confined not in GROUPS or confined in tags)


def _ancestry(food: Food, catalogue: FoodCatalogue) -> set[str]:
    return {food.id, *(catalogue.ancestors(food.term) if food.term else ())}


def _selects(selector: Selector, tags: Collection[str]) -> bool:
    return any(wanted.issubset(tags) and barred.isdisjoint(tags) for wanted, barred in selector)
