"""Train the flag detector on labels that the label model's networks never saw."""

import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from core.arrays import Bools, Floats, Ints
from core.models.common.network import Layer, Network
from core.models.label.flags import FLAGGED_REAL_LABELS, FlagDetector
from core.models.label.lists import with_inserted
from core.models.label.model import LabelModel
from core.models.label.plausibility import MIN_TO_FLAG
from core.models.label.suspects import SuspectFeatures
from core.models.label.train import corpus_lists, distinct_products, set_keys, validation_split
from core.models.records.label_corpus import LabelCorpus
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.shelves import SHELVES

DRAWS = 3  # altered copies of each real label
# An ingredient is drawn by its frequency to this power. At 1, most draws would be salt, sugar and
# water, which belong nearly anywhere.
FREQUENCY_POWER = 0.6
MEMBERS = 4  # of the ensemble; each leaves out one fold of the labels
HIDDEN = (64, 32)
EPOCHS = 20


def train_flags(context: TrainingContext, out: Path) -> Metrics:
    """Write the detector for the label model in `context.folder` to `out`."""
    everything = np.ones(len(context.corpus), dtype=bool)
    detector = fit_flags(context, everything, LabelModel.load(context.folder))
    detector.save(out)
    return {"threshold": detector.threshold.item()}


def fit_flags(context: TrainingContext, in_training: Bools, model: LabelModel) -> FlagDetector:
    """Learn to find an ingredient added at random to the validation labels of `model`.

    `in_training` is the mask of products on which `model` was trained and calibrated. What is added
    does not depend on the label's shelf, and the counts by shelf leave the validation labels out.
    """
    corpus, seed, listed = context.corpus, context.options.seed, model.fit.listed
    random, lists = np.random.default_rng(seed), corpus_lists(corpus)
    training, validation = validation_split(corpus, in_training)
    counts = shelf_counts(corpus, training, len(listed))
    describe = SuspectFeatures(model, counts, context.text_embeddings)
    rows, _ = distinct_products(corpus, validation & (lists.lengths >= MIN_TO_FLAG))
    copies, weights = lists.take(np.tile(rows, DRAWS)), listed[None] ** FREQUENCY_POWER
    altered, added = with_inserted(copies, np.zeros(len(copies), int), weights, random)

    _, of_real = describe(lists.take(rows))
    suspects, of_altered = describe(altered)
    features = np.concatenate([of_real, of_altered])
    is_added = np.concatenate([np.zeros(of_real.shape[:2], bool), suspects == added[:, None]])
    mean, deviation = features.mean(axis=(0, 1)), features.std(axis=(0, 1)) + 1e-3
    features = (features - mean) / deviation

    # A network flags fewer of the labels that it learnt from, so the threshold uses the others.
    folds = np.tile(set_keys(lists.take(rows), salt=3) % MEMBERS, 1 + DRAWS)
    members, highest = [], []
    for fold in range(MEMBERS):
        members.append(_fit_member(features[folds != fold], is_added[folds != fold], seed + fold))
        unseen = features[: len(rows)][folds[: len(rows)] == fold]
        highest.append(members[-1](unseen).max(axis=(1, 2)))
    threshold = np.quantile(np.concatenate(highest), [1 - FLAGGED_REAL_LABELS])
    return FlagDetector(mean, deviation, _stacked(members), threshold)


def _fit_member(features: Floats, is_added: Bools, seed: int) -> Network:
    classifier = MLPClassifier(
        HIDDEN,
        alpha=0.1,
        batch_size=512,
        learning_rate_init=0.002,
        max_iter=EPOCHS,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        classifier.fit(features.reshape(is_added.size, -1), is_added.ravel())
    return Network(tuple(map(Layer, classifier.coefs_, classifier.intercepts_)))


def _stacked(members: list[Network]) -> Network:
    """Join networks into an ensemble that maps (rows, features) to (members, rows, 1)."""
    return Network(
        tuple(
            Layer(np.stack([x.weight for x in layers]), np.array([[x.bias] for x in layers]))
            for layers in zip(*(each.layers for each in members), strict=True)
        )
    )


def shelf_counts(corpus: LabelCorpus, chosen: Bools, size: int) -> Ints:
    """Count the chosen products that list each substance, by shelf (size, shelves)."""
    lists = corpus_lists(corpus).take(np.flatnonzero(chosen))
    cells = lists.items.astype(np.int64) * len(SHELVES) + corpus.shelf[chosen][lists.owners]
    return np.bincount(cells, minlength=size * len(SHELVES)).reshape(size, len(SHELVES))
