"""Split a line of a recipe into phrases, and each phrase into known names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.models.recipe_classes.ingredient_names import (
    NOT_ALWAYS_VEGETARIAN,
    PLANTS,
    IngredientNames,
    NameMatch,
    NameOrigin,
    name_words,
)

_MIN_TYPO_LENGTH = 5  # a shorter word is one letter away from too many others
_CLAUSE = re.compile(r"[,;:.()/&+]|\s[-\u2013\u2014]\s|\b[Ff](?i:ree[ -]+(?:range|from|of)\b)")
_CONJUNCTIONS = frozenset({"and", "or", "plu"})
_PREPOSITIONS = frozenset({"with", "in", "into", "for", "from", "on", "to", "such", "a", "as"})
_BRAND = re.compile(r"\b(?:Beyond|Impossible)\b")
_NEGATED_MARK = re.compile(r"\bno[nt][ -]?veg(?:etarian|an)?\b", re.IGNORECASE)
# What marks a food as free of dairy or of meat. These are stems, in which "veggie" is "veggi".
_VEGAN = r"vegan|plant based|mock|faux|fake"
MARKS = {
    "dairy": re.compile(rf"\b(?:{_VEGAN}|(?:dairi|egg|milk) ?(?:free|less)|non ?dairi)\b"),
    "meat": re.compile(
        rf"\b(?:{_VEGAN}|vegetarian(?! fed| diet)|(?:meat|fish) ?(?:free|less)|imitation)\b"
    ),
}
PLANT_WORDS = ("vegetable", "veg", "veggi", "plant")


class Clause(NamedTuple):
    """The words between two punctuation marks."""

    stems: Sequence[str]
    spellings: Sequence[str]
    matches: Sequence[NameMatch]
    has_quantity: bool  # it starts with a number, as a new ingredient does


@dataclass(frozen=True, slots=True)
class Phrase:
    """The words between punctuation, conjunctions and prepositions, as names."""

    stems: Sequence[str]  # of the whole clause, which `matches` index
    spellings: Sequence[str]
    matches: Sequence[NameMatch]
    is_main: bool  # it names the ingredient, and is no aside after a comma, bracket or preposition
    has_plant_option: bool  # its clause offers a choice, and one option is no animal

    def text(self, matches: Sequence[NameMatch]) -> str:
        """Return the stems of these consecutive matches, joined by spaces."""
        return " ".join(self.stems[matches[0].start : matches[-1].end]) if matches else ""


def split_clauses(names: IngredientNames, line: str) -> Iterator[Clause]:
    """Split a line at its punctuation, and match each part's words to names."""
    for clause in _CLAUSE.split(_BRAND.sub("vegan", _NEGATED_MARK.sub(" ", line))):
        if pairs := name_words(clause):
            stems, spellings = zip(*pairs, strict=True)
            matches = [x if x.origin else _as_typo(names, stems, x) for x in names.match(stems)]
            yield Clause(stems, spellings, matches, clause.lstrip()[0].isnumeric())


def split_phrases(clauses: Sequence[Clause]) -> Iterator[Phrase]:
    """Split a line's clauses at their conjunctions and prepositions."""
    is_main, has_animal = True, False
    for stems, spellings, matches, has_quantity in clauses:
        is_main |= has_quantity
        groups: list[tuple[list[NameMatch], bool]] = [([], is_main)]
        for each in matches:
            word = stems[each.start] if each.end == each.start + 1 else ""
            if word in _CONJUNCTIONS or word in _PREPOSITIONS:
                is_main &= word in _CONJUNCTIONS or not any(map(is_food, groups[-1][0]))
                groups.append(([], is_main))
            else:
                groups[-1][0].append(each)
        has_option = "or" in stems and (
            (stems[0] == "or" and not is_main and not has_animal)
            or any(_is_meatless(stems, group) for group, _ in groups)
        )
        has_animal |= any(each.kind in NOT_ALWAYS_VEGETARIAN for each in matches)
        yield from (Phrase(stems, spellings, *group, has_option) for group in groups if group[0])
        is_main &= not any(map(is_food, matches))


def is_food(match: NameMatch) -> bool:
    """Return whether the match is a known name of a food."""
    return match.kind not in (None, "word")


def _is_meatless(stems: Sequence[str], group: Sequence[NameMatch]) -> bool:
    text = " ".join(stems[each.start] for each in group)
    kinds = {each.kind for each in group}
    if MARKS["meat"].search(text) or any(stems[each.start] in PLANT_WORDS for each in group):
        return True
    is_known = kinds.isdisjoint((None, *NOT_ALWAYS_VEGETARIAN))
    return is_known and not kinds.isdisjoint((*PLANTS, "dairy"))


def _as_typo(names: IngredientNames, stems: Sequence[str], match: NameMatch) -> NameMatch:
    """Take an unknown word that is one letter from an animal's name for that animal, perhaps."""
    if len(word := stems[match.start]) < _MIN_TYPO_LENGTH:
        return match
    near = process.extractOne(word, names.animal_words, scorer=OSA.distance, score_cutoff=1)
    return match._replace(origin=NameOrigin("often"), kind="often") if near else match
