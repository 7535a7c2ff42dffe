"""Find the animal products in a recipe.

The sites' tags say nothing of fish or gelatine, and some call a soup with chicken stock vegetarian,
so a classifier trained on them needs this check.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.models.recipe_classes.animal_mentions import AnimalMention, LineReading, read_line
from core.models.recipe_classes.ingredient_names import (
    NEVER_VEGETARIAN,
    NOT_ALWAYS_VEGETARIAN,
    IngredientNames,
)
from core.models.recipe_classes.recipe_parts import split_recipe
from core.models.recipe_classes.recipe_words import stems, stems_and_words
from core.sources.recipes import Recipe

_HEADING_OR_FOOTNOTE = re.compile(r"\*+(?![*\d])|\D*:$|(?i:for|to) \D*$")
# The word in the place of an imperative verb.
_CLAUSE_START = re.compile(
    r"(?=(?:^[\W\d]*|[,:(] ?|\b(?:and|then|now|first|next|can|may|also|just|\w+ly) )(\w++)(?!:))"
    r"|\b(\w++) (?:it|them|the)\b",
    re.IGNORECASE,
)
_PASSIVE = re.compile(r"\b(?:is|are|be) (?:\w+ )?(?!served|used)\w+ed\b")


@dataclass(frozen=True, slots=True)
class AnimalIngredient:
    """One mention of an animal product."""

    name: str  # in the recipe's words
    kind: str  # meat, fish, extract, often, rennet or dairy: see `ingredient_names.OriginKind`
    line: str
    certain: bool  # False if it is optional, misspelt, only mentioned, or depends on the brand


@dataclass(frozen=True, slots=True)
class AnimalFindings:
    """What a recipe's ingredients are made from."""

    found: tuple[AnimalIngredient, ...]  # the certain ones first
    unknown: tuple[str, ...]  # ingredients that may be anything
    has_meat: bool  # it lists meat, or a name that is meat in a meat dish, such as "ribs"
    has_imitation: bool  # of meat or fish
    words: tuple[tuple[str, str], ...]  # (stem, spelling), less suggestions and absent animals
    foods: frozenset[str]  # the stems that name its foods


def find_animal_ingredients(
    names: IngredientNames, recipe: Recipe, *, vegan: bool = False
) -> AnimalFindings:
    """Read a recipe's ingredients, and its title and method for what the list leaves out.

    Milk, eggs and honey are found only if `vegan`.
    """
    kinds = (*NOT_ALWAYS_VEGETARIAN, "rennet", *(["dairy"] if vegan else []))
    parts = split_recipe(recipe)
    listed = [read_line(names, line, kinds, listed=True) for line in parts.ingredients]
    title, *steps = sentences = parts.title, *parts.steps
    if listed:  # a sentence then matters only if it cooks an animal, and few do
        last_stems = names.last_stems["vegan" if vegan else "vegetarian"]
        steps = [x for x in steps if not last_stems.isdisjoint(stems(x)) and _is_step(names, x)]
    prose = [read_line(names, line, kinds, listed=False) for line in (title, *steps)]
    mentions = [each for reading in listed + prose for each in reading.animals]
    imitations = [each for each in mentions if each.presence == "imitation"]
    found = [
        AnimalIngredient(each.name, each.origin.kind, reading.line, each.presence == "certain")
        for reading in listed
        for each in reading.animals
        if each.presence in ("certain", "possible")
    ]
    found += _unlisted(listed, prose, imitations, has_headings=parts.has_list)
    distinct: dict[str, AnimalIngredient] = {}
    for animal in sorted(found, key=lambda each: not each.certain):
        distinct.setdefault(animal.name.removesuffix("s"), animal)
    present = {stem for each in found for stem in stems(each.name)}
    words = stems_and_words("\n".join([*parts.ingredients, *sentences]))
    absent = {stem for stem, _ in words if names.is_animal(stem)}
    absent.update(
        x for each in imitations if each.origin.kind in NEVER_VEGETARIAN for x in each.stems
    )
    absent -= present
    foods = {stem for reading in listed or prose for stem in reading.foods if names.is_food(stem)}
    has_meat = any(each.kind == "meat" and each.certain for each in found)
    return AnimalFindings(
        tuple(distinct.values()),
        _unknown(listed or prose[1:]),
        has_meat or any(map(_may_be_a_cut, mentions)),
        any(each.origin.kind in NEVER_VEGETARIAN for each in imitations),
        tuple(each for each in words if each[0] not in absent),
        frozenset(foods | present),
    )


def _is_step(names: IngredientNames, sentence: str) -> bool:
    """Whether a sentence says what to do, unlike the remark "It tastes just like chicken"."""
    words = " ".join(match[1] or match[2] for match in _CLAUSE_START.finditer(sentence))
    verbs = map(names.origins.get, stems(words))
    return any(each and each.starts_step for each in verbs) or bool(_PASSIVE.search(sentence))


def _unlisted(
    listed: Sequence[LineReading],
    prose: Sequence[LineReading],
    imitations: Sequence[AnimalMention],
    *,
    has_headings: bool,
) -> Iterator[AnimalIngredient]:
    """Yield the animal products that only the title and the method, in `prose`, name."""
    explained = {stem for reading in listed for stem in reading.foods}
    imitated = {stem for each in imitations for stem in each.stems}
    if listed:  # a title such as "Mushroom bacon" names what the listed food is made into
        title = prose[0].animals
        explained.update(x for each in title if each.modifier in explained for x in each.stems)
    for reading in prose:
        for each in reading.animals:
            origin = each.origin
            if each.presence in ("imitation", "harmless") or each.stems[0] in explained:
                continue
            if listed:  # "the steaks" and "the stock" are then made from what is listed
                is_doubtful = origin.names == "shape" or origin.ambiguous_in_method or origin.rare
                if is_doubtful or origin.kind not in (*NEVER_VEGETARIAN, "dairy"):
                    continue
            if imitated.issuperset(each.stems):  # "slice the sausages", after "vegan sausages"
                continue
            is_plain = each.presence == "certain" and imitated.isdisjoint(each.stems)
            certain = is_plain and not has_headings
            yield AnimalIngredient(each.name, origin.kind, reading.line, certain)


def _may_be_a_cut(mention: AnimalMention) -> bool:
    origin = mention.origin
    return mention.presence == "possible" and origin.kind == "meat" and origin.ambiguous_in_method


def _unknown(lines: Sequence[LineReading]) -> tuple[str, ...]:
    readings = (each for each in lines if not _HEADING_OR_FOOTNOTE.match(each.line))
    return tuple(dict.fromkeys(word for each in readings for word in each.unknown))
