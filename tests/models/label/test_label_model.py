"""Tiny trainings on four cuisines of twelve ingredients each."""

from types import SimpleNamespace

import numpy as np
import pytest

from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.label.evaluate import baselines as label_baselines
from core.models.label.lists import IngredientLists, random_lists, with_inserted
from core.models.label.model import LabelModel
from core.models.label.suspects import SuspectFeatures
from core.models.label.train import set_keys, train_label_model
from core.models.label.train_flags import fit_flags, shelf_counts
from core.models.records.label_corpus import LabelCorpus

CUISINES, EACH = 4, 12
SIZE = CUISINES * EACH + 1  # the last substance is on no label


def recipes(count, seed):
    random = np.random.default_rng(seed)
    shelves = random.integers(CUISINES, size=count)
    rows = [shelf * EACH + random.permutation(EACH)[: random.integers(3, 8)] for shelf in shelves]
    return IngredientLists.of(rows), shelves


def context_of(lists, shelves):
    numbers = np.arange(len(lists))
    corpus = LabelCorpus(lists.offsets, lists.items, shelves, numbers, numbers, 1, 1)
    text_embeddings = np.random.default_rng(0).normal(size=(SIZE, 16))
    return SimpleNamespace(
        corpus=corpus, text_embeddings=text_embeddings, options=TrainingOptions()
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("label")
    train_label_model(context_of(*recipes(3000, 0)), folder)
    return LabelModel.load(folder)


def plausibility(model, lists):
    return model.plausibility.predict(model.fit, lists, model.fit.fits(lists))


def test_shelves_are_learnt(model):
    lists, shelves = recipes(300, 1)
    predicted = model.shelf.predict(lists)
    assert predicted.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert predicted[np.arange(300), shelves].mean() > 0.95


def test_real_lists_are_told_from_frequency_matched_ones(model):
    real, _ = recipes(300, 1)
    invalid = random_lists(real.lengths, model.fit.listed, np.random.default_rng(0))
    assert (plausibility(model, real) > 0.5).mean() > 0.95
    assert (plausibility(model, invalid) < 0.5).mean() > 0.9


def test_a_foreign_ingredient_fits_worst_and_real_lists_are_seldom_flagged(model):
    fits = model.fit.fits(IngredientLists.of([[0, 1, 30, 2, 3]]))
    assert fits.argmin() == 2
    assert fits[2] < model.plausibility.threshold
    real, _ = recipes(1000, 1)
    worst = real.reduce(np.minimum, model.fit.fits(real))
    assert (worst < model.plausibility.threshold).mean() < 0.08


def test_the_detector_flags_what_comes_from_another_cuisine(model):
    context, everything = context_of(*recipes(3000, 0)), np.ones(3000, dtype=bool)
    detector = fit_flags(context, everything, model)
    counts = shelf_counts(context.corpus, everything, SIZE)
    describe = SuspectFeatures(model, counts, context.text_embeddings)
    real, shelves = recipes(300, 1)
    altered, added = with_inserted(
        real, shelves, (counts.T == 0) * model.fit.listed, np.random.default_rng(0)
    )
    assert (altered.lengths == real.lengths + 1).all()
    found = [
        own[:1] == [new] for own, new in zip(detector.flags(describe, altered), added, strict=True)
    ]
    assert np.mean(found) > 0.9
    assert np.mean([bool(own) for own in detector.flags(describe, real)]) < 0.15
    assert detector.flags(describe, IngredientLists.of([[0], [0, 30]])) == [[], []]


def test_fit_is_a_log_ratio_and_ignores_order(model):
    beside = model.fit.fits_beside(np.array([0, 1, 2]))
    # Only nine of 48 equally common ingredients can join these three.
    assert beside[3:EACH].mean() == pytest.approx(np.log(48 / 9), abs=0.4)
    assert model.fit.fits(IngredientLists.of([[2, 5, 0, 1]]))[1] == pytest.approx(
        beside[5], abs=1e-4
    )


def test_too_few_labels_are_refused(tmp_path):
    with pytest.raises(InputError, match="too few product labels"):
        train_label_model(context_of(IngredientLists.of([[0, 1]]), np.array([0])), tmp_path)


def test_the_same_ingredients_in_another_order_fall_on_one_side():
    first, reordered, other = set_keys(
        IngredientLists.of([[1, 2, 3], [3, 1, 2], [1, 2, 4]]), salt=0
    )
    assert first == reordered != other


@pytest.mark.parametrize("method", ["mixture", "maximum entropy", "network"])
def test_the_thesis_models_learn_shelves(method):
    (lists, shelves), (asked, truth) = recipes(600, 0), recipes(200, 1)
    given = lists, shelves, np.ones(600), label_baselines.commonest(lists, 40, SIZE)
    if method == "mixture":
        scorer = label_baselines.fit_mixture(*given)
    else:
        scorer = label_baselines.fit_classifier(
            *given, TrainingOptions(), hidden=method == "network", epochs=3
        )
    assert (scorer(asked).argmax(axis=1) == truth).mean() > 0.9


def test_pair_counts_find_a_foreign_ingredient():
    fits = label_baselines.fit_pair_counts(recipes(600, 0)[0], SIZE)
    assert fits(IngredientLists.of([[0, 1, 30, 2]])).argmin() == 2
