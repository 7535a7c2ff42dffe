"""Find the ingredients of a recipe that a vegetarian does not eat, by a model-written list.

The sites' tags say nothing of fish or gelatine, and some call a soup with chicken stock vegetarian,
so a classifier trained on them needs this check.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.models.recipe_classes.recipe_words import stems, stems_and_words
from core.sources.recipes import Recipe
from core.vocabulary.names import read_rows

_KINDS = {
    tuple(stems(wording)): kind
    for kind, *wordings in read_rows(Path(__file__).with_name("animal_ingredients.txt"))
    for wording in wordings
}
_LONGEST = max(map(len, _KINDS))
_FIRST_WORDS = {wording[0] for wording in _KINDS}
_NEVER_VEGETARIAN = ("meat", "fish", "extract")
_MIN_TYPO_LENGTH = 5  # a shorter word is one letter away from too many others
_SPELLINGS = [
    word
    for (word, *more), kind in _KINDS.items()
    if kind in _NEVER_VEGETARIAN and not more and len(word) >= _MIN_TYPO_LENGTH
]

# These three are matched against stems, in which "veggie" is "veggi".
_ABSENT = re.compile(
    r"\b(?:vegan|vegetarian|meatless|(?:meat|fish) free|plant based|mock|faux|quorn|no|without"
    r"|instead of)(?: (?:any|smoked|ground|minced|italian|shredded|breakfast|style))*$"
)
_IMITATION = re.compile(r"(?:free(?! range)|substitute|alternative|replacement)\b")
_PLANT = re.compile(
    r"\b(?:vegetable|veg|veggi|mushroom|portobello|tofu|tempeh|seitan|soy|soya|corn|miso)"
    r"(?: (?:stock|broth) or)?$"
)
_STOCKS = frozenset(stems("stock broth bouillon consomme"))
# These can be made of meat or of plants.
_ANY_BASE = _STOCKS.union(stems("burger sausage meatball mince chorizo cutlet"))
_MEATLESS_OPTIONS = frozenset(stems("vegetable vegetarian vegan water oil butter tofu agar"))
_CLAUSE = re.compile(r"[,;:.()/&+\n]|\s-\s")
_OPTIONAL = re.compile(r"\b(?:optional|if desired|if you like|accompaniments?)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AnimalIngredient:
    """One mention of an animal product."""

    name: str  # in the recipe's words
    kind: str  # of animal_ingredients.txt
    line: str
    certain: bool  # False if it is optional, misspelt, only mentioned, or depends on the brand


@dataclass(frozen=True, slots=True)
class AnimalFindings:
    """The animal products that a recipe names, the certain ones first."""

    found: tuple[AnimalIngredient, ...]
    lookalikes: frozenset[str]  # stems that mean no animal here, as in "vegan sausage"


def find_animal_ingredients(recipe: Recipe, known: Collection[str]) -> AnimalFindings:
    """Search the recipe. A stem that is not in `known` may be a typo of an animal word."""
    prose = [recipe.title, *recipe.instructions.splitlines()]
    listed = [each for line in recipe.ingredients or prose for each in _mentions(line, known)]
    # Lists leave things out, so the title and the method can add uncertain findings.
    others = [each for line in prose for each in _mentions(line)] if recipe.ingredients else []
    harmless = _stems_of(each for each in listed + others if each.kind == "plant")
    found = [each for each in listed if each.kind != "plant"]
    if not recipe.ingredients:  # "brown the sausages" may mean the vegan ones, or may not
        found = [
            replace(each, certain=False) if harmless.issuperset(stems(each.name)) else each
            for each in found
        ]
    explained = _stems_of(listed)
    found += [
        replace(each, certain=False)
        for each in others
        if each.kind in _NEVER_VEGETARIAN and stems(each.name)[0] not in explained
    ]
    distinct: dict[tuple[str, ...], AnimalIngredient] = {}
    for each in sorted(found, key=lambda each: not each.certain):
        distinct.setdefault(tuple(stems(each.name)), each)
    lookalikes = frozenset(stem for stem in harmless - _stems_of(found) if (stem,) in _KINDS)
    return AnimalFindings(tuple(distinct.values()), lookalikes)


def _stems_of(animals: Iterable[AnimalIngredient]) -> set[str]:
    return {stem for each in animals for stem in stems(each.name)}


def _mentions(line: str, known: Collection[str] | None = None) -> Iterator[AnimalIngredient]:
    optional, mushrooms = bool(_OPTIONAL.search(line)), "mushroom" in line.lower()
    for clause in _CLAUSE.split(line):
        pairs = stems_and_words(clause)
        words = [stem for stem, _ in pairs]
        avoidable = optional or ("or" in words and not _MEATLESS_OPTIONS.isdisjoint(words))
        for start, end, kind in _wordings(words, known):
            name = " ".join(word for _, word in pairs[start:end])
            if name == "mince" and words[end : end + 1] not in ([], ["and"]):
                continue  # the verb
            if name == "oyster" and mushrooms:
                kind = "plant"
            kind = _in_context(words, start, end, kind)
            certain = kind in _NEVER_VEGETARIAN and not avoidable and words[start] in _FIRST_WORDS
            yield AnimalIngredient(name, kind, line, certain)


def _in_context(words: list[str], start: int, end: int, kind: str) -> str:
    before, after = " ".join(words[max(start - 5, 0) : start]), " ".join(words[end : end + 2])
    if _ABSENT.search(before) or _IMITATION.match(after):
        return "plant"
    if words[start] in _ANY_BASE and _PLANT.search(before):
        return "plant"
    if kind == "either":  # "2 beef tomatoes", but "minced beef tomato onion"
        return "plant" if len(words) <= end - start + 1 else "often"
    return "extract" if kind in ("meat", "fish") and words[end - 1] in _STOCKS else kind


def _wordings(words: list[str], known: Collection[str] | None) -> Iterator[tuple[int, int, str]]:
    """Yield (start, end, kind) for each match. Adjacent ones are joined, as in "chicken stock"."""
    start = 0
    while start < len(words):
        end, kind = _longest(words, start)
        unknown = known is not None and words[start] not in known
        if not kind and unknown and len(words[start]) >= _MIN_TYPO_LENGTH:
            near = process.extractOne(words[start], _SPELLINGS, scorer=OSA.distance, score_cutoff=1)
            kind = _KINDS[near[0],] if near else ""
        while kind in _NEVER_VEGETARIAN and (more := _longest(words, end))[1] in (
            *_NEVER_VEGETARIAN,
            "often",
        ):
            end = more[0]
        if kind:
            yield start, end, kind
        start = end


def _longest(words: list[str], start: int) -> tuple[int, str]:
    if start < len(words) and words[start] in _FIRST_WORDS:
        for end in range(min(start + _LONGEST, len(words)), start, -1):
            if kind := _KINDS.get(tuple(words[start:end])):
                return end, kind
    return start + 1, ""
