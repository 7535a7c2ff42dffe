"""Match a name to a food of the USDA catalogue."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process, utils

from core.analysis.food.names import read_foods
from core.analysis.substance.identify import Status
from core.arrays import Floats, largest
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.dish_taxonomy.matching import Feature
from core.models.meals.model import MealModel, one_of_each
from core.models.meals.salient_features import (
    described,
    family,
    main_features,
    other_words,
    salient_features,
)
from core.vocabulary.names import read_rows
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.tables import singular, words

SUGGESTIONS = 4
_SHORTLIST = 100
_RELATED, _NEAR = 0.3, 0.5  # cosines: with the same main food, and with most of it
_UNREMARKABLE = {"raw", "cooked", "plain", "regular", "whole", "with", "from", "or", "on", "of"}
_HELPINGS = frozenset(
    map(singular, words("slice piece chunk cube stick wedge floret leaf fillet portion serving"))
)
_REMARK = re.compile(r"[,(]|\s(?:(?:with|in|on|from)\b|\d)", re.IGNORECASE)
_UNKNOWN = "No whole food that foodrisk knows is close to this: try a plainer English name."
_AMERICAN = {
    tuple(words(other)): name
    for name, *others in read_rows(Path(__file__).with_name("british_names.txt"))
    for other in others
}


@dataclass(frozen=True, slots=True)
class WholeFoodMatch:
    status: Status  # 'inferred' if a food of another name is taken for it
    at: int | None = None  # the food's position in the catalogue
    suggestions: tuple[str, ...] = ()
    reason: str | None = None  # for abstaining


def checked_name(name: str) -> str:
    if not (name := " ".join(plain(name, "name", MAX_NAME).split())):
        raise InputError("Give the name of a food.")
    return name


def american(name: str) -> str:
    """Return the American name for a British one, and any other name as it is."""
    return _AMERICAN.get(tuple(words(described(name))), name)


def read_whole_food(name: str, models: Checkpoints, encoder: Encoder) -> WholeFoodMatch:
    """Match a name to the catalogue, or abstain with suggestions."""
    model = models.model(MealModel.load)
    foods = model.foods
    if (at := foods.position(name)) is not None:
        return WholeFoodMatch("known", at)
    text = american(described(name))
    vector = encoder.encode([text])[0]
    at = closest(text, vector, model)
    # The gate was trained on substances, so it is skipped for a name made of food words.
    plainly_food = at is not None and other_words(text) <= _stems(foods.names[at])
    if not plainly_food and (_is_not_food(text, models) or models.gate.refusal(text, vector)):
        at = None
    if at is None:
        spelt = spelt_like(text, foods.names.tolist())
        return WholeFoodMatch("abstained", suggestions=spelt, reason=_UNKNOWN)
    if _is_of_something_else(text, foods.names[at]):
        return WholeFoodMatch("abstained", suggestions=(str(foods.names[at]),), reason=_UNKNOWN)
    near = largest(foods.text_embeddings @ vector, _SHORTLIST)
    near = one_of_each(near[near != at], foods.families)[:SUGGESTIONS]
    return WholeFoodMatch("inferred", at, tuple(foods.names[near].tolist()))


def closest(text: str, vector: Floats, model: MealModel) -> int | None:
    """Return the position of the catalogue food that best matches a name, or None.

    `vector` is the name's text embedding. Of the foods that match, one with few extra words and
    many survey records is preferred.
    """
    foods = model.foods
    if (at := foods.position(text)) is not None:
        return at
    asked, main, stems = _terms(text), main_features(text), _stems(text)
    cosines = foods.text_embeddings @ vector
    all_known = not other_words(text)  # then the features decide, whatever the embedding says
    same = (foods.families == family(text)) & (all_known or any(not f.broad for f in main))
    scores = cosines + 0.3 * same + 0.02 * model.surveyed + 0.02 * foods.eaten
    scores -= 0.3 * (foods.groups == "Baby foods")
    candidates = {}
    for each in largest(scores, _SHORTLIST).tolist():
        name = str(foods.names[each])
        theirs = _terms(name)
        named = same[each] or (stems <= _stems(name) and main <= salient_features(name))
        covers = 2 * len(main & theirs) > len(main)
        alike = (named and cosines[each] >= _RELATED) or (covers and cosines[each] >= _NEAR)
        if alike or (same[each] and all_known):
            # A word before the first comma makes another dish, as in 'Dessert pizza'.
            added, leading = theirs - asked, _terms(name.partition(",")[0]) - asked
            changes = sum(isinstance(each, Feature) or each == "no" for each in added)
            penalty = 0.1 * np.sqrt(len(added)) + 0.4 * len(leading & added) + 0.15 * changes
            candidates[each] = scores[each] - penalty - 0.25 * len(asked - theirs)
    return max(candidates, key=candidates.__getitem__, default=None)


def _is_not_food(text: str, models: Checkpoints) -> bool:
    (reading,) = read_foods([text], models)
    return reading.sure and reading.kind in ("packaging", "other")


def _is_of_something_else(text: str, name: str) -> bool:
    """Whether the text's last word is missing from the food's name, as in chicken wire."""
    unexplained = other_words(text) - _stems(name) - _HELPINGS - _UNREMARKABLE
    return any(singular(last) in unexplained for last in words(_REMARK.split(text)[0])[-1:])


@lru_cache(maxsize=8192)  # a diary's foods share their shortlists
def _terms(name: str) -> frozenset[Feature | str]:
    """Return a name's features and its other words, which are the same for synonyms."""
    features = salient_features(name)
    kinds = {each.category for each in features if not each.broad}
    said = {
        each
        for each in features
        if each.entity not in _UNREMARKABLE and not (each.broad and each.category in kinds)
    }
    return frozenset(said | (other_words(name) - _UNREMARKABLE))


def spelt_like(text: str, names: list[str]) -> tuple[str, ...]:
    """Return the names, up to their first comma, that are spelt nearly like the text."""
    heads = [name.partition(",")[0] for name in names]
    found = process.extract(
        text, heads, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=80, limit=50
    )
    return tuple(dict.fromkeys(head for head, _, _ in found))[:SUGGESTIONS]


def _stems(text: str) -> set[str]:
    return {singular(word) for word in words(text) if word != "and"} or {text}
