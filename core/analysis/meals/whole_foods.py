"""What can be eaten in place of a whole food? (Achananuparp and Weber 2016)"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.meals.reading import checked_name, read_whole_food
from core.analysis.substance.identify import Status
from core.arrays import Bools, Ints
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.meals.model import SIGNALS, MealModel, Texts, WholeFoods, ranking, scaled_scores
from core.vocabulary.tables import phrase_key, words

DISTANT = 0.4  # a best substitute with a lower similarity gets a warning
NO_SCORE = "This food has no nutrition score, so none can be called better."
CAUTION = "A substitute may differ in allergens and in how it cooks."
SCORE_MEANING = (
    "The nutrition score (RRR) is recommended over restricted nutrients, computed from USDA's "
    "figures. Higher is better, but it swings widely for drinks with next to no energy."
)


@dataclass(frozen=True, slots=True)
class WholeFood:
    name: str
    group: str
    rrr: float | None
    scored_as: str | None = None  # for a diary's food: the USDA food whose score this is

    @property
    def id(self) -> str:
        return "-".join(words(self.name))


@dataclass(frozen=True, slots=True)
class Alternative:
    food: WholeFood
    score: float  # 1 is as alike as can be
    by_meals: float | None  # a cosine; None if either food is in no meal
    by_name: float
    meals: int | None = None  # of a diary, that hold it
    companions: tuple[str, ...] = ()  # what a diary has with both


@dataclass(frozen=True, slots=True)
class WholeFoodAnswer:
    query: str
    status: Status
    food: WholeFood | None = None
    substitutes: tuple[Alternative, ...] = ()
    suggestions: tuple[str, ...] = ()
    reason: str | None = None  # why there are no substitutes
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Swap:
    """A cell of the paper's Figure 2."""

    group: str
    other: str
    pairs: int  # of a food and a top substitute, one from each group
    share: float  # of the pairs that involve either group (Jaccard)


def whole_food_substitutes(
    name: str,
    models: Checkpoints,
    encoder: Encoder,
    *,
    better: bool = False,
    group: str | None = None,
    variants: bool = False,
    candidates: Sequence[str] = (),
) -> WholeFoodAnswer:
    """Return substitutes for a food, best first, with one form of each.

    `variants` admits every form, those of the food itself included. `better` keeps only foods
    with a higher nutrition score, and `group` or `candidates` limit the foods considered.
    """
    name, model = checked_name(name), models.model(MealModel.load)
    foods = model.foods
    allowed = in_group(foods.groups, group)
    reading = read_whole_food(name, models, encoder)
    answer = WholeFoodAnswer(name, reading.status, suggestions=reading.suggestions)
    if (at := reading.at) is None:
        return replace(answer, reason=reading.reason)
    signals = model.signals(at)
    scores = scaled_scores(signals, model.weights)
    notes = list(reading.notes)
    if candidates:
        chosen, remarks = _chosen(candidates, models, encoder)
        allowed, notes = allowed & chosen, notes + remarks
    else:
        allowed &= ~foods.vague & (scores > 0) if group else foods.close_enough(at, scores)
    ranked = ranking(scores, at, allowed, foods.rrr if better else None)
    if not (variants or candidates):
        ranked = foods.alternatives(at, ranked)
    eaten = foods.contexts.any(axis=1) & foods.contexts[at].any()
    meals, text_similarity = (signals[:, SIGNALS.index(each)] for each in ("meals", "name"))
    substitutes = tuple(
        Alternative(
            whole_food(foods, each),
            float(scores[each]),
            float(meals[each]) if eaten[each] else None,
            float(text_similarity[each]),
        )
        for each in ranked
    )
    if substitutes and substitutes[0].score < DISTANT:
        notes.append("None of these is close, so take them as loose ideas.")
    food = whole_food(foods, at)
    reason = None if substitutes else why_none(food, better)
    return replace(answer, food=food, substitutes=substitutes, reason=reason, notes=tuple(notes))


def survey_swaps(models: Checkpoints) -> tuple[Swap, ...]:
    """Return how often each pair of food groups replace one another in the surveyed meals."""
    model = models.model(MealModel.load)
    return swaps_of(model.swaps, model.foods.groups)


def swaps_of(counts: Ints, groups: Texts) -> tuple[Swap, ...]:
    """Turn counts of shape (groups, groups) into swaps, largest share first."""
    names = np.unique(groups).tolist()
    pairs = counts + counts.T - np.diag(np.diag(counts))
    totals = pairs.sum(axis=1)
    either = totals[:, None] + totals - pairs
    np.fill_diagonal(either, totals)
    cells = (
        Swap(names[a], names[b], int(pairs[a, b]), float(pairs[a, b] / either[a, b]))
        for a, b in zip(*np.nonzero(np.triu(pairs)), strict=True)
    )
    return tuple(sorted(cells, key=lambda cell: -cell.share))


def whole_food(foods: WholeFoods, at: int) -> WholeFood:
    score = float(foods.rrr[at])
    return WholeFood(
        str(foods.names[at]), str(foods.groups[at]), None if math.isnan(score) else score
    )


def in_group(groups: Texts, group: str | None) -> Bools:
    if not group:
        return np.ones(len(groups), dtype=bool)
    names = {phrase_key(name): name for name in np.unique(groups).tolist()}
    if phrase_key(group) not in names:
        raise InputError(f"No group is called “{group}”: choose from {', '.join(names.values())}.")
    return groups == names[phrase_key(group)]


def why_none(food: WholeFood, better: bool) -> str:
    if better:
        return NO_SCORE if food.rrr is None else "No similar food has a better nutrition score."
    return "No similar food fits."


def _chosen(names: Sequence[str], models: Checkpoints, encoder: Encoder) -> tuple[Bools, list[str]]:
    foods = models.model(MealModel.load).foods
    chosen, notes = np.zeros(len(foods.names), dtype=bool), []
    for name in map(checked_name, names):
        reading = read_whole_food(name, models, encoder)
        if reading.at is None:
            notes.append(f"“{name}” is left out. {reading.reason}")
            continue
        chosen[reading.at] = True
        notes += reading.notes
    return chosen, notes
