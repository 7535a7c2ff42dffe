"""Train the topic gate."""

import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from random import Random

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier

from core.arrays import Floats, Ints
from core.models.common.encoder import SentenceEncoder
from core.models.common.network import Layer, Network
from core.models.gate.examples import GateTexts, english_words, read_gate_texts, training_examples
from core.models.gate.lexicon import GateLexicon
from core.models.gate.model import TextKind, TopicGate, is_passage
from core.models.training_context import Metrics, TrainingContext

FOLDS = 5
FALSE_REFUSALS = 0.02  # of on-topic validation texts, misspelt names among them
VECTOR_SCALE = 4.0  # the unit vector's weight against features of unit variance


def train_gate(data: Path, encoder: SentenceEncoder, seed: int) -> TopicGate:
    """Train the gate on the taxonomies in `data` and on generated texts, and set its thresholds."""
    english = english_words(encoder)
    source = read_gate_texts(data, english, held_out=False)
    examples = training_examples(Random(seed), source, english)
    texts = [example.text for example in examples]

    # The gate is asked about new names, so it must not learn that every good name is listed.
    lexicon = count_lexicon(source, english, without={text.lower() for text in texts[::2]})
    features = np.array([lexicon.features(text) for text in texts])
    kinds = np.array([example.kind for example in examples])
    network, validation = fit_network(encoder.encode(texts), features, kinds, seed)
    passage = np.array([is_passage(text) for text in texts])
    thresholds = [
        np.quantile(validation[(kinds == TextKind.ON_TOPIC) & group], FALSE_REFUSALS)
        for group in (~passage, passage)
    ]
    # A text that is more likely on topic than not is always answered.
    return TopicGate(count_lexicon(source, english), network, np.minimum(thresholds, 0.5))


def count_lexicon(
    source: GateTexts, english: Sequence[str], without: Collection[str] = ()
) -> GateLexicon:
    """Count the words of `source`, leaving out the terms whose lower-case name is in `without`."""
    names = source.names[~source.names["name"].str.lower().isin(without)]
    described = source.descriptions[~source.descriptions["name"].str.lower().isin(without)]
    every_name = {*names["name"], *names["synonyms"].explode().dropna()}
    return GateLexicon.count(every_name, described["text"], english)


def fit_network(
    vectors: Floats, features: Floats, kinds: Ints, seed: int
) -> tuple[Network, Floats]:
    """Train one network for each fold, and merge them into one that averages their logits.

    `vectors` is (texts, 384), `features` is (texts, n), and `kinds` holds each text's `TextKind`.
    Also returns each text's out-of-fold probability of being on topic.
    """
    inputs = np.hstack([vectors, features]).astype(np.float32)
    centre = inputs.mean(axis=0)
    scale = np.r_[np.full(vectors.shape[1], VECTOR_SCALE), 1 / (features.std(axis=0) + 1e-3)]
    scaled = ((inputs - centre) * scale).astype(np.float32)

    members: list[MLPClassifier] = []
    validation = np.zeros(len(kinds))
    for fit, check in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(inputs, kinds):
        member = MLPClassifier(
            (48,),
            alpha=0.3,
            learning_rate_init=0.003,
            max_iter=20,
            random_state=seed + len(members),
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            member.fit(scaled[fit], kinds[fit])  # stopping early is meant
        validation[check] = member.predict_proba(scaled[check])[:, TextKind.ON_TOPIC]
        members.append(member)

    # Hidden layers side by side average the members' logits; the scaling folds into the weights.
    hidden = np.hstack([member.coefs_[0] for member in members]) * scale[:, None]
    weights = [
        hidden,
        np.hstack([member.intercepts_[0] for member in members]) - centre @ hidden,
        np.vstack([member.coefs_[1] for member in members]) / FOLDS,
        np.mean([member.intercepts_[1] for member in members], axis=0),
    ]
    first, first_bias, second, second_bias = (array.astype(np.float32) for array in weights)
    return Network((Layer(first, first_bias), Layer(second, second_bias))), validation


def write_gate(context: TrainingContext, out: Path) -> Metrics:
    """Train the topic gate and write it to `out`."""
    train_gate(context.data, context.encoder, context.options.seed).save(out)
    return {}
