"""What is known about a name's best reading, as named numbers."""

import math

from core.models.food_reader.lexicon import NOT_FOOD, PACKAGING, Lexicon, NameSource
from core.models.food_reader.mentions import Mention, outermost
from core.models.food_reader.model import RankedName
from core.models.food_reader.spelling import SpellingKind
from core.models.food_reader.tokens import NUMBER, STOP_WORDS
from core.vocabulary.countries import country_words
from core.vocabulary.food_forms import form_words
from core.vocabulary.foods import FOOD_BY_ID, FOODS, broader_ids, is_specific

_PARENTS = frozenset(food.parent for food in FOODS)
_RARE = 5  # uses in product names below which a word is unfamiliar
_LABEL_SCALE = 2  # penalises each label's own weight less than the other weights
_UNIT = 2  # letters up to which a word is taken for a unit or grade


def reading_features(ranked: RankedName, lexicon: Lexicon) -> dict[str, float]:
    """Describe the best guess, which must exist. A feature that is left out is zero."""
    return (
        _probabilities(ranked)
        | _match(ranked.guesses[0][0], lexicon)
        | _other_words(ranked, lexicon)
        | _other_mentions(ranked)
    )


def _probabilities(ranked: RankedName) -> dict[str, float]:
    (best, probability), *others = ranked.guesses
    related = probability + sum(share for each, share in others if _related(best, each))
    return {
        "probability": _logit(probability, 1e-4),
        "coarse probability": _logit(probability, 2e-2),
        "probability with relatives": _logit(related, 1e-3),
        "runner-up": _logit(others[0][1] if others else 0, 1e-4),
        "none of the guesses": _logit(ranked.unknown, 1e-4),
    }


def _match(best: Mention, lexicon: Lexicon) -> dict[str, float]:
    """What was read, and how exactly the words match a known name."""
    food, entry = FOOD_BY_ID.get(best.label), best.entry
    features: dict[str, float] = {
        f"kind: {food.kind if food else best.label}": 1,
        f"label: {best.label}": _LABEL_SCALE,
        "remainder of a category": bool(food and not is_specific(food)),
        "has narrower foods": best.label in _PARENTS,
        "one word": len(best.positions) == 1,
        "matched letters": math.log1p(sum(len(each.word) for each in best.spellings)),
        "reordered": list(best.positions) != sorted(best.positions),
        "composed": best.composed,
        "several meanings": lexicon.meanings.get(entry.key, 0) > 1,
        "English": entry.languages & 1,
        "number of sources": entry.sources.bit_count(),
        "spelling probability": math.prod(each.probability for each in best.spellings),
    }
    if food:
        features[f"category: {food.category}"] = 1
    features |= {f"spelling: {each.kind.name}": 1 for each in best.spellings}
    return features | {f"source: {each.name}": 1 for each in NameSource(entry.sources)}


def _other_words(ranked: RankedName, lexicon: Lexicon) -> dict[str, float]:
    """The words that no mention of the best food, form, number or country accounts for."""
    best, name = ranked.guesses[0][0], ranked.parsed
    words = name.words
    labels = {best.label, *best.labels}
    explained = {at for each in name.mentions if each.label in labels for at in each.positions}
    left = [
        at
        for at, word in enumerate(words)
        if at not in explained and len(word) > _UNIT and word != NUMBER
        if not (word in STOP_WORDS or word in form_words() or word in country_words())
    ]
    rare = [at for at in left if lexicon.count(words[at]).in_foods < _RARE]
    first, last = min(best.positions, default=0), max(best.positions, default=0)
    return {
        "length": math.log(len(words)),
        "all words explained": not left,
        "the match is the whole name": ranked.is_whole_name,
        "unexplained words": math.log1p(len(left)),
        "unfamiliar words": math.log1p(len(rare)),
        "guessed words": any(name.spellings[at][0].kind > SpellingKind.TRADE for at in left),
        "first word unexplained": 0 in left,
        "first word unfamiliar": 0 in rare,
        "next word unexplained": last + 1 in left and not name.before[last + 1],
        "previous word unexplained": first - 1 in left and not name.before[first],
        "foreign words": any(lexicon.languages.get(words[at], 1) & 1 == 0 for at in left),
        "starts the name": first == 0,
    }


def _other_mentions(ranked: RankedName) -> dict[str, float]:
    """The mentions that bear the best guess out, and those that the reader passed over."""
    best, mentions = ranked.guesses[0][0], ranked.parsed.mentions
    own = set(best.positions)
    features: dict[str, float] = {}
    passed_over = set()
    for each, outer in zip(mentions, outermost(mentions), strict=True):
        apart = own.isdisjoint(each.positions)
        if each.members or not outer or each in best.members:
            continue
        if each.label == best.label:
            features["mentioned again"] = features.get("mentioned again", 0) or apart
        elif not apart:
            features["overlapped"] = 1
        elif _related(best, each):
            features["relative mentioned"] = 1
        else:
            passed_over.add(each.label)
            features[f"{_kind(best)} chosen over {_kind(each)}"] = 1
            side = "earlier" if min(each.positions) < min(own, default=0) else "later"
            features[f"passed over: {side}"] = 1
    return features | {"passed over": math.log1p(len(passed_over))}


def _kind(mention: Mention) -> str:
    if mention.label in (PACKAGING, NOT_FOOD):
        return "non-food"
    food = FOOD_BY_ID.get(mention.label)
    return "plain" if food and food.kind == "food" else "made"


def _related(one: Mention, other: Mention) -> bool:
    return one.label in broader_ids(other.label) or other.label in broader_ids(one.label)


def _logit(share: float, margin: float) -> float:
    return math.log((share + margin) / (1 + margin - min(share, 1)))
