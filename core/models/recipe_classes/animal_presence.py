"""Decide what an animal's name means beside its neighbours.

A tofu steak is no steak, a beef tomato has no beef, and bacon free from nitrates is bacon.
"""

import re
from typing import Literal

from core.models.recipe_classes.ingredient_names import (
    PLANTS,
    IngredientNames,
    NameMatch,
    NameOrigin,
)
from core.models.recipe_classes.line_phrases import MARKS, PLANT_WORDS, Phrase, is_food
from core.models.substitutes.origins import is_seed_product

# certain: it is in the dish. possible: it may be. imitation: a plant stands in for it.
# harmless: the word has another sense here, or the food is said to be absent.
Presence = Literal["certain", "possible", "imitation", "harmless"]

# These are matched against stems.
_ABSENT = re.compile(r"\b(?:no|not|without|instead|place|omit|rather than)(?: ani| the)?$")
_REPLACED = re.compile(r"(?:free|substitute|alternative|replacement|replacer)\b")
_DISCARDED = ("removed", "discarded")
_LIKE = ("style", "flavour", "flavor")


def presence_of(
    names: IngredientNames, phrase: Phrase, run: slice, origin: NameOrigin, *, listed: bool
) -> Presence:
    """Decide what a `run` of a phrase's matches means, in an ingredient line if `listed`."""
    before, after = phrase.matches[: run.start], phrase.matches[run.stop :]
    if stated := _stated(phrase, run, origin):
        return stated
    if origin.kind in ("dairy", "rennet"):
        return _dairy_presence(phrase, run, origin)
    is_head = not any(map(is_food, after))
    is_alone = not any(map(is_food, before))
    is_order = listed and origin.starts_step and is_alone and not phrase.is_main
    if is_order or phrase.text(after[:1]) == "out":
        return "harmless"  # a verb: "fish out the bay leaf", "1 onion, chop finely"
    imitated = _imitated(before[-1], phrase.text(before[-1:]), origin) if before else None
    if origin.rare or (origin.ambiguous if listed else origin.ambiguous_in_method):
        is_plural = phrase.spellings[phrase.matches[run][-1].end - 1].endswith("s")
        is_noun = phrase.text(before).endswith("the") or (origin.starts_step and is_plural)
        is_named = phrase.is_main if listed else origin.rare or is_noun
        is_named &= phrase.stems[-1] not in _DISCARDED
        is_part = any(each.origin and each.origin.common_produce for each in before[-1:])
        if not (is_head and is_named) or (is_part and origin.names == "shape"):
            return "harmless"  # "Sierra Beauty apples", "kale, ribs removed", "romaine hearts"
        is_certain = listed and is_alone and not origin.ambiguous
        return imitated or ("certain" if is_certain else "possible")
    if not is_head and _is_only_a_modifier(names, phrase, run, origin, listed=listed):
        return "harmless"
    if imitated and (is_head or origin.kind == "often"):  # "vegetable stock powder"
        return imitated
    return "possible" if origin.kind == "often" else "certain"


def _stated(phrase: Phrase, run: slice, origin: NameOrigin) -> Presence | None:
    """Decide by words such as "no", "vegan" and "substitute", or return None if there are none."""
    before, after = phrase.matches[: run.start], phrase.matches[run.stop :]
    text_before, own, text_after = map(phrase.text, (before, phrase.matches[run], after))
    mark = MARKS["dairy" if origin.kind == "dairy" else "meat"]
    if _ABSENT.search(text_before):
        return "harmless"
    if origin.kind == "fish" and "imitation" in f"{text_before} {own}":
        return "certain"  # imitation crab is made of other fish
    if _REPLACED.match(text_after) or mark.search(own):
        return "imitation"
    preceding = phrase.stems[: phrase.matches[run.start].start]
    is_formed = origin.names == "shape" or origin.kind == "often"
    if is_formed and "into" in preceding[-3:] and "the" not in preceding[-2:]:
        return "imitation"  # "cut into steaks" leaves it what it was
    if marked := mark.search(text_before):
        first = before[0].start + text_before[: marked.end()].count(" ") + 1
        marks_another = any(each.kind == "dairy" for each in before if each.start >= first)
        return "possible" if marks_another else "imitation"  # "vegan butter bacon"
    if text_after.startswith(_LIKE):
        is_plant = mark.search(text_after) or any(each.kind == "protein" for each in after)
        return "imitation" if is_plant else "possible"
    return None


def _dairy_presence(phrase: Phrase, run: slice, origin: NameOrigin) -> Presence:
    before, after = phrase.matches[: run.start], phrase.matches[run.stop :]
    if phrase.text(before[-1:]) in ("vegetarian", "veggi"):
        return "certain" if origin.kind == "dairy" else "imitation"
    words = tuple(phrase.text(phrase.matches[: run.stop]).split())
    is_of_plants = before and (before[-1].kind == "protein" or is_seed_product(words))
    if origin.kind == "dairy" and is_of_plants:
        return "imitation"  # "soya cream", "oat milk"
    if origin.ambiguous and (any(map(is_food, after)) or not phrase.is_main):
        return "harmless"  # "cake flour"
    has_plant = any(each.kind in PLANTS for each in (*before, *after))
    return "possible" if origin.ambiguous or has_plant else "certain"


def _is_only_a_modifier(
    names: IngredientNames, phrase: Phrase, run: slice, origin: NameOrigin, *, listed: bool
) -> bool:
    """Whether an animal only says which kind of the next food: "goat curd", "beef tomato"."""
    if (origin.kind, origin.names) == ("often", "product"):
        return True  # "dumpling wrappers"
    if origin.names != "species" or not (following := phrase.matches[run.stop].origin):
        return False
    if following.kind in ("dairy", "rennet"):
        milk = names.origins.get(f"{phrase.text(phrase.matches[run])} milk")
        return milk is not None and milk.kind == "dairy"
    others = (*phrase.matches[: run.start], *phrase.matches[run.stop :])
    return listed and following.common_produce and sum(map(is_food, others)) == 1


def _imitated(modifier: NameMatch, word: str, origin: NameOrigin) -> Presence | None:
    """Decide by the word just before an animal's name, or return None if it changes nothing."""
    if modifier.kind == "protein" or word in PLANT_WORDS:
        # Quorn chicken is Quorn, but black bean chicken is chicken.
        is_analogue = modifier.origin is not None and modifier.origin.names == "product"
        return "imitation" if origin.names != "species" or is_analogue else "possible"
    if modifier.kind == "dairy" and origin.names == "shape":
        return "possible"  # a halloumi burger has no meat, and a cheese burger has
    if origin.names == "shape" and origin.kind == "often" and modifier.kind in PLANTS:
        return "imitation"  # "miso broth"
    if modifier.kind == "vegetable":
        # A cauliflower steak is a cauliflower, but a leek sausage may be pork.
        return "imitation" if origin.names == "shape" else "possible"
    return None
