"""Collect each short name's classes from the taxonomies."""

from collections import defaultdict
from pathlib import Path

from core.models.glossary.model import SHORTEST_NAME, Glossary
from core.models.training_context import Metrics, TrainingContext
from core.sources.knowledge import Knowledge
from core.vocabulary.names import name_key, read_rows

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
    return Glossary({key: "; ".join(names) for key, names in kept.items()})


def write_glossary(context: TrainingContext, out: Path) -> Metrics:
    """Build the glossary and write it to `out`."""
    glossary = build_glossary(context.knowledge)
    glossary.save(out)
    return {"names": len(glossary.entries)}
