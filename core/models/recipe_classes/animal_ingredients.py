"""What a recipe names that a vegetarian does not eat.

The sites' tags say nothing of fish or gelatine, and some call a soup with chicken stock
vegetarian, so no model that learns from them can be left to decide alone.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.models.recipe_classes.recipe_words import spelt, stems
from core.sources.recipes import Recipe
from core.vocabulary.names import read_rows

_KINDS = {
    tuple(stems(wording)): kind
    for kind, *wordings in read_rows(Path(__file__).with_name("animal_ingredients.txt"))
    for wording in wordings
}
_LONGEST = max(map(len, _KINDS))
_OPENINGS = {wording[0] for wording in _KINDS}
_NEVER = ("meat", "fish", "extract")
_SHORTEST_SLIP = 5  # letters; a shorter word is one slip from too many others
_SPELLINGS = [
    word
    for (word, *more), kind in _KINDS.items()
    if kind in _NEVER and not more and len(word) >= _SHORTEST_SLIP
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
_SHAPES = _STOCKS.union(stems("burger sausage meatball mince chorizo cutlet"))  # made of anything
_CHOICES = frozenset(stems("vegetable vegetarian vegan water oil butter tofu agar"))
_CLAUSE = re.compile(r"[,;:.()/&+\n]|\s-\s")
_OPTIONAL = re.compile(r"\b(?:optional|if desired|if you like|accompaniments?)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Animal:
    name: str  # in the recipe's words
    kind: str  # of animal_ingredients.txt
    line: str
    certain: bool  # False if it is optional, misspelt, only mentioned, or depends on the brand


@dataclass(frozen=True, slots=True)
class AnimalReading:
    found: tuple[Animal, ...]
    lookalikes: frozenset[str]  # stems that mean no animal here, as in "vegan sausage"


def read_animals(recipe: Recipe, known: Collection[str]) -> AnimalReading:
    """`known` are the stems that are spelt properly; any other may be a slip for an animal."""
    prose = [recipe.title, *recipe.instructions.splitlines()]
    listed = [each for line in recipe.ingredients or prose for each in _mentions(line, known)]
    # Lists leave things out, so the title and the method can still raise a doubt.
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
        if each.kind in _NEVER and stems(each.name)[0] not in explained
    ]
    distinct: dict[tuple[str, ...], Animal] = {}
    for each in sorted(found, key=lambda each: not each.certain):
        distinct.setdefault(tuple(stems(each.name)), each)
    lookalikes = frozenset(stem for stem in harmless - _stems_of(found) if (stem,) in _KINDS)
    return AnimalReading(tuple(distinct.values()), lookalikes)


def _stems_of(animals: Iterable[Animal]) -> set[str]:
    return {stem for each in animals for stem in stems(each.name)}


def _mentions(line: str, known: Collection[str] | None = None) -> Iterator[Animal]:
    optional, mushrooms = bool(_OPTIONAL.search(line)), "mushroom" in line.lower()
    for clause in _CLAUSE.split(line):
        pairs = spelt(clause)
        words = [stem for stem, _ in pairs]
        a_choice = optional or ("or" in words and not _CHOICES.isdisjoint(words))
        for start, end, kind in _wordings(words, known):
            name = " ".join(word for _, word in pairs[start:end])
            if name == "mince" and words[end : end + 1] not in ([], ["and"]):
                continue  # the verb
            if name == "oyster" and mushrooms:
                kind = "plant"
            kind = _in_context(words, start, end, kind)
            certain = kind in _NEVER and not a_choice and words[start] in _OPENINGS
            yield Animal(name, kind, line, certain)


def _in_context(words: list[str], start: int, end: int, kind: str) -> str:
    before, after = " ".join(words[max(start - 5, 0) : start]), " ".join(words[end : end + 2])
    if _ABSENT.search(before) or _IMITATION.match(after):
        return "plant"
    if words[start] in _SHAPES and _PLANT.search(before):
        return "plant"
    if kind == "either":  # "2 beef tomatoes", but "minced beef tomato onion"
        return "plant" if len(words) <= end - start + 1 else "often"
    return "extract" if kind in ("meat", "fish") and words[end - 1] in _STOCKS else kind


def _wordings(words: list[str], known: Collection[str] | None) -> Iterator[tuple[int, int, str]]:
    """Animal words in a row are one thing, as in "chicken stock" or "vegan pork sausage"."""
    start = 0
    while start < len(words):
        end, kind = _longest(words, start)
        unknown = known is not None and words[start] not in known
        if not kind and unknown and len(words[start]) >= _SHORTEST_SLIP:
            near = process.extractOne(words[start], _SPELLINGS, scorer=OSA.distance, score_cutoff=1)
            kind = _KINDS[near[0],] if near else ""
        while kind in _NEVER and (more := _longest(words, end))[1] in (*_NEVER, "often"):
            end = more[0]
        if kind:
            yield start, end, kind
        start = end


def _longest(words: list[str], start: int) -> tuple[int, str]:
    if start < len(words) and words[start] in _OPENINGS:
        for end in range(min(start + _LONGEST, len(words)), start, -1):
            if kind := _KINDS.get(tuple(words[start:end])):
                return end, kind
    return start + 1, ""
