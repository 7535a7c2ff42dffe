"""Every method's predictions for the dishes that one split holds out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise_distances_argmin

from core.arrays import Floats, Ints
from core.models.common.results import Role
from core.models.nutrition.conformal import Interval
from core.models.nutrition.dataset import DishSplit, amounts
from core.models.nutrition.dish_network import LabelNetwork, targets
from core.models.nutrition.evaluate import mint
from core.models.nutrition.train import estimate, learn_dishes
from core.models.training_context import TrainingContext


@dataclass(frozen=True)
class Method:
    name: str
    role: Role


NEAREST = Method("The nearest name", "baseline")
WEIGHTED_MEAN = Method("Category-weighted mean", "baseline")
RIDGE = Method("Kernel ridge on FNDDS alone", "baseline")
MLP = Method("One MLP", "reproduction")
MINT = Method("MINT", "reproduction")
OURS = Method("Label n-grams and sentence vectors", "ours")
METHODS = (NEAREST, WEIGHTED_MEAN, RIDGE, MLP, MINT, OURS)


def predict_held_out(
    context: TrainingContext,
    dishes: pd.DataFrame,
    held: DishSplit,
    categories: Ints,
    labels: LabelNetwork,
    intervals: tuple[Interval, Interval],
) -> pd.DataFrame:
    """The dishes once for each `method`, with `test` and columns such as `rrr predicted`."""
    tests = np.select([held.random, held.grouped, held.chains], ["random", "grouped", "chains"], "")
    asked = dishes.assign(test=tests)[tests != ""]
    trained_on = dishes.assign(category=categories)[held.trained_on].drop_duplicates("text")
    vectors, new = (context.encoder.encode(each["text"].tolist()) for each in (trained_on, asked))
    wanted = targets(amounts(trained_on))[:, :2]

    paper = mint.fit_and_predict(
        vectors, wanted, trained_on["category"].to_numpy(), new, context.options
    )
    generic = (trained_on["source"] == "fndds").to_numpy()
    mean = wanted[generic].mean(axis=0)
    ridge = KernelRidge(alpha=0.1, kernel="rbf", gamma=1)
    ridge.fit(vectors[generic], wanted[generic] - mean)
    ours = estimate(context, learn_dishes(context, labels, dishes[held.trained_on]), asked)
    macro = intervals[0].bounds(ours.macro, ours.error_features)
    full = intervals[1].bounds(ours.full, ours.error_features)
    found = {
        NEAREST: [_scores(_nearest(trained_on["text"], wanted, asked["text"]))],
        WEIGHTED_MEAN: [_scores(paper.weighted_mean)],
        RIDGE: [_scores(ridge.predict(new) + mean)],
        MLP: [_scores(paper.mlp)],
        MINT: [_scores(each) for each in (paper.mint, paper.low, paper.high)],
        OURS: [(ours.macro, ours.full), (macro[:, 0], full[:, 0]), (macro[:, 1], full[:, 1])],
    }
    return pd.concat(
        asked.assign(
            method=method.name,
            **{
                f"{score} {kind}": values
                for kind, pair in zip(("predicted", "low", "high"), pairs, strict=False)
                for score, values in zip(("rrr_macro", "rrr"), pair, strict=True)
            },
        )
        for method, pairs in found.items()
    )


def _scores(outputs: Floats) -> tuple[Floats, Floats]:
    return outputs[:, 0].clip(0), np.expm1(outputs[:, 1]).clip(0)


def _nearest(trained_on: "pd.Series[str]", wanted: Floats, asked: "pd.Series[str]") -> Floats:
    """For each target, that of the nearest name that has it, by TF-IDF of words and their pairs."""
    reader = TfidfVectorizer(ngram_range=(1, 2), dtype=np.float32)
    known, new = reader.fit_transform(trained_on), reader.transform(asked)
    return np.column_stack(
        [
            column[has][pairwise_distances_argmin(new, known[has], metric="cosine")]
            for column, has in zip(wanted.T, np.isfinite(wanted.T), strict=True)
        ]
    )
