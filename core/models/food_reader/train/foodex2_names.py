"""The lexicon's entries from FoodEx2: its food terms, and the species that they come from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from core.models.food_catalogue.model import FoodCatalogue, FoodTerm
from core.models.food_reader.lexicon import LexiconEntry, NameSource
from core.models.food_reader.mentions import made_from
from core.models.food_reader.tokens import key_words
from core.sources.foodex2 import FoodEx2Row
from core.vocabulary.foods import FOOD_BY_ID, Food, is_specific

# Foods that only say what was done. "Dried mangoes" is better read as mango, dried.
_PROCESSES = ("vegetable-oil", "dried-fruit", "nut-butter", "starch", "smoked-fish", "dried-fish")
_QUALIFIERS = re.compile(
    r"\(.*?\)|,? and similar.*|, edible|\b(?:fresh(?= meat)|generic|type)\b", re.IGNORECASE
)
_PLANT_PARTS = re.compile(
    r"^cheese, | (?:infusion )?(?:fruit|seed|root|bark|leave|grain|bud|aril|flower|meat)s?$",
    re.IGNORECASE,
)
_BINOMIAL = re.compile(r"([A-Z][a-z]{3,})(?: (?!spp?\b)([a-z]{3,}))?")
_FISH_OFFAL, _FLAVOURINGS = "A02EH", "A047B"
_GROUP_OF_SPECIES = re.compile(r"\bnei\b")  # "not elsewhere included"
_VAGUE = re.compile(r"\b(?:other|miscellaneous|not|similar|related)\b|/", re.IGNORECASE)


def food_term_names(
    rows: Mapping[str, FoodEx2Row], catalogue: FoodCatalogue
) -> tuple[list[LexiconEntry], list[LexiconEntry]]:
    """The terms' own names, and their common, Latin and shortened names.

    Of terms with one name and food, the food's own comes first, and then the broadest.
    """
    own, others = [], []
    for term in sorted(catalogue.terms.values(), key=lambda term: _rank(term, catalogue)):
        row, food = rows[term.code], _food_of(term, catalogue)
        meaning = LexiconEntry("", food.id, term.code, "|".join(term.forms), languages=1)
        name = _QUALIFIERS.sub("", term.name).strip()
        if _VAGUE.search(name) or not term.parent:
            continue
        if _FLAVOURINGS in catalogue.ancestors(term.code) and "flavour" not in name.lower():
            name += " flavour"
        own.append(_named(name, meaning, NameSource.FOODEX2))
        others += [_named(each, meaning, NameSource.FOODEX2) for each in row.common_names]
        others.append(_named(_PLANT_PARTS.sub("", name), meaning, NameSource.SHORTENED))
        if term.code in term.raw and _FISH_OFFAL not in catalogue.ancestors(term.code):
            latin = meaning._replace(languages=0)
            others += [_named(each, latin, NameSource.SPECIES) for each in _latin(row)]
    return own, _fewest_meanings(others)


def species_names(rows: Mapping[str, FoodEx2Row], catalogue: FoodCatalogue) -> list[LexiconEntry]:
    """Edible animals by species and genus, and the Latin names of other plants, as botanicals."""
    eaten: dict[str, FoodTerm] = {}
    for term in sorted(catalogue.terms.values(), key=lambda term: _rank(term, catalogue)):
        if term.code in term.raw and _FISH_OFFAL not in catalogue.ancestors(term.code):
            for code in rows[term.code].facet("F01"):
                eaten.setdefault(code, term)
    found = []
    genera: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows.values():
        source = next((code for code in _source_line(row, rows) if code in eaten), None)
        if row.name.endswith("(as plant)") and row.code not in eaten:
            botanical = LexiconEntry("", "herbal-remedy")
            found += [_named(each, botanical, NameSource.BOTANICAL) for each in _latin(row)]
        elif row.name.endswith("(as animal)") and source:
            food = catalogue.food(eaten[source].code)
            if "meat" in food.category or food.category.startswith(("milk", "egg", "other")):
                continue
            meaning = LexiconEntry("", food.id, eaten[source].code)
            spoken = [_QUALIFIERS.sub("", row.name), *row.common_names]
            traded = row.common_names and not _GROUP_OF_SPECIES.search(row.name)
            for name in [*_latin(row), *spoken] if traded else ():
                found.append(_named(name, meaning, NameSource.SPECIES))
            for name in _latin(row):
                genera[name.split()[0]][food.id] += 5 if is_specific(food) else 1
    for genus, foods in genera.items():
        found.append(
            _named(genus, LexiconEntry("", foods.most_common(1)[0][0]), NameSource.SPECIES)
        )
    return _fewest_meanings(found)


def _rank(term: FoodTerm, catalogue: FoodCatalogue) -> tuple[bool, bool, int]:
    is_own = catalogue.food(term.code).term == term.code
    return not is_own, "similar" in term.name, len(catalogue.ancestors(term.code))


def _food_of(term: FoodTerm, catalogue: FoodCatalogue) -> Food:
    food = catalogue.food(term.code)
    if term.forms and len(term.raw) == 1 and (food.id in _PROCESSES or not is_specific(food)):
        raw = catalogue.food(term.raw[0])
        if is_specific(raw):
            return made_from(raw, set(term.forms)) or raw
    return food


def _named(name: str, meaning: LexiconEntry, source: NameSource) -> LexiconEntry:
    key = " ".join(key_words(_QUALIFIERS.sub("", name)))
    return meaning._replace(key=key, sources=int(source))


def _latin(row: FoodEx2Row) -> list[str]:
    """Genus and species, without authors."""
    return [match[0] for name in row.scientific_names if (match := _BINOMIAL.match(name))]


def _source_line(row: FoodEx2Row, rows: Mapping[str, FoodEx2Row]) -> Iterator[str]:
    yield row.code
    if row.source_parent and row.source_parent in rows:
        yield from _source_line(rows[row.source_parent], rows)


def _fewest_meanings(found: list[LexiconEntry]) -> list[LexiconEntry]:
    """Where a name fits a listed food, drop its readings as a category's remainder."""
    specific = {each.key for each in found if is_specific(FOOD_BY_ID[each.label])}
    return [e for e in found if e.key not in specific or is_specific(FOOD_BY_ID[e.label])]
