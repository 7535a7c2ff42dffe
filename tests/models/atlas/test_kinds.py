import numpy as np

from core.arrays import unit
from core.models.atlas.evaluate import held_out_kinds
from core.models.atlas.train import kind_classifier

FOLDS = np.arange(60) % 4


def test_the_classifier_learns_kinds():
    kind = np.arange(60) % 3
    vectors = unit(np.eye(8)[kind] + np.random.default_rng(0).normal(0, 0.15, (60, 8)))
    kinds = np.array(["dairy", "grain", "oil"])[kind]
    assert held_out_kinds(kind_classifier(), vectors, kinds, FOLDS).tolist() == kinds.tolist()


def test_no_ingredient_is_in_its_own_training_set():
    kinds = FOLDS.astype(str)
    assert not (held_out_kinds(kind_classifier(), np.eye(4)[FOLDS], kinds, FOLDS) == kinds).any()
