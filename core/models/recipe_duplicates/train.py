"""Count the words of a recipe collection, and train the network that compares two recipes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self

import numpy as np
from gensim.models import Word2Vec
from sklearn.mixture import GaussianMixture

from core.arrays import Floats
from core.models.common.splits import bucket
from core.models.recipe_duplicates import scdv
from core.models.recipe_duplicates.examples import (
    PairExamples,
    judged_pairs,
    make_examples,
    photo_cosines,
)
from core.models.recipe_duplicates.features import UNKNOWN_PROMINENCE, WordStatistics
from core.models.recipe_duplicates.ingredient_lines import (
    naming_stems,
    parse_ingredient_line,
    stems,
)
from core.models.recipe_duplicates.model import DuplicateModel
from core.models.recipe_duplicates.train_networks import fit_perceptron
from core.models.training_context import Metrics, TrainingContext
from core.sources.photos import read_training_photos
from core.sources.recipes import Recipe
from core.sources.recipes.tagged import read_tagged_recipes

PAIRS = 30_000
MIN_RECIPES = 5  # that a word must occur in
MAX_WORDS = 20_000
HELD_OUT = 5  # one title and one photo in this many are kept for generated test pairs


@dataclass(frozen=True)
class CollectionSplit:
    """All the recipes, and those from which training and test pairs are generated."""

    everything: list[Recipe]
    train: list[Recipe]
    held_out: list[Recipe]

    @classmethod
    def read(cls, data: Path) -> Self:
        """Split by title. Recipes with a judged pair's ingredients are in neither set."""
        recipes = [each.recipe for each in read_tagged_recipes(data)]
        judged = {row for pair in judged_pairs() for row in (pair.first, pair.second)}
        lists = {each.ingredients for each in recipes if each.row in judged}
        free = [each for each in recipes if each.ingredients not in lists]
        folds = bucket((each.title.casefold() for each in free), "duplicates", HELD_OUT)
        sides = list(zip(free, folds, strict=True))
        train = [each for each, fold in sides if fold]
        return cls(recipes, train, [each for each, fold in sides if not fold])


def fit_lexicon(recipes: Sequence[Recipe], seed: int) -> WordStatistics:
    """Compute each common word's rarity, prominence and SCDV vectors."""
    steps = [stems(each.instructions) for each in recipes]
    titles = [set(naming_stems(each.title)) for each in recipes]
    foods = [
        {stem for line in each.ingredients for stem in parse_ingredient_line(line).name}
        for each in recipes
    ]
    in_steps = Counter(stem for each in steps for stem in set(each))
    listed = Counter(stem for each in foods for stem in each)
    naming = Counter(stem for title, own in zip(titles, foods, strict=True) for stem in title & own)
    named = listed + Counter(stem for each in titles for stem in each) - naming
    counts = in_steps | named
    commonest = sorted(counts, key=lambda word: (-counts[word], word))[:MAX_WORDS]
    words = sorted(word for word in commonest if counts[word] >= MIN_RECIPES)

    def column(counter: Counter[str]) -> Floats:
        return np.array([counter[word] for word in words], dtype=np.float32)

    word_vectors = Word2Vec(
        steps, vector_size=scdv.WIDTH, sg=1, min_count=3, epochs=3, seed=seed, workers=1
    ).wv
    vectors = np.array(
        [word_vectors[word] if word in word_vectors else np.zeros(scdv.WIDTH) for word in words]
    )
    mixture = GaussianMixture(scdv.CLUSTERS, covariance_type="tied", random_state=seed)
    clusters = mixture.fit(vectors[vectors.any(axis=1)]).predict_proba(vectors)
    # A word of the method, such as 'bake', is no main ingredient for having once been listed.
    method_only = np.maximum(column(in_steps) / 5 - column(listed), 0)
    return WordStatistics(
        np.array(words),
        np.log((len(recipes) + 20) / (column(named) + 10)),
        (column(naming) + 10 * UNKNOWN_PROMINENCE) / (column(listed) + method_only + 10),
        scdv.Scdv(
            vectors.astype(np.float32),
            clusters.astype(np.float32),
            np.log((len(recipes) + 1) / (column(in_steps) + 1)),
        ),
    )


def examples_of(
    context: TrainingContext, split: CollectionSplit, lexicon: WordStatistics, *, held_out: bool
) -> PairExamples:
    """Generate the training pairs or, if `held_out`, test pairs from other recipes and photos."""
    random = Random(context.options.seed)
    photos = read_training_photos(context.data)
    own = [photo for at, photo in enumerate(photos) if (at % HELD_OUT == 0) == held_out]
    recipes, count = (split.held_out, PAIRS // 10) if held_out else (split.train, PAIRS)
    return make_examples(recipes, lexicon, photo_cosines(own, random), count, random)


def train_duplicate_model(context: TrainingContext, out: Path) -> Metrics:
    """Write the word statistics and the trained network to `out`."""
    split = CollectionSplit.read(context.data)
    lexicon = fit_lexicon(split.train, context.options.seed)
    examples = examples_of(context, split, lexicon, held_out=False)
    network = fit_perceptron(examples.features, examples.duplicate, context.options)
    DuplicateModel(lexicon, network).save(out)
    return {"recipes": len(split.train), "words": len(lexicon.words), "pairs": PAIRS}
