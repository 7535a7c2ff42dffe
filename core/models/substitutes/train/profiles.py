"""Work out each substance's functions, origin and identity from its name and the taxonomies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from core.arrays import Ints
from core.models.substitutes.model import IngredientProfile
from core.models.substitutes.origins import read_origin
from core.models.substitutes.train.identities import Identities
from core.models.substitutes.word_tables import ENumber, Words, tag_table
from core.sources.knowledge import Knowledge, Term
from core.vocabulary.names import name_words
from core.vocabulary.substances import Substance, Substances

# Nearly every listed substance has one of these effects, so they say nothing of its job.
# That it is a colour says nothing either, without the hue.
_GENERAL_EFFECTS = re.compile(r"flavoring agent|processing|formulation|direct contact|carrier|colo")
# Open Food Facts' groups can add an allergen or an animal origin to a name, and never clear one.
_GROUPS = {
    "dairy": "milk",
    "egg": "egg",
    "fish": "fish",
    "crustacean": "crustaceans",
    "mollusc": "molluscs",
    "meat": "unnamed animal",
    "poultry": "unnamed animal",
    "wheat": "gluten",
    "soya": "soy",
}


def read_effects(data: Path) -> dict[str, list[str]]:
    """Return the FDA's technical effects, in lower case, by the id that `Knowledge` gives a row."""
    path = data / "knowledge" / "fda_substances_added_to_food.csv"
    table = pd.read_csv(path, encoding="latin-1", skiprows=4, dtype=str, index_col=False)
    cells = table["Used for (Technical Effect)"].fillna("").str.lower()
    return {
        f"fda:{row}": [name for part in cell.split("<br />") if (name := part.strip(" ,"))]
        for row, cell in enumerate(cells)
    }


def build_profiles(
    substances: Substances, products: Ints, knowledge: Knowledge, effects: dict[str, list[str]]
) -> list[IngredientProfile]:
    """Return one profile for each substance. `products` (substances,) counts its labels."""
    by_code: dict[str, list[Term]] = defaultdict(list)
    for term in knowledge.terms.values():
        if code := {"fda": term.cas, "off_additives": term.e_number}.get(term.source):
            by_code[code].append(term)

    additives = [_additive(each, substances) for each in substances]
    functions = [_functions(*pair) for pair in zip(substances, additives, strict=True)]
    identities = Identities(substances, products, knowledge, additives, functions)
    profiles = []
    for at, (substance, additive) in enumerate(zip(substances, additives, strict=True)):
        terms = [
            term
            for each in dict.fromkeys([substance, additive or substance])
            for term in (
                *knowledge.headed(each.name),
                *(term for term in knowledge.listing(each.name) if term.source == "fda"),
                *by_code.get(each.cas or "", ()),
                *by_code.get(each.e_number or "", ()),
            )
        ]
        above = knowledge.above(knowledge.headed(substance.name))
        groups = [tag for name, tag in _GROUPS.items() if f"off_ingredients:en:{name}" in above]
        words = tuple(name_words(substance.name))
        origin = read_origin(words, ENumber.parse(substance.e_number), groups)
        profiles.append(
            IngredientProfile(
                functions[at],
                sorted(set(_effects(terms, knowledge, effects))),
                additive.e_number if additive else None,
                *identities.of(at),
                identities.is_scrap(at),
                list(origin.allergens),
                origin.allergens_known,
                origin.animal,
            )
        )
    return profiles


def _additive(substance: Substance, substances: Substances) -> Substance | None:
    """Return the numbered additive that it is, or is a form of, as soy lecithin is of lecithin."""
    if substance.e_number:
        return substance
    words = name_words(substance.name)
    origins = tag_table("origins")
    sources = origins.words(*origins.tags) - origins.words("material")
    for start in range(1, len(words)):
        if words[start - 1] not in sources | {"kosher", "organic", "pure", "natural"}:
            break
        if (found := substances.named(" ".join(words[start:]))) and found.e_number:
            return found
    return None


def _functions(substance: Substance, additive: Substance | None) -> list[str]:
    table = tag_table("functions")
    found = table.of_number(ENumber.parse(additive.e_number if additive else None))
    if not found:
        for words in _without_forms(tuple(name_words(substance.name))):
            found |= table.of_ending(words)[0]
            if words[-2:] == ("yeast", "extract"):  # which is no form of baker's yeast
                break
    return [tag for tag in table.tags if tag in found]


def _without_forms(words: Words) -> Iterator[Words]:
    """Yield "beet juice concentrate", then "beet juice", then "beet"."""
    yield words
    while len(words) > 1 and words[-1] in tag_table("name_words").words("form") | {"color"}:
        words = words[:-1]
        yield words


def _effects(
    terms: list[Term], knowledge: Knowledge, effects: dict[str, list[str]]
) -> Iterator[str]:
    for term in terms:
        classes = (each for each in term.parent_ids if each.startswith("off_additives_classes:"))
        names = [*effects.get(term.id, ()), *(knowledge.terms[at].name.lower() for at in classes)]
        yield from (name for name in names if not _GENERAL_EFFECTS.match(name))
