"""Train what refines a substance's foods: the phrases, the trust in them and the class profiles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from core.arrays import Bools, Floats, Ints, shares, softmax
from core.models.common.splits import bucket
from core.models.places.examples import FLATTENING
from core.models.places.train import place_examples
from core.models.records.incident_foods import trained_reader
from core.models.text_foods.adulterant_classifier import AdulterantClassifier
from core.models.text_foods.class_profiles import ClassProfiles, key_of_name
from core.models.text_foods.food_phrases import FoodPhrases
from core.models.text_foods.limited_foods import LimitedFoods
from core.models.text_foods.mentions import FoodMention, find_mentions
from core.models.text_foods.train_classes import (
    ClassFeatures,
    predict_from_classes,
    ridge_predictions,
    text_kernel,
)
from core.models.text_foods.train_names import catalogued_hazards, predict_names
from core.models.text_foods.train_phrases import compile_phrases
from core.models.text_foods.trust import FEATURES, REACHES, MentionTrust, experts_of
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.query import opening

FOLDS = 4
# The Gaussian prior of the weights: each expert starts with a twentieth of the prediction's weight.
PRIOR_MEAN = np.r_[np.full(REACHES, -3.0), np.zeros(FEATURES - REACHES)]
PRIOR_PRECISION = 0.3
_SENTENCE_END = re.compile(r"(?<=\.)\s+(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class MentionExample:
    """A real text about a hazard, with a prediction that was made without the hazard's family."""

    mentions: list[FoodMention]
    prior: Floats  # (foods,)
    counts: Ints  # (foods,): the hazard's incidents
    weight: float


def train_text_foods(context: TrainingContext, out: Path) -> Metrics:
    """Write `FoodPhrases`, `MentionTrust`, `ClassProfiles` and `AdulterantClassifier`."""
    records = context.records
    reported = records.incidents > 0
    phrases = compile_phrases(trained_reader(context), context.knowledge)
    examples = list(mention_examples(context, phrases, reported))
    law = LimitedFoods.load(context.folder).entries
    listed = np.array([each.id in law for each in context.substances])
    unrecorded = np.flatnonzero(~reported & (listed | (records.products == 0)))
    train, trust = np.flatnonzero(reported), fit_trust(examples)
    names = [x for x in catalogued_hazards(context.knowledge) if not context.substances.resolve(x)]
    keys = (*(context.substances[at].id for at in unrecorded.tolist()), *map(key_of_name, names))
    predictions = [predict_from_classes(context, train, ClassFeatures.of(context, unrecorded))]
    if names:
        predictions.append(predict_names(context, train, names, phrases, trust))
    profiles = ClassProfiles.of(keys, np.vstack(predictions))
    for model in (phrases, trust, profiles, fit_adulterant_classifier(context)):
        model.save(out)
    return {"texts that name a food": len(examples), "profiles": len(keys)}


def fit_adulterant_classifier(context: TrainingContext) -> AdulterantClassifier:
    """Learn from the name and each description of every substance that has a record."""
    records = context.records
    owner = np.r_[np.arange(len(context.substances)), context.descriptions["substance"]]
    vectors = np.vstack([context.texts["names"], context.texts["descriptions"]])
    kept = (records.products + records.incidents > 0)[owner]
    fitted = LogisticRegression(max_iter=500).fit(vectors[kept], records.is_adulterant[owner][kept])
    return AdulterantClassifier(fitted.coef_[0], fitted.intercept_)


def real_descriptions(context: TrainingContext, position: int) -> list[str]:
    """Return a substance's descriptions in the public sources, best first."""
    substance = context.substances[position]
    found = context.knowledge.descriptions([substance.name, *substance.synonyms])
    return [each.text for each in found if each.source != "chebi_roles"]  # which is not prose


def mention_examples(
    context: TrainingContext, phrases: FoodPhrases, in_training: Bools
) -> Iterator[MentionExample]:
    """Make an example of each real description of a hazard, and each sentence, that names a food.

    `in_training` (substances,) selects the hazards. The priors come from kernel ridge regressions,
    which are close to the food model's and much quicker to cross-validate.
    """
    reported = context.records.reported
    hazards = in_training & reported.any(axis=1)
    folds = bucket((each.family for each in context.substances), "trust", FOLDS)
    for fold in range(FOLDS):
        held_out, others = np.flatnonzero(hazards & (folds == fold)), hazards & (folds != fold)
        if not others.any():
            continue
        train = place_examples(context, "food", others, np.zeros(0, dtype=bool))
        priors = ridge_predictions(
            train,
            text_kernel(train.vectors, train.vectors),
            text_kernel(context.text_embeddings[held_out], train.vectors),
        )
        for at, prior in zip(held_out.tolist(), priors, strict=True):
            texts = dict.fromkeys(
                opening(part)
                for text in real_descriptions(context, at)
                for part in (text, *_SENTENCE_END.split(text))
            )
            named = [[m for m in find_mentions(text, phrases) if not m.denied] for text in texts]
            named = [mentions for mentions in named if mentions]
            weight = np.log1p(reported[at].sum()) / max(len(named), 1)
            yield from (MentionExample(each, prior, reported[at], weight) for each in named)


def fit_trust(examples: list[MentionExample]) -> MentionTrust:
    """Find the weights under which the hazards' incidents are likeliest, given a Gaussian prior."""
    rows = []
    for each in examples:
        experts, seen = experts_of(each.prior, each.mentions), each.counts > 0
        target = each.weight * shares(each.counts[seen] ** FLATTENING)
        rows.append((experts.features, np.vstack([each.prior, experts.shares])[:, seen], target))

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        gradient = PRIOR_PRECISION * (weights - PRIOR_MEAN)
        loss = gradient @ (weights - PRIOR_MEAN) / 2
        for features, predictions, target in rows:
            gates = softmax(np.concatenate([[0], features @ weights]))
            mixed = gates @ predictions
            loss -= target @ np.log(mixed)
            gradient -= (gates * (predictions @ (target / mixed) - target.sum()))[1:] @ features
        return float(loss), gradient

    return MentionTrust(minimize(loss_and_gradient, PRIOR_MEAN, jac=True, method="L-BFGS-B").x)
