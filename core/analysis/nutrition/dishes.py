"""A dish's nutrient density: computed where its nutrients are given, and else predicted."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.analysis.food.names import read_foods
from core.arrays import Floats
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.food_reader.reading import FoodReading
from core.models.gate.model import TextKind
from core.models.nutrition.dish_text import plain_name
from core.models.nutrition.model import NutritionModel
from core.sources.menus import Item
from core.sources.nutrients.density import NEEDED_FOR_MACRO, NUTRIENTS, rrr, rrr_macro
from core.vocabulary.query import MAX_NAME, plain

Status = Literal["computed", "inferred", "abstained", "error"]

NUTRIENT_NAMES = dict(
    zip(
        NEEDED_FOR_MACRO,
        ("protein", "fibre", "energy", "sugars", "cholesterol", "saturated fat", "sodium"),
        strict=True,
    )
)
REASONS = {
    TextKind.GIBBERISH: "This does not read as the name of a dish, so there is no score.",
    TextKind.OFF_TOPIC: "This does not seem to be a food or a drink. If it is, say what is in it.",
    TextKind.FOREIGN: "This does not seem to be in English, the only language that the models "
    "read.",
}
_NOTHING_RESTRICTED = (
    "With no energy, sugars, saturated fat, cholesterol or sodium, it has no score."
)
_WORD = re.compile(r"[^\W_][^\s,]*")
_LINKS = frozenset(("a", "and", "in", "of", "on", "or", "the", "with"))
_NOT_FOOD_KINDS = ("packaging", "other")
_NOT_FOOD = 0.8  # the food reader's confidence from which a likely non-food gets no score


@dataclass(frozen=True, slots=True)
class Dish:
    item: Item
    status: Status
    reason: str | None = None  # why it has no score, or why the nutrients given are not used
    rrr_macro: float | None = None
    rrr: float | None = None
    interval: tuple[float, float] | None = None  # 95%, of a predicted RRR-macro
    rrr_interval: tuple[float, float] | None = None
    above: float | None = None  # the share of everyday US foods with a lower RRR-macro


@dataclass(frozen=True, slots=True)
class Effect:
    name: str
    value: float


@dataclass(frozen=True, slots=True)
class Explanation:
    words: tuple[Effect, ...]  # the predicted RRR-macro, less what it is without the word
    recommended: tuple[Effect, ...]  # each nutrient's share of the numerator, largest first
    restricted: tuple[Effect, ...]  # each nutrient's share of the denominator


def score_dish(name: str, models: Checkpoints, encoder: Encoder) -> Dish:
    """Predict one dish's scores from its name. Raises InputError for an unusable name."""
    (dish,) = score_items([Item(" ".join(name.split()))], models, encoder)
    if dish.status == "error":
        raise InputError(dish.reason)
    return dish


def score_items(items: Sequence[Item], models: Checkpoints, encoder: Encoder) -> list[Dish]:
    """Score each item, in order. A bad item has the status `error`."""
    model = models.model(NutritionModel.load)
    settled = [_without_model(item, model) for item in items]
    names = (item.name for item, dish in zip(items, settled, strict=True) if not dish)
    texts = {name: plain_name(name) for name in names}
    predicted = _predict(sorted(set(texts.values())), models, encoder)
    return [
        dish or _of_item(predicted[texts[item.name]], item)
        for item, dish in zip(items, settled, strict=True)
    ]


def explain_dish(dish: Dish, models: Checkpoints, encoder: Encoder) -> Explanation:
    """Return the effect of each word and each nutrient on a predicted score."""
    text = plain_name(dish.item.name)
    found = list(_WORD.finditer(text))
    found = [each for each in found if each[0] not in _LINKS and len(found) > 1]
    texts = [text, *(plain_name(text[: each.start()] + text[each.end() :]) for each in found)]
    estimates = models.model(NutritionModel.load).network.estimate(texts, encoder.encode(texts))
    changes = estimates.macro[0] - estimates.macro[1:]
    words = [Effect(each[0], float(change)) for each, change in zip(found, changes, strict=True)]
    names, parts = list(NUTRIENT_NAMES.values()), estimates.parts[0]
    return Explanation(
        tuple(sorted(words, key=lambda each: -abs(each.value))),
        _shares(names[:2], parts[:2]),
        _shares(names[2:], parts[2:]),
    )


def _without_model(item: Item, model: NutritionModel) -> Dish | None:
    if item.fault:
        return Dish(item, "error", item.fault)
    try:
        if not plain(item.name, "name", MAX_NAME):
            raise InputError("Give the name of a dish.")
    except InputError as error:
        return Dish(item, "error", str(error))
    if _lacking(item):
        return None
    amounts = np.array([item.amounts.get(name, math.nan) for name in NUTRIENTS])
    macro, full = float(rrr_macro(amounts)), float(rrr(amounts))
    if math.isnan(macro):
        return Dish(item, "abstained", _NOTHING_RESTRICTED)
    known = None if math.isnan(full) else full
    return Dish(item, "computed", rrr_macro=macro, rrr=known, above=_above(macro, model))


def _predict(texts: list[str], models: Checkpoints, encoder: Encoder) -> dict[str, Dish]:
    if not texts:
        return {}
    model, vectors = models.model(NutritionModel.load), encoder.encode(texts)
    not_food = list(map(_is_not_food, read_foods(texts, models)))
    kinds = model.gate.kinds(texts, vectors, encoder)
    found = model.network.estimate(texts, vectors)
    macro = model.macro_interval.bounds(found.macro, found.error_features).tolist()
    full = model.full_interval.bounds(found.full, found.error_features).tolist()

    def dish(at: int, text: str) -> Dish:
        kind = TextKind.OFF_TOPIC if not_food[at] else kinds[at]
        if kind is not TextKind.ON_TOPIC:
            return Dish(Item(text), "abstained", REASONS[kind])
        return Dish(
            Item(text),
            "inferred",
            rrr_macro=float(found.macro[at]),
            rrr=float(found.full[at]),
            interval=tuple(macro[at]),
            rrr_interval=tuple(full[at]),
            above=_above(found.macro[at], model),
        )

    return {text: dish(at, text) for at, text in enumerate(texts)}


def _of_item(dish: Dish, item: Item) -> Dish:
    reason = dish.reason
    if item.amounts and not reason:
        reason = f"Predicted from the name, since the row lacks {', '.join(_lacking(item))}."
    return replace(dish, item=item, reason=reason)


def _lacking(item: Item) -> list[str]:
    return [name for field, name in NUTRIENT_NAMES.items() if field not in item.amounts]


def _above(score: float, model: NutritionModel) -> float:
    return float(np.searchsorted(model.percentiles[1:-1], score) / 100)


def _shares(names: Sequence[str], parts: Floats) -> tuple[Effect, ...]:
    effects = map(Effect, names, (parts / max(parts.sum(), 1e-9)).tolist())
    return tuple(sorted(effects, key=lambda each: -each.value))


def _is_not_food(reading: FoodReading) -> bool:
    """Whether the food reader's best guess is packaging or no food, and it is nearly sure of it."""
    if reading.sure:
        return reading.kind in _NOT_FOOD_KINDS
    likely = reading.alternatives[:1] if reading.confidence >= _NOT_FOOD else ()
    return any(each.kind in _NOT_FOOD_KINDS for each in likely)
