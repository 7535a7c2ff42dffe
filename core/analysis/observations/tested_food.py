"""What exactly a result was measured in: the food, its forms, and its name as written."""

from functools import lru_cache

from core.analysis.limits.answer import FoodItem
from core.workspace.entries import FORM_SEPARATOR, OTHER_MATERIAL
from core.workspace.observations.standing import StoredResult


def food_item(result: StoredResult) -> FoodItem:
    """The food of a result, as limits and lists of materials tell foods apart."""
    is_food = result.place_kind == "food" and result.place != OTHER_MATERIAL.id
    food = result.place if is_food else None
    return _food_item(food, result.forms, written_name(result), result.code, result.supplier)


def written_name(result: StoredResult) -> str:
    """The food's name as it was written. Version 0.2.0 kept it only among the lab's words."""
    if result.material or " | " not in result.written:
        return result.material
    return result.written.split(" | ")[1]


@lru_cache(maxsize=20_000)
def _food_item(food: str | None, forms: str, name: str, code: str, supplier: str) -> FoodItem:
    stored_forms = tuple(filter(None, forms.split(FORM_SEPARATOR)))
    return FoodItem(food, stored_forms, None, name, code, supplier)
