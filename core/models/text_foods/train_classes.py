"""Kernel ridge regression from a substance's text, classes and legal lists to its foods."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from core.arrays import Floats, Ints, shares
from core.models.places.examples import PlaceExamples
from core.models.places.kernel_ridge import FLOOR, GAMMA
from core.models.text_foods.limited_foods import LimitedFoods
from core.models.training_context import TrainingContext

# The weights of the two kernels of classes, against 1 for the sentence embedding's.
TAXONOMY_WEIGHT, LAW_WEIGHT = 1.0, 0.25
RIDGE = 1.0


@dataclass(frozen=True)
class ClassFeatures:
    """What the regression reads of each of some substances."""

    vectors: Floats  # (substances, features): sentence embeddings
    ancestors: list[list[str]]  # in the taxonomies
    lists: list[list[str]]  # the legal lists that name it

    @classmethod
    def of(cls, context: TrainingContext, positions: Ints) -> Self:
        """Look up substances of the vocabulary."""
        substances = [context.substances[at] for at in positions.tolist()]
        law = LimitedFoods.load(context.folder).entries
        return cls(
            context.text_embeddings[positions],
            [sorted(context.knowledge.ancestors([s.name, *s.synonyms])) for s in substances],
            [list(law[each.id].classes) if each.id in law else [] for each in substances],
        )


def predict_from_classes(context: TrainingContext, train: Ints, wanted: ClassFeatures) -> Floats:
    """Learn from the substances at the positions `train`, and return shares (wanted, foods)."""
    known, count = ClassFeatures.of(context, train), len(train)
    kernel = (
        text_kernel(np.vstack([known.vectors, wanted.vectors]), known.vectors)
        + TAXONOMY_WEIGHT * _class_kernel(known.ancestors + wanted.ancestors, count)
        + LAW_WEIGHT * _class_kernel(known.lists + wanted.lists, count)
    )
    examples = PlaceExamples(known.vectors, context.records.reported[train], context.texts["foods"])
    return ridge_predictions(examples, kernel[:count], kernel[count:])


def text_kernel(left: Floats, right: Floats) -> Floats:
    """Return the kernel (left, right) of two sets of sentence embeddings."""
    return np.exp(GAMMA * (left @ right.T - 1))


def ridge_predictions(examples: PlaceExamples, among: Floats, to_examples: Floats) -> Floats:
    """Fit an exact kernel ridge regression, and return shares (queries, foods).

    `among` is the kernel (examples, examples), and `to_examples` is (queries, examples).
    """
    roots = np.sqrt(examples.targets)
    mean = roots.mean(axis=0)
    coefficients = solve(among + np.diag(RIDGE / examples.weights), roots - mean, assume_a="pos")
    return shares(np.maximum(to_examples @ coefficients + mean, FLOOR) ** 2)


def _class_kernel(classes: list[list[str]], train: int) -> Floats:
    """Return TF-IDF cosines (all, train) between lists of classes, of which `train` come first."""
    seen = [each for own in classes[:train] for each in own]
    if len(set(seen)) == len(seen):  # no two substances share a class
        return np.zeros((len(classes), train), dtype=np.float32)
    tfidf = TfidfVectorizer(analyzer=list, min_df=2, dtype=np.float32).fit(classes[:train])
    rows = csr_array(tfidf.transform(classes))
    return (rows @ rows[:train].T).toarray()
