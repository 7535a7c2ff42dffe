"""Read one line of a recipe: the animal products that it names, and the names that are unknown."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from core.models.recipe_classes.animal_presence import Presence, presence_of
from core.models.recipe_classes.ingredient_names import (
    NEVER_VEGETARIAN,
    NOT_ALWAYS_VEGETARIAN,
    PLANTS,
    IngredientNames,
    NameMatch,
    NameOrigin,
    OriginKind,
)
from core.models.recipe_classes.line_phrases import Phrase, is_food, split_clauses, split_phrases
from core.models.recipe_duplicates.ingredient_lines import naming_stems

_OPTIONAL = re.compile(
    r"\b(?:optional|if desired|if you like|accompan\w+|to serve with|alongside)\b", re.IGNORECASE
)
# Asides that say what the whole line is made of: "sausages (vegan)", "stock, vegetable".
_MEATLESS_ASIDE = re.compile(
    r"[(,] ?(?:vegan|vegetarian|veggie|meat-free|plant-based) ?(?:[),]|$)", re.IGNORECASE
)
_VEGETABLE_ASIDE = re.compile(r"[(,] ?veg(?:etable)?\)?$", re.IGNORECASE)
# Forms that say nothing of what a food is made from.
_MADE_OF_ANYTHING = frozenset(
    ["concentrate", "extract", "fat", "flakes", "floss", "granules", "paste", "powder", "sauce"]
)


@dataclass(frozen=True, slots=True)
class AnimalMention:
    """A name of an animal product in a line, and what it means there."""

    name: str  # in the line's own words
    stems: tuple[str, ...]
    origin: NameOrigin
    presence: Presence
    modifier: str  # the stem of a vegetable or pulse just before it, if any


@dataclass(frozen=True, slots=True)
class LineReading:
    """What one line names."""

    line: str
    animals: tuple[AnimalMention, ...]
    unknown: tuple[str, ...]  # words that stand where a food's name should, and are not known
    foods: tuple[str, ...]  # the stems in its names of foods


def read_line(
    names: IngredientNames, line: str, kinds: Collection[str], *, listed: bool
) -> LineReading:
    """Read an ingredient line if `listed`, and otherwise a title or a sentence of the method.

    Only animal products of these `kinds` of origin are reported.
    """
    clauses = list(split_clauses(names, line))
    named = [(clause.stems, each) for clause in clauses for each in clause.matches]
    foods = tuple(x for text, each in named if is_food(each) for x in text[each.start : each.end])
    names_no_food = listed and not foods
    if not names_no_food and not any(not each.kind or each.kind in kinds for _, each in named):
        return LineReading(line, (), (), foods)  # as most lines do
    animals: list[AnimalMention] = []
    unknown = []
    for phrase in split_phrases(clauses):
        if phrase.is_main or not listed:
            unknown += _unknown_head(phrase, names_no_food)
        for mention in _mentions(names, phrase, kinds, listed=listed):
            if listed and _qualifies_a_plant(names, phrase, mention, foods):
                presence: Presence = "harmless"
            else:
                presence = _in_its_line(mention, line, phrase, animals[-1:])
            animals.append(replace(mention, presence=presence))
    return LineReading(line, tuple(animals), tuple(unknown), foods)


def _mentions(
    names: IngredientNames, phrase: Phrase, kinds: Collection[str], *, listed: bool
) -> Iterator[AnimalMention]:
    for run in _runs(phrase.matches):
        matches = phrase.matches[run]
        origin = _joined([each.origin for each in matches if each.origin])
        if origin.kind == "rennet" and "dairy" in kinds:  # vegetarian Parmesan is still cheese
            origin = origin._replace(kind="dairy")
        if origin.kind in kinds:
            words = slice(matches[0].start, matches[-1].end)
            before = phrase.matches[: run.start][-1:]
            is_modified = any(each.kind in ("protein", "vegetable") for each in before)
            yield AnimalMention(
                " ".join(phrase.spellings[words]),
                tuple(phrase.stems[words]),
                origin,
                presence_of(names, phrase, run, origin, listed=listed),
                phrase.stems[words.start - 1] if is_modified else "",
            )


def _in_its_line(
    mention: AnimalMention, line: str, phrase: Phrase, previous: Sequence[AnimalMention]
) -> Presence:
    """Revise a mention's presence by the line's asides and options."""
    origin, presence = mention.origin, mention.presence
    if presence == "harmless":
        return presence
    if origin.kind != "dairy" and _MEATLESS_ASIDE.search(line):
        return "imitation"
    # "Broth" repeats the imitation in "vegetable stock or broth".
    is_repeated = any(x.presence == "imitation" and x.origin == origin for x in previous)
    if origin.kind == "often" and (is_repeated or _VEGETABLE_ASIDE.search(line)):
        return "imitation"
    is_avoidable = phrase.has_plant_option or _OPTIONAL.search(line)
    return "possible" if presence == "certain" and is_avoidable else presence


def _qualifies_a_plant(
    names: IngredientNames, phrase: Phrase, mention: AnimalMention, foods: Sequence[str]
) -> bool:
    """Whether it and another of the line's words name a plant: "mushrooms, such as oyster"."""
    is_loose = mention.origin.ambiguous or not phrase.is_main
    if not is_loose or mention.origin.kind == "dairy" or mention.name.endswith("s"):
        return False
    own = " ".join(mention.stems)
    origins = (names.origins.get(x) for food in foods for x in (f"{own} {food}", f"{food} {own}"))
    return any(each and each.kind in PLANTS for each in origins)


def _runs(matches: Sequence[NameMatch]) -> Iterator[slice]:
    """Yield each run of animal names, such as "chicken stock"."""
    at = 0
    for kind, run in groupby(
        "meat" if each.kind in NOT_ALWAYS_VEGETARIAN else each.kind for each in matches
    ):
        length = len(list(run))
        if kind in ("meat", "dairy", "rennet"):
            yield slice(at, at + length)
        at += length


def _joined(origins: Sequence[NameOrigin]) -> NameOrigin:
    """Return the origin of a run of names. A species decides it, as in "salmon steak"."""
    main = min(
        origins,
        key=lambda each: (each.ambiguous, each.rare, each.kind == "often", each.names != "species"),
    )
    is_stock = (origins[-1].kind, origins[-1].names) == ("often", "shape")
    kind: OriginKind = "extract" if is_stock and main.kind in NEVER_VEGETARIAN else main.kind
    return main._replace(kind=kind)


def _unknown_head(phrase: Phrase, names_no_food: bool) -> list[str]:
    """Return an unknown word that no food's name follows, which may itself name a meat.

    A form, such as "flakes" or "paste", does not count as a food's name here. In an ingredient
    line that `names_no_food`, a word that is no ingredient is unknown too.
    """
    foods = list(filter(is_food, phrase.matches))
    for each in reversed(phrase.matches):
        word = phrase.spellings[each.start]
        if each.end - each.start == 1 and word in _MADE_OF_ANYTHING and not names_no_food:
            continue
        if is_food(each):
            break
        if names_no_food and naming_stems(word):
            return [] if each.origin and not each.origin.ambiguous else [word]
        follows_protein = bool(foods) and foods[-1].kind == "protein"  # "tofu schnitzel"
        if not (each.origin or follows_protein or word.endswith(("ed", "ly"))):
            return [word]
    return []
