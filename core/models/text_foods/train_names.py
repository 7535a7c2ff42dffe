"""Profiles for the hazards that EFSA lists and the vocabulary lacks, such as amygdalin."""

import re
from collections.abc import Sequence

from core.arrays import Floats, Ints, unit
from core.models.text_foods.food_phrases import FoodPhrases
from core.models.text_foods.mentions import find_mentions
from core.models.text_foods.train_classes import ClassFeatures, predict_from_classes
from core.models.text_foods.trust import MentionTrust
from core.models.training_context import TrainingContext
from core.sources.knowledge import Knowledge
from core.vocabulary.names import name_key
from core.vocabulary.query import opening

# The top classes of EFSA's PARAM catalogue whose members are chemical hazards.
_HAZARD_CLASSES = (
    "Botanicals",
    "Persistent organic pollutants (POPs) and other organic contaminants",
    "Pesticides",
    "Pharmacologically active substances",
    "Process Contaminants",
    "Toxins",
)
_COMMON_NAME = re.compile(r"[A-Za-z][A-Za-z-]+(?: [A-Za-z\d-]+)?")  # no sum or systematic name


def catalogued_hazards(knowledge: Knowledge) -> list[str]:
    """List the common names of the chemical hazards in EFSA's catalogue."""
    terms = [term for term in knowledge.terms.values() if term.source == "efsa_param"]
    tops = {term.id for term in terms if term.name in _HAZARD_CLASSES}
    names = {
        name_key(term.name): term.name
        for term in terms
        if _COMMON_NAME.fullmatch(term.name) and not tops.isdisjoint(knowledge.above([term]))
    }
    return sorted(names.values())


def predict_names(
    context: TrainingContext,
    train: Ints,
    names: Sequence[str],
    phrases: FoodPhrases,
    trust: MentionTrust,
) -> Floats:
    """Predict shares (names, foods) from each name's classes and best public description.

    The regression learns from the substances at the positions `train`.
    """
    found = {name: context.knowledge.descriptions([name]) for name in names}
    texts = {name: opening(each[0].text) for name, each in found.items() if each}
    vectors = context.encoder.encode(names)
    vectors[[name in texts for name in names]] += context.encoder.encode(list(texts.values()))
    ancestors = [sorted(context.knowledge.ancestors([name])) for name in names]
    features = ClassFeatures(unit(vectors), ancestors, [[] for _ in names])
    predictions = predict_from_classes(context, train, features)
    for row, name in enumerate(names):
        if name in texts and (mentions := find_mentions(texts[name], phrases)):
            predictions[row] = trust.predict(predictions[row], mentions)
    return predictions
