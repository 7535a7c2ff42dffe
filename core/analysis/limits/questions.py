"""The answers that `foodrisk limit`, the Food page and the Substance page show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from core.analysis.food.names import read_foods
from core.analysis.limits.answer import FoodItem, RegulatedHazard, Standing
from core.analysis.limits.book import LimitBook
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.models.limits.limit import Limit, Market
from core.models.limits.model import LegalLimits
from core.models.limits.scopes import OPEN_CONDITION
from core.vocabulary.foods import FOODS, Food, is_specific
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.substances import Substance
from core.workspace.database import Database


@dataclass(frozen=True, slots=True)
class LimitAnswer:
    query: str  # the substance as it was asked about
    substance: Substance | None  # None if the vocabulary lacks it, though the law may name it
    reading: FoodReading
    market: Market
    limits: tuple[Limit, ...]
    reason: str | None  # why there are none
    standing: Standing | None
    suggestions: tuple[str, ...] = ()  # near names, none of which was assumed
    terms: tuple[str, ...] = ()  # the names of the FoodEx2 terms that the limits were found for


def answer_limit(
    substance: str,
    food: str | FoodReading,
    models: Checkpoints,
    database: Database | None = None,
    *,
    market: Market = "EU",
    on: date | None = None,
    supplier: str = "",
) -> LimitAnswer:
    """The limits for a substance in a food, a material or an item code, on a day or else today."""
    if not (substance := plain(substance, "substance", MAX_NAME)):
        raise InputError("Give a substance.")
    book = LimitBook(models, database)
    if isinstance(food, str):
        reading, items = _material(food, supplier, models, database)
    else:
        reading, items = food, FoodItem.of(food, supplier=supplier)
    found = [book.limits(substance, item, market, on) for item in items]
    limits = tuple(dict.fromkeys(limit for each in found for limit in each.limits))
    known, reason, near = models.substances.resolve(substance), found[0].reason, []
    if limits:
        reason = None
    elif not reading.sure:
        reason = f"“{reading.text}” was not read as a food, so no limit was looked up."
        near = [each.name for each in reading.alternatives]
    elif not (known or book.names(substance)):
        reason = f"“{substance}” is not a known substance, nor named in this copy of the law."
        near = [each.name for each in models.substances.suggest(substance)]
    standing = book.standing(substance) if market == "EU" else None
    terms = tuple(
        filter(None, (models.model(LegalLimits.load).term(x).name for x in reading.terms))
    )
    return LimitAnswer(
        substance, known, reading, market, limits, reason, standing, tuple(near), terms
    )


def _material(
    text: str, supplier: str, models: Checkpoints, database: Database | None
) -> tuple[FoodReading, tuple[FoodItem, ...]]:
    """Read a text as the code or name of a material in a saved list, or else as a food."""
    if not (text := plain(text, "food", MAX_NAME)):
        raise InputError("Give a food.")
    code = name = food_name = text
    if database and database.exists():
        from core.analysis.materials.lookup import saved_materials  # slow to import

        if len(listed := saved_materials(database).find(text, supplier)) == 1:
            code, name, food_name = listed[0].code, listed[0].name, listed[0].food_name
            supplier = supplier or listed[0].supplier
    (reading,) = read_foods([food_name], models, database)
    items = FoodItem.of(reading, "" if reading.foods and code == name else code, supplier)
    return reading, tuple(replace(each, material=name) for each in items)


def regulated_in(
    book: LimitBook, reading: FoodReading, origins: Sequence[str] = (), market: Market = "EU"
) -> tuple[RegulatedHazard, ...]:
    """`LimitBook.regulated` for a reading. A blend has the hazards of all its foods."""
    merged: dict[str, RegulatedHazard] = {}
    for item in FoodItem.of(reading):
        for hazard in book.regulated(item, origins, market):
            first = merged.setdefault(hazard.id, hazard)
            limits = tuple(dict.fromkeys((*first.limits, *hazard.limits)))
            merged[hazard.id] = replace(first, limits=limits)
    return tuple(merged.values())


def foods_limited(
    book: LimitBook, substance: str, market: Market = "EU"
) -> dict[Limit, list[Food]]:
    """Each limit held for a substance, in the law's order, with foods that it is set for."""
    found = {_entry(each): (each, list[Food]()) for each in book.provisions(substance, market)}
    for food in filter(is_specific, FOODS) if book.names(substance) else ():
        for limit in book.limits(substance, FoodItem(food.id), market).limits:
            doubtful = limit.special_use or limit.conditions.startswith(OPEN_CONDITION)
            if limit.fit != "raw commodity" and not doubtful:
                found.setdefault(_entry(limit), (limit, []))[1].append(food)
    return dict(sorted(found.values(), key=lambda each: each[0].order))


def _entry(limit: Limit) -> tuple[object, ...]:
    """What stays the same of a limit, whichever food it is fitted to."""
    return limit.point, limit.substance, limit.applies_to, limit.value
