"""Collect each short name's classes from the taxonomies."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from core.models.glossary.model import SHORTEST_NAME, Glossary
from core.models.training_context import Metrics, TrainingContext
from core.sources.knowledge import Knowledge
from core.vocabulary.foods import Food, food_of_product, resolve_food
from core.vocabulary.names import name_key, read_rows
from core.vocabulary.tables import singular

# The plainest classes come first, since only a few are kept.
SOURCES = (
    "efsa_param",
    "wordnet",
    "chebi",
    "mesh",
    "off_ingredients",
    "off_additives",
    "off_categories",
    "efsa_foodex2",
    "foodon",
)
MAX_CLASSES = 6
MIN_FOODS_OF_FORM = 3
NAME_LENGTHS = range(SHORTEST_NAME, 41)  # nobody types a longer one


def build_glossary(knowledge: Knowledge) -> Glossary:
    """Index the taxonomies by each term's own name. Their synonyms are too loose to use."""
    terms = [term for term in knowledge.terms.values() if term.source in SOURCES]
    classes: dict[str, dict[str, None]] = defaultdict(dict)
    for term in sorted(terms, key=lambda term: SOURCES.index(term.source)):
        if len(key := name_key(term.name)) in NAME_LENGTHS:
            parents = (knowledge.terms[parent].name for parent in term.parent_ids)
            classes[key] |= dict.fromkeys(name.lower().replace(";", ",") for name in parents)
    for name, *written in read_rows(Path(__file__).with_name("abbreviations.txt")):
        classes[name_key(name)] = dict.fromkeys(written) | classes[name_key(name)]
    kept = {key: list(names)[:MAX_CLASSES] for key, names in classes.items() if names}
    return Glossary(
        {key: "; ".join(names) for key, names in kept.items()},
        _namesakes({term.name.lower() for term in terms if term.source != "chebi"}, kept),
    )


def _namesakes(names: Iterable[str], classes: Mapping[str, list[str]]) -> frozenset[str]:
    """Find the keys of names like lemon balm: a food, then a noun that is not a form of it.

    The noun is a form, such as powder, if it follows many foods or if a taxonomy puts the name in
    the food's class.
    """
    after: dict[str, dict[str, Food]] = defaultdict(dict)
    for name in names:
        first, _, last = name.rpartition(" ")
        food = resolve_food(first)
        if food and last.isalpha() and not _food(last) and not resolve_food(name):
            after[singular(last)][name] = food

    def filed_with(food: Food, name: str) -> bool:
        above = classes.get(name_key(name), [])
        kinds = {other.category for other in map(_food, above) if other}
        word = singular(name.partition(" ")[0])
        return not above or food.category in kinds or any(word in each for each in above)

    return frozenset(
        name_key(name)
        for foods in after.values()
        if len(set(foods.values())) < MIN_FOODS_OF_FORM
        for name, food in foods.items()
        if not filed_with(food, name)
    )


def _food(name: str) -> Food | None:
    return resolve_food(name) or food_of_product(name, None)


def write_glossary(context: TrainingContext, out: Path) -> Metrics:
    """Build the glossary and write it to `out`."""
    glossary = build_glossary(context.knowledge)
    glossary.save(out)
    return {"names": len(glossary.entries)}
