"""Read the origins of food names from the food reader's lexicon, FoodEx2 and WordNet."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.lexicon import Lexicon, LexiconEntry, NameSource
from core.models.recipe_classes.ingredient_names import (
    MAX_NAME_WORDS,
    NEVER_VEGETARIAN,
    NOT_ALWAYS_VEGETARIAN,
    USUALLY_DAIRY,
    IngredientNames,
    NameOrigin,
    Origins,
    name_stems,
)
from core.sources.foodex2 import FoodEx2Row
from core.sources.knowledge import Knowledge
from core.vocabulary.foods import FOOD_BY_ID

_SHAPE, _PRODUCT = NameOrigin("meat", "shape"), NameOrigin("meat", "product")
_FISH, _MEAT, _DAIRY = NameOrigin("fish"), NameOrigin("meat"), NameOrigin("dairy")
_ANALOGUE = NameOrigin("protein", "product")
# A food of foods.csv takes the origin of its nearest FoodEx2 group here.
_OF_GROUP = {
    "A0EZS": _MEAT,  # mammals and birds
    "A0EZT": _MEAT,  # other land animals
    "A0BXT": _PRODUCT,  # processed or preserved meat
    "A0EZR": _FISH,
    "A0EZQ": _FISH,  # seafood
    "A037T": NameOrigin("extract", "product"),  # animal fats
    "A0F5E": NameOrigin("extract", "product"),  # gelatine
    "A16EN": NameOrigin("extract", "product"),  # collagen
    "A043F": NameOrigin("often", "shape"),  # stock
    "A0BXZ": _DAIRY,
    "A038R": _DAIRY,  # dairy fats
    "A031E": _DAIRY,  # eggs
    "A03TE": _ANALOGUE,  # meat imitates
    "A03TT": _ANALOGUE,  # tofu
    "A16GN": _ANALOGUE,  # gluten
    "A0EZG": NameOrigin("protein", common_produce=True),  # pulses
    "A0EZN": NameOrigin("plant", common_produce=True),  # fruit
    "A07XJ": NameOrigin("vegetable", common_produce=True),
    "A16RE": NameOrigin("vegetable", common_produce=True),  # starchy roots
    "A0EZH": NameOrigin("vegetable"),  # nuts
}
# Foods whose group does not say it.
_OF_FOOD = {
    **dict.fromkeys(("burger", "meatball", "minced-meat", "kebab"), _SHAPE),
    **dict.fromkeys(("fish-sauce", "oyster-sauce", "fish-finger", "surimi"), _FISH),
    **dict.fromkeys(("worcestershire-sauce", "jelly-sweets"), NameOrigin("often")),
    **dict.fromkeys(("mayonnaise", "ice-cream"), _DAIRY),
    **dict.fromkeys(("soya-bean", "jackfruit"), NameOrigin("protein")),
}
_OF_CATEGORY = {  # for a food in none of those groups
    "milk and milk products": _DAIRY,
    "honey and royal jelly": _DAIRY,
    "poultry meat and poultry meat products": _PRODUCT,
}
_OF_ADDITIVE = dict.fromkeys(("E120", "E542"), NameOrigin("extract"))  # cochineal, bone phosphate
_OF_ADDITIVE |= dict.fromkeys(("E901", "E904"), _DAIRY)  # beeswax, shellac
# In FoodEx2's hierarchy of living things: mammals, birds, insects, fish, molluscs, crustaceans.
_OF_ORGANISM = dict.fromkeys(("A056H", "A057X", "A04TF"), _MEAT)
_OF_ORGANISM |= dict.fromkeys(("A0BXL", "A0BXM", "A0BXN"), _FISH)
_OFFAL = "A04MQ"
_OF_SYNSET = {  # the first that a term falls under counts
    "wordnet:07653394": _SHAPE,  # cut of meat
    "wordnet:07651454": _SHAPE,  # offal
    "wordnet:07649854": _MEAT,
    "wordnet:07776866": _FISH,  # seafood
    "wordnet:07775375": _FISH,
    "wordnet:02512053": _FISH,  # the animal
    "wordnet:00015388": _MEAT,  # any other animal
    "wordnet:07843775": _DAIRY,
}
_FOOD = "wordnet:00021265"
_ANIMAL_CATEGORIES = ("off_categories:en:meats", "off_categories:en:seafood")
_PURPOSE = re.compile(r"\b(?:for|served|used|eaten)\b")
_ASIDE = re.compile(r"\(.*?\)|,.*| nei\b")
_LATIN = NameSource.SPECIES | NameSource.BOTANICAL
_CURATED = NameSource.OWN_NAME | NameSource.MODEL_WRITTEN | NameSource.FOODEX2
COMMON_WORD = 20  # encyclopaedia entries, above which a rare or foreign name has other senses
_ENGLISH = 1  # the bit of `LexiconEntry.languages`


def food_names(lexicon: Lexicon, catalogue: FoodCatalogue) -> dict[str, NameOrigin]:
    """Return the origin of each name of a food that the food reader knows.

    A name of an animal is ambiguous if it is foreign, or also names a food of another origin.
    """
    senses = defaultdict(list)
    for entry in lexicon.entries:
        words = entry.key.split()
        is_latin = not entry.sources & ~_LATIN
        is_plain = all(word.isalpha() and len(word) > 1 for word in words)
        if entry.label in FOOD_BY_ID and len(words) <= MAX_NAME_WORDS and is_plain and not is_latin:
            senses[entry.key].append(entry)
    for name in [name for name in senses if name.endswith(" meat")]:
        if name.replace(" ", "-") in FOOD_BY_ID and name != "other meat":  # as "goat meat"
            senses.setdefault(name.removesuffix(" meat"), senses[name])
    found = {}
    for name, entries in senses.items():
        english = [each for each in entries if each.languages & _ENGLISH or each.sources & _CURATED]
        origins = [_origin(each, catalogue) for each in english or entries]
        animals = [each for each in origins if each.kind in NOT_ALWAYS_VEGETARIAN]
        ambiguous = not english or len(animals) < len(origins)
        found[name] = animals[0]._replace(ambiguous=ambiguous) if animals else origins[0]
        # A foreign name may be a meat dish's, or an English word: "room" is Dutch for cream.
        is_foreign = all(each.languages and not each.languages & _ENGLISH for each in entries)
        is_common = is_foreign and lexicon.count(name).in_prose > COMMON_WORD
        if not animals and (is_common or (not english and origins[0].names == "product")):
            del found[name]
    return {
        name: origin for name, origin in found.items() if not _hides_animal(name, senses, found)
    }


def animal_names(
    foodex2: Mapping[str, FoodEx2Row], catalogue: FoodCatalogue, knowledge: Knowledge
) -> dict[str, NameOrigin]:
    """Return names of animals and their parts. Many have another sense, such as "ray" or "side"."""
    found = dict(_organisms(foodex2))
    for code, term in catalogue.terms.items():
        if _OFFAL in catalogue.ancestors(code) and len(words := _name(term.name).split()) > 1:
            found[words[-1]] = _SHAPE
    for entry in knowledge.terms.values():
        if entry.source == "wordnet" and (synsets := knowledge.above([entry])) & _OF_SYNSET.keys():
            origin = next(each for synset, each in _OF_SYNSET.items() if synset in synsets)
            for name in map(_name, (entry.name, *entry.synonyms)):
                if found.get(name) != _SHAPE:
                    found[name] = origin
    return {name: each for name, each in found.items() if len(name) > 2 and name.count(" ") < 2}


def defined_names(names: IngredientNames, knowledge: Knowledge, used: Collection[str]) -> Origins:
    """Return the prepared foods, such as hollandaise, that are made with an animal product.

    This is by WordNet's definition or Open Food Facts' category. A name in `used` is in vegetarian
    recipes, and so is not taken to hold meat.
    """
    found = {}
    for term in knowledge.terms.values():
        if not (above := knowledge.above([term]) & {_FOOD, *_ANIMAL_CATEGORIES}):
            continue
        texts = [x.text for x in knowledge.descriptions([term.name]) if x.source == "wordnet"]
        parts = (each.origin for each in names.match(name_stems(" ".join(texts[:1]))))
        kinds = {each.kind for each in parts if each and not (each.ambiguous or each.rare)}
        if _PURPOSE.search(" ".join(texts[:1])):  # a sauce "for fish" has none
            kinds = set()
        has_animal = above != {_FOOD} or not kinds.isdisjoint(NEVER_VEGETARIAN)
        for name in map(_name, (term.name, *term.synonyms)):
            origins = {each.origin for each in names.match(name.split())}
            is_prepared = names.origins.get(name) == NameOrigin("plant", "product")
            if not (is_prepared or (origins == {None} and _FOOD in above)):
                continue
            if has_animal and name not in used:
                found[name] = NameOrigin("often", "product", ambiguous_in_method=True)
            elif "dairy" in kinds and is_prepared:
                found[name] = USUALLY_DAIRY
    return found


def _name(text: str) -> str:
    return " ".join(name_stems(_ASIDE.sub("", text)))


def _origin(entry: LexiconEntry, catalogue: FoodCatalogue) -> NameOrigin:
    if entry.additive in _OF_ADDITIVE:
        return _OF_ADDITIVE[entry.additive]
    if entry.label in _OF_FOOD:
        return _OF_FOOD[entry.label]
    groups = catalogue.ancestors(entry.term or FOOD_BY_ID[entry.label].term)
    other = NameOrigin(
        "plant", "species" if FOOD_BY_ID[entry.label].kind != "compound" else "product"
    )
    other = _OF_CATEGORY.get(FOOD_BY_ID[entry.label].category, other)
    return next((_OF_GROUP[code] for code in groups if code in _OF_GROUP), other)


def _hides_animal(
    name: str, senses: Mapping[str, list[LexiconEntry]], origins: Mapping[str, NameOrigin]
) -> bool:
    """Whether this is a dish or stock, such as "chicken soup", that is better read word by word."""
    origin, words = origins[name], name.split()
    if len(words) == 1 or origin.kind not in ("plant", "often"):
        return False
    has_animal = any(word in origins and origins[word].kind in ("meat", "fish") for word in words)
    is_compound = any(FOOD_BY_ID[each.label].kind != "food" for each in senses[name])
    return origin.names == "shape" or (has_animal and is_compound)


def _organisms(foodex2: Mapping[str, FoodEx2Row]) -> Iterator[tuple[str, NameOrigin]]:
    """Yield each last word of animals' English names: "snipe", of the common and the jack snipe."""
    counts: defaultdict[str, Counter[NameOrigin]] = defaultdict(Counter)
    for row in foodex2.values():
        code = row.code
        while code in foodex2 and code not in _OF_ORGANISM:
            code = foodex2[code].source_parent or ""
        if code not in _OF_ORGANISM:
            continue
        latin = set(name_stems(" ".join(row.scientific_names)))
        for words in map(str.split, map(_name, (row.name, *row.common_names))):
            if words and not latin.issuperset(words):
                counts[words[-1]][_OF_ORGANISM[code]] += 1
    return ((word, origins.most_common(1)[0][0]) for word, origins in counts.items())
