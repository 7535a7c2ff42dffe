"""An ingredient's kind from its embedding (thesis 3.3.2)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from core.arrays import Floats, Ints
from core.models.atlas.train import kind_classifier, labelled_kinds
from core.models.common.metrics import mean_score
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score, Target
from core.models.common.splits import bucket
from core.models.ingredient_embeddings.evaluate import published_vectors
from core.models.ingredient_embeddings.model import combine_embeddings
from core.models.training_context import TrainingContext
from core.sources.thesis import read_ingredients

FOLDS = 10  # so that about a hundred are tested at a time, as in the thesis
NEIGHBOURS = 8  # the thesis's k
_CATCH_ALL = "other"


def held_out_kinds(
    classifier: Any, vectors: Floats, kinds: NDArray[Any], folds: Ints
) -> NDArray[Any]:
    """Predict each ingredient's kind with the classifier trained on the other folds."""
    return cross_val_predict(classifier, vectors, kinds, cv=PredefinedSplit(folds))


def run(context: TrainingContext) -> Result:
    """Cross-validate classifiers of kind on the ingredients that the thesis's author labelled."""
    labelled, kinds = labelled_kinds(context.data, context.substances)
    substances = [context.substances[position] for position in labelled]
    at_random = bucket((each.id for each in substances), "kinds", FOLDS)
    by_family = bucket((each.family for each in substances), "kinds", FOLDS)
    names = read_ingredients(context.data, context.substances).drop_duplicates("substance")
    name_of = dict(zip(names["substance"], names.index, strict=True))
    published = published_vectors(context)[[name_of[position] for position in labelled]]
    ingredient_embeddings, both = (
        context.ingredient_embeddings[labelled],
        combine_embeddings(context.text_embeddings, context.ingredient_embeddings)[labelled],
    )
    nearest = KNeighborsClassifier(NEIGHBOURS, metric="cosine")
    specific = kinds != _CATCH_ALL

    def row(name: str, role: Role, classifier: Any, vectors: Floats) -> ResultRow:
        right = held_out_kinds(classifier, vectors, kinds, at_random) == kinds
        unrelated = held_out_kinds(classifier, vectors, kinds, by_family) == kinds
        narrowed = held_out_kinds(
            classifier, vectors[specific], kinds[specific], at_random[specific]
        )
        scores = {
            "Accuracy": mean_score(right),
            "With whole families held out": mean_score(unrelated),
            f"Without the kind “{_CATCH_ALL}”": mean_score(narrowed == kinds[specific]),
        }
        return ResultRow(name, role, scores)

    ours = row("Support vector machine on the combined embeddings", "ours", kind_classifier(), both)
    rows = [
        ResultRow("Nearest neighbours by skip-ingredient", "paper", {"Accuracy": Score(0.7)}),
        row("The commonest kind", "baseline", DummyClassifier(), ingredient_embeddings),
        row("Nearest neighbours by the author's vectors", "baseline", nearest, published),
        row(
            "Nearest neighbours by skip-ingredient", "reproduction", nearest, ingredient_embeddings
        ),
        row("Nearest neighbours by the combined embeddings", "variant", nearest, both),
        row("Logistic regression on those", "variant", LogisticRegression(C=20), both),
        ours,
    ]
    note = (
        f"{len(kinds)} substances of {len(set(kinds))} kinds, in {FOLDS} folds; one that has "
        "several of the thesis's names takes the kind of the commonest. The paper tests 100 "
        f"names once, and does not say whether “{_CATCH_ALL}” counts. That kind holds "
        f"{(~specific).mean():.0%} of the substances, and many of them would fit another; the "
        "last column leaves it out of training and testing. Our classifier was picked from a "
        "handful on other folds of these same substances, which flatters it a little."
    )
    predicted = held_out_kinds(kind_classifier(), both, kinds, at_random)
    return Result(
        "Kinds of ingredient",
        "Is an ingredient a dairy product, a grain, a colour or something else? Accuracy is how "
        "often a method agrees with the thesis's author about an ingredient that is new to it.",
        [ResultTable("Kinds", rows, note)],
        (Target("Kinds of ingredient: accuracy", 0.82, ours.scores["Accuracy"].value),),
        misses=tuple(
            Miss(substances[at].name, str(predicted[at]), str(kinds[at]))
            for at in np.flatnonzero(predicted != kinds)[:8]
        ),
    )
