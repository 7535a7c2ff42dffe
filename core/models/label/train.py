"""Train and calibrate the label model. Evaluation calls the same functions on a split."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.label.fit_network import FitNetwork
from core.models.label.lists import IngredientLists, invalid_lists
from core.models.label.model import LabelModel
from core.models.label.plausibility import FALSE_FLAGS, MIN_TO_FLAG, Plausibility, summary_features
from core.models.label.shelf_network import ShelfNetwork
from core.models.label.train_networks import train_fit_network, train_shelf_network
from core.models.records.label_corpus import LabelCorpus
from core.models.training_context import Metrics, TrainingContext

VALIDATION_FOLDS = 25
MAX_VALIDATION = 20_000  # enough to set a few numbers, however large the corpus


def train_label_model(context: TrainingContext, out: Path) -> Metrics:
    """Train on every product, and write the model to `out`."""
    corpus, everything = context.corpus, np.ones(len(context.corpus), dtype=bool)
    model = LabelModel(
        fit_shelves(corpus, everything, context.text_embeddings, context.options),
        *fit_combinations(corpus, everything, context.text_embeddings, context.options),
    )
    model.save(out)
    return {
        "ingredients": int(np.count_nonzero(model.fit.listed)),
        "threshold of fit": model.plausibility.threshold.item(),
    }


def fit_shelves(
    corpus: LabelCorpus, in_training: Bools, text_embeddings: Floats, options: TrainingOptions
) -> ShelfNetwork:
    """Train on the products in the mask `in_training`, keeping some aside for calibration."""

    def examples(chosen: Bools) -> tuple[IngredientLists, Ints, Floats]:
        rows, products = distinct_products(corpus, chosen)
        # A statement that many products share counts for more, but not in proportion.
        return corpus_lists(corpus).take(rows), corpus.shelf[rows], np.sqrt(products)

    training, validation = validation_split(corpus, in_training)
    return train_shelf_network(*examples(training), text_embeddings, options).calibrated(
        *examples(validation)
    )


def fit_combinations(
    corpus: LabelCorpus, in_training: Bools, text_embeddings: Floats, options: TrainingOptions
) -> tuple[FitNetwork, Plausibility]:
    """Train the fit network and the plausibility model on the products in the mask."""
    training, validation = (
        distinct_lists(corpus, chosen) for chosen in validation_split(corpus, in_training)
    )
    network = train_fit_network(training, text_embeddings, options)
    return network, fit_plausibility(network, validation, options.seed)


def fit_plausibility(network: FitNetwork, held_out: IngredientLists, seed: int) -> Plausibility:
    """Fit the logistic regression and the flag's threshold on lists that `network` never saw."""
    random = np.random.default_rng(seed)
    rows = np.flatnonzero(held_out.lengths > 1)
    # Each label counts whole and cut short, since short lists are the hard ones.
    max_length = np.concatenate([held_out.lengths[rows], random.integers(2, 10, len(rows))])
    real = held_out.take(np.tile(rows, 2), max_length)
    invalid = invalid_lists(random.permutation(real.lengths), network.listed, random)
    summaries = [summary_features(network, each, network.fits(each)) for each in (real, invalid)]
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    regression.fit(np.vstack(summaries), np.repeat([1, 0], len(real)))

    flaggable = held_out.take(np.flatnonzero(held_out.lengths >= MIN_TO_FLAG))
    worst = flaggable.reduce(np.minimum, network.fits(flaggable))
    return Plausibility(regression.coef_[0], np.quantile(worst, [FALSE_FLAGS]))


def corpus_lists(corpus: LabelCorpus) -> IngredientLists:
    """Return one ingredient list for each product."""
    return IngredientLists(corpus.offsets, corpus.substances)


def distinct_products(corpus: LabelCorpus, chosen: Bools) -> tuple[Ints, Ints]:
    """Return one chosen product's row for each (statement, shelf), and how many share it."""
    rows = np.flatnonzero(chosen)
    pairs = np.ravel_multi_index(
        (corpus.statement[rows], corpus.shelf[rows]), (len(corpus), corpus.shelf.max() + 1)
    )
    _, first, products = np.unique(pairs, return_index=True, return_counts=True)
    return rows[first], products


def distinct_lists(corpus: LabelCorpus, chosen: Bools) -> IngredientLists:
    """Return each distinct statement among the chosen products once."""
    rows = np.flatnonzero(chosen)
    return corpus_lists(corpus).take(rows[np.unique(corpus.statement[rows], return_index=True)[1]])


def set_keys(lists: IngredientLists, salt: int) -> Ints:
    """Hash each list to an integer that is equal for the same ingredients in any order."""
    return np.add.reduceat(item_keys(lists, salt), lists.offsets[:-1])


def item_keys(lists: IngredientLists, salt: int) -> Ints:
    """Hash each item to an integer that is equal for the same substance."""
    return np.random.default_rng(salt).integers(1 << 40, size=lists.items.max() + 1)[lists.items]


def validation_split(corpus: LabelCorpus, in_training: Bools) -> tuple[Bools, Bools]:
    lists = corpus_lists(corpus)
    folds = max(VALIDATION_FOLDS, len(corpus) // MAX_VALIDATION)
    in_validation = set_keys(lists, salt=1) % folds == 0
    if not (in_training & in_validation & (lists.lengths >= MIN_TO_FLAG)).any():
        raise InputError("There are too few product labels to train the label model.")
    return in_training & ~in_validation, in_training & in_validation
