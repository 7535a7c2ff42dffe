"""Compile `FoodPhrases` from the food reader's lexicon, its catalogue and WordNet's classes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.lexicon import LexiconEntry, NameSource, WordCounts
from core.models.food_reader.model import FoodReader
from core.models.food_reader.tokens import key_words
from core.models.text_foods.food_phrases import FoodPhrases
from core.models.text_foods.mentions import LONGEST_PHRASE, PLAIN_SENSE
from core.sources.knowledge import Knowledge
from core.vocabulary.foods import FOOD_BY_ID, FOODS, is_specific

GROUP_SIZES = range(6, 60)  # foods in a WordNet class; a larger one, such as produce, says little
_COMMON_IN_FOODS = 300  # uses of a word such as "fish", which names a whole category
_CHEMISTS_WORD = 400  # uses in prose, as "salt" and "sugar" have
_SEEN_IN_PROSE = 15  # uses
_COMMON_IN_PROSE = 60  # uses
# A word this common before "milk" or "eggs", such as "whole" or "human", names no food animal.
_MODIFIER = WordCounts(in_foods=2000, in_prose=200)
_GROUP_CATEGORIES = 5  # RASFF categories that one group may span
_ENGLISH = 1  # the first bit of `LexiconEntry.languages`
_ANIMAL_PRODUCT = re.compile(r"(\w+) (?:fresh meat|milk|eggs)")


def compile_phrases(reader: FoodReader, knowledge: Knowledge) -> FoodPhrases:
    """Map each English name in the reader's lexicon to its foods, and add groups and animals."""
    lexicon = reader.lexicon
    foods: dict[str, set[str]] = defaultdict(set)
    for entry in lexicon.entries:
        if _suits_prose(entry, lexicon.count(entry.key)):
            foods[entry.key] |= _foods_of(entry, reader)
    own_names = {entry.key for entry in lexicon.entries if entry.sources & NameSource.OWN_NAME}
    senses = {key: _food_sense(lexicon.count(key)) for key in foods if " " not in key}
    for key in own_names & senses.keys():  # US labels seldom say "maize", but it means nothing else
        if lexicon.count(key).in_prose < _COMMON_IN_PROSE:
            senses[key] = max(senses[key], PLAIN_SENSE)
    senses |= {key: 1.0 for key in senses if lexicon.count(key).in_prose >= _CHEMISTS_WORD}

    # A new group's name must often end the names that hold it: "shellfish" does, "green" does not.
    anywhere = Counter(word for key in foods for word in key.split())
    at_end = Counter(key.rpartition(" ")[2] for key in foods)
    for key, members in _groups(knowledge, foods).items():
        is_food = foods[key] if key in foods else 3 * at_end[key] >= anywhere[key]
        if key not in own_names and is_food:
            is_vague = len(foods[key]) > GROUP_SIZES.stop  # "citrus" as all fruit and vegetables
            foods[key] = members if is_vague else foods[key] | members
    for key, members in _animals(reader.catalogue).items():
        counts = lexicon.count(key)
        is_animal = counts.in_foods < _MODIFIER.in_foods and counts.in_prose < _MODIFIER.in_prose
        if key not in own_names and is_animal:
            foods[key] |= members
            senses[key] = PLAIN_SENSE

    first_words = {key.partition(" ")[0] for key, ids in foods.items() if ids}
    return FoodPhrases(
        {
            key: "|".join(sorted(ids))
            for key, ids in foods.items()
            if ids or not first_words.isdisjoint(key.split())
        },
        senses,
    )


def _suits_prose(entry: LexiconEntry, counts: WordCounts) -> bool:
    """Return whether a name is English, and means in prose what it means on a label.

    The model-written names are in six languages and include hints such as "free" and "dressing",
    so one that is common in prose needs a second source.
    """
    if len(entry.key) < 3 or len(entry.key.split()) > LONGEST_PHRASE:
        return False
    if entry.sources & NameSource.OWN_NAME:
        return True
    if counts.in_prose >= _SEEN_IN_PROSE:
        return bool(entry.languages & _ENGLISH) and _food_sense(counts) > 0
    return bool(entry.languages & _ENGLISH or entry.sources & NameSource.MODEL_WRITTEN)


def _food_sense(counts: WordCounts) -> float:
    # The smoothing makes a word that is rare in both, such as "ackee", count as a plain name.
    return round(math.log((counts.in_foods + 30) / (counts.in_prose + 1)), 1)


def _foods_of(entry: LexiconEntry, reader: FoodReader) -> set[str]:
    """Return an entry's food, or all the foods of the group that it names.

    Additives are left out: in a description, "acid" and "preservative" say what the substance is.
    """
    food, catalogue = FOOD_BY_ID.get(entry.label), reader.catalogue
    if not food or food.kind in ("additive", "flavouring"):
        return set()
    if is_specific(food):
        return {food.id}
    if not entry.term and reader.lexicon.count(entry.key).in_foods >= _COMMON_IN_FOODS:
        return {each.id for each in FOODS if each.category == food.category}
    under = {
        each.id
        for each in FOODS
        if is_specific(each)
        and each.term in catalogue.terms
        and entry.term in catalogue.ancestors(each.term)
    }
    return under or {food.id}


def _groups(knowledge: Knowledge, foods: Mapping[str, set[str]]) -> dict[str, set[str]]:
    """Find WordNet's classes of foods, such as shellfish and citrus."""
    members: dict[str, set[str]] = defaultdict(set)
    for term in knowledge.terms.values():
        if term.source == "wordnet":
            own = foods.get(" ".join(key_words(term.name)), set())
            for above in knowledge.above([term]) - {term.id}:
                if len(own) == 1:
                    members[above] |= {each for each in own if is_specific(FOOD_BY_ID[each])}
    groups: dict[str, set[str]] = defaultdict(set)
    for above, ids in members.items():
        term, categories = knowledge.terms[above], {FOOD_BY_ID[each].category for each in ids}
        edible = any(knowledge.terms[each].name == "food" for each in knowledge.above([term]))
        if edible and len(ids) in GROUP_SIZES and len(categories) <= _GROUP_CATEGORIES:
            groups[" ".join(key_words(term.name))] |= ids
    return groups


def _animals(catalogue: FoodCatalogue) -> dict[str, set[str]]:
    """Map each animal to its meat, milk and eggs, from terms such as "Sheep fresh meat"."""
    animals: dict[str, set[str]] = defaultdict(set)
    for term in catalogue.terms.values():
        if (match := _ANIMAL_PRODUCT.fullmatch(term.name)) and term.code in term.raw:
            animals[" ".join(key_words(match[1]))].add(catalogue.food(term.code).id)
    return animals
