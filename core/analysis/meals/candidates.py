"""Rank the foods of the USDA catalogue that a name may stand for.

The likeliest food is near the name in meaning, often eaten in the survey, and adds little to the
name. The weights were set on the development names of `benchmarks/whole_food_names.py`.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.arrays import Floats, largest
from core.models.dish_taxonomy.matching import Feature
from core.models.meals.model import MealModel
from core.models.meals.salient_features import (
    Features,
    family,
    main_features,
    other_words,
    salient_features,
)
from core.vocabulary.tables import singular, words

SHORTLIST = 100
UNREMARKABLE = set(words("raw cooked plain regular whole eaten with from or on of"))
_RELATED, _NEAR = 0.3, 0.5  # least cosines: with the same main food, and with most of it
_REMARK = re.compile(r"[,(]|\s(?:(?:with|in|on|from)\b|\d)", re.IGNORECASE)

# These are added to the cosine of the two names' text embeddings.
_SAME_FOOD = 0.3  # for a form or a kind of the food that is named
_OFTEN_EATEN = 0.1  # for each unit of log(1 + entries in the survey)
_BABY_FOOD = -0.3
_ADDED_TERMS = -0.15  # times the root of their number
_ADDED_FEATURE = -0.1  # for each added food, preparation or "no"
_ALTERED = -0.2  # more for a form that is preserved, sweetened, fried or has fat added
_OTHER_KIND = -0.15  # for each term added before the head noun: "Almond milk" for milk
_OTHER_FOOD = -1.0  # for each term added to the head, if the head noun differs: "Egg burrito"
_MISSING_TERM = -0.7
_CLOSE = 0.2  # scores that differ by less do not settle which kind of food is meant

Terms = frozenset[Feature | str]


@dataclass(frozen=True, slots=True)
class CatalogueCandidate:
    at: int  # the food's position in the catalogue
    score: float  # for comparing the candidates of one name
    qualifiers: Terms = frozenset()  # what its name adds to say which kind of food it is
    is_kind: bool = False  # whether it has the name's words and the same head noun
    is_other: bool = False  # whether the name only describes it, as in "Ice cream, vanilla"


def candidates(text: str, vector: Floats, model: MealModel) -> list[CatalogueCandidate]:
    """Return the foods that a name may stand for, likeliest first. `vector` is its embedding."""
    foods = model.foods
    if (exact := foods.position(text)) is not None:
        return [CatalogueCandidate(exact, 1)]
    asked, main, needed = terms(text), main_features(text), stems(text) - UNREMARKABLE
    cosines = foods.text_embeddings @ vector
    all_known = not other_words(text)  # then the features decide, whatever the embedding says
    same = (foods.families == family(text)) & (all_known or any(not f.broad for f in main))
    nearness = cosines + _SAME_FOOD * same + _OFTEN_EATEN / 5 * model.surveyed
    found = []
    for at in largest(nearness, SHORTLIST).tolist():
        name = str(foods.names[at])
        theirs, head = terms(name.removesuffix(", no added fat")), name.partition(",")[0]
        has_words = needed <= stems(name)
        same_noun = head_noun(head.partition(" of ")[0]) == head_noun(text)
        is_kind = has_words and same_noun
        named = same[at] or is_kind or (has_words and main <= salient_features(name))
        covers = 2 * len(main & theirs) > len(main)
        alike = (named and cosines[at] >= _RELATED) or (covers and cosines[at] >= _NEAR)
        if not (alike or (same[at] and all_known)):
            continue
        added = theirs - asked
        classes = {x for x in terms(head) if isinstance(x, Feature) and x.broad} - asked
        qualifiers = terms(head) & added | {x for x in classes if not _is_implied(x, main)}
        score = (
            cosines[at]
            + _SAME_FOOD * (same[at] or is_kind)
            + _OFTEN_EATEN * model.surveyed[at]
            + _BABY_FOOD * (foods.groups[at] == "Baby foods")
            + _ADDED_TERMS * math.sqrt(len(added))
            + _ADDED_FEATURE * sum(isinstance(each, Feature) or each == "no" for each in added)
            + _ALTERED * any(map(_is_alteration, added - qualifiers))
            + (_OTHER_KIND if same_noun else _OTHER_FOOD) * len(qualifiers)
            + _MISSING_TERM * (0 if is_kind else len(asked - theirs))
        )
        if is_kind:  # the kind may follow a comma, as in "Pudding, rice"
            qualifiers |= main_features("".join(name.split(",")[1:2])) & added
        is_other = not same_noun and any(map(_is_specific_food, qualifiers))
        found.append(CatalogueCandidate(at, float(score), qualifiers, is_kind, is_other))
    return sorted(found, key=lambda each: -each.score)


def staple(found: Sequence[CatalogueCandidate], model: MealModel) -> CatalogueCandidate | None:
    """Return the best of the `candidates`, or None if the name leaves the kind of food open.

    Where several kinds score alike, one must be eaten more than all the others together: most
    squash is summer squash, but no one curry makes up most curries.
    """
    best = found[0]
    if best.is_other:
        return None
    close = [each for each in found if each.qualifiers and each.score > best.score - _CLOSE]
    if not best.qualifiers or all(each.qualifiers & best.qualifiers for each in close):
        return best
    entries: Counter[Terms] = Counter()
    for each in found:
        if each.is_kind and each.qualifiers:
            entries[each.qualifiers] += round(math.exp(model.surveyed[each.at]))
    return next((each for each in close if 2 * entries[each.qualifiers] > entries.total()), None)


def head_noun(name: str) -> str:
    """Return the stem of the last word before any comma or remark, such as "with rice"."""
    return singular("".join(words(_REMARK.split(name)[0])[-1:]))


@lru_cache(maxsize=8192)  # a diary's foods share their shortlists
def stems(text: str) -> frozenset[str]:
    """Return a name's words in the singular, without "and"."""
    return frozenset({singular(word) for word in words(text) if word != "and"} or {text})


@lru_cache(maxsize=8192)
def terms(name: str) -> Terms:
    """Return a name's features and its other words, which are the same for synonyms."""
    features = salient_features(name)
    said = {x for x in features if x.entity not in UNREMARKABLE and not _is_implied(x, features)}
    return frozenset(said | (other_words(name) - UNREMARKABLE))


def _is_specific_food(term: Feature | str) -> bool:
    return isinstance(term, Feature) and term.is_food and not term.broad


def _is_alteration(term: Feature | str) -> bool:
    if isinstance(term, Feature):
        return term.category == "sweets" or term.subcategory in ("preserved", "sweetened", "in fat")
    return term == "added"


def _is_implied(term: Feature | str, features: Features) -> bool:
    """Whether a term is a broad class of one of the features: cod is a fish, but wheat no bread."""
    if not (isinstance(term, Feature) and term.broad):
        return False
    within = (each for each in features if each.category == term.category and not each.broad)
    is_general = term.subcategory.startswith("any")
    return any(is_general or each.subcategory == term.subcategory for each in within)
