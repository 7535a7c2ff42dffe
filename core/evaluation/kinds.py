"""An ingredient's kind from its embedding (thesis 3.3.2)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from core.arrays import Floats, Ints
from core.evaluation.embeddings import published_vectors
from core.evaluation.metrics import mean_score
from core.evaluation.results import Miss, Result, Role, Row, Score, Table, Target
from core.models.atlas import blend
from core.sources.thesis import read_ingredients
from core.training.mapping import kind_classifier, labelled_kinds
from core.training.splits import bucket
from core.training.work import Work

FOLDS = 10  # so that about a hundred are tested at a time, as in the thesis
NEIGHBOURS = 8  # the thesis's k
_CATCH_ALL = "other"


def held_out_kinds(
    classifier: Any, vectors: Floats, kinds: NDArray[Any], folds: Ints
) -> NDArray[Any]:
    """Each ingredient's kind, according to a classifier that was taught the other folds."""
    return cross_val_predict(classifier, vectors, kinds, cv=PredefinedSplit(folds))


def run(work: Work) -> Result:
    labelled, kinds = labelled_kinds(work.data, work.substances)
    substances = [work.substances[position] for position in labelled]
    at_random = bucket((each.id for each in substances), "kinds", FOLDS)
    by_family = bucket((each.family for each in substances), "kinds", FOLDS)
    names = read_ingredients(work.data, work.substances).drop_duplicates("substance")
    name_of = dict(zip(names["substance"], names.index, strict=True))
    published = published_vectors(work)[[name_of[position] for position in labelled]]
    usage, both = work.usage[labelled], blend(work.meaning, work.usage)[labelled]
    nearest = KNeighborsClassifier(NEIGHBOURS, metric="cosine")
    specific = kinds != _CATCH_ALL

    def row(name: str, role: Role, classifier: Any, vectors: Floats) -> Row:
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
        return Row(name, role, scores)

    ours = row("Support vector machine on usage and meaning", "ours", kind_classifier(), both)
    rows = [
        Row("Nearest neighbours by skip-ingredient", "paper", {"Accuracy": Score(0.7)}),
        row("The commonest kind", "baseline", DummyClassifier(), usage),
        row("Nearest neighbours by the author's vectors", "baseline", nearest, published),
        row("Nearest neighbours by skip-ingredient", "reproduction", nearest, usage),
        row("Nearest neighbours by usage and meaning", "variant", nearest, both),
        row("Logistic regression on those", "variant", LogisticRegression(C=20), both),
        ours,
    ]
    note = (
        f"{len(kinds)} substances of {len(set(kinds))} kinds, in {FOLDS} folds; one that has "
        "several of the thesis's names takes the kind of the commonest. The paper tests 100 names "
        f"once, and does not say whether “{_CATCH_ALL}” counts. That kind holds "
        f"{(~specific).mean():.0%} of the substances, and many of them would fit another; the last "
        "column neither teaches nor tests it. Our classifier was picked from a handful on other "
        "folds of these same substances, which flatters it a little."
    )
    predicted = held_out_kinds(kind_classifier(), both, kinds, at_random)
    return Result(
        "Kinds of ingredient",
        "Is an ingredient a dairy product, a grain, a colour or something else? Accuracy is how "
        "often a method agrees with the thesis's author about an ingredient that is new to it.",
        [Table("Kinds", rows, note)],
        (Target("Kinds of ingredient: accuracy", 0.82, ours.scores["Accuracy"].value),),
        misses=tuple(
            Miss(substances[at].name, str(predicted[at]), str(kinds[at]))
            for at in np.flatnonzero(predicted != kinds)[:8]
        ),
    )
