"""What exactly a result was measured in: the food, its forms, and its name as written."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from core.analysis.limits.answer import FoodItem
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.vocabulary.food_forms import in_order
from core.vocabulary.foods import FOOD_BY_ID
from core.workspace.database import Database
from core.workspace.entries import FORM_SEPARATOR, OTHER_MATERIAL
from core.workspace.observations.standing import StoredResult


class FoodItems:
    """Gives each result's food as limits and lists of materials tell foods apart.

    The name as written is read again, since it may be more exact than the stored food: version
    0.2.0 stored "cocoa butter" as cocoa. A reading of an unrelated food is ignored.
    """

    def __init__(self, database: Database, models: Checkpoints) -> None:
        self._database, self._models = database, models
        self._readings: dict[str, FoodReading] = {}
        self._items: dict[tuple[str, ...], FoodItem] = {}

    def read_names(self, results: Iterable[StoredResult]) -> None:
        """Read these results' names in one batch, which is faster than one at a time."""
        if names := sorted(set(map(written_name, results)) - self._readings.keys() - {""}):
            from core.analysis.food.names import read_foods  # most answers need no food reader

            self._readings.update(
                zip(names, read_foods(names, self._models, self._database), strict=True)
            )

    def of(self, result: StoredResult) -> FoodItem:
        name = written_name(result)
        key = result.place_kind, result.place, result.forms, name, result.code, result.supplier
        if key not in self._items:
            self.read_names([result])
            self._items[key] = _item(result, name, self._readings.get(name))
        return self._items[key]


def written_name(result: StoredResult) -> str:
    """The food's name as it was written. Version 0.2.0 kept it only among the lab's words."""
    if result.material or " | " not in result.written:
        return result.material
    return result.written.split(" | ")[1]


@cache
def broader_foods(food: str) -> frozenset[str]:
    """A food's id, with those of the foods that it is a sort of or is made from."""
    known = FOOD_BY_ID.get(food)
    above = filter(None, (known.parent, known.raw)) if known else ()
    return frozenset([food]).union(*map(broader_foods, above))


def _item(result: StoredResult, name: str, reading: FoodReading | None) -> FoodItem:
    read = FoodItem.of(reading, result.code, result.supplier) if reading else ()
    item = FoodItem(material=name, code=result.code, supplier=result.supplier)
    if result.place_kind != "food" or result.place == OTHER_MATERIAL.id:
        is_corrected = reading and reading.status == "corrected" and reading.food
        if is_corrected and result.place_kind == "food":
            return replace(read[0], material=name)  # the name was explained after the import
        return replace(item, additive=read[0].additive) if read else item
    related = (each for each in read if each.food and result.place in broader_foods(each.food))
    if same_food := next(related, None):
        item = same_food
    else:  # the lab's words may be of a food that has since been corrected
        item, name = replace(item, food=result.place), result.material
    implied = known.forms if (known := FOOD_BY_ID.get(item.food or "")) else ()
    forms = in_order([*result.forms.split(FORM_SEPARATOR), *item.forms, *implied])
    return replace(item, forms=forms, material=name)
