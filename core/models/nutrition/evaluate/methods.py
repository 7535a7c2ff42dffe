"""Every method's predictions for the dishes that one split holds out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise_distances_argmin

from core.arrays import Floats, Ints
from core.models.common.results import Role
from core.models.nutrition.conformal import ConformalInterval
from core.models.nutrition.dataset import DishSplit, amounts
from core.models.nutrition.dish_network import ProductNameNetwork, targets
from core.models.nutrition.evaluate import mint
from core.models.nutrition.train import estimate, train_on_dishes
from core.models.training_context import TrainingContext


@dataclass(frozen=True)
class ComparedMethod:
    """A method's name and role in the tables of results."""

    name: str
    role: Role


NEAREST = ComparedMethod("The nearest name", "baseline")
WEIGHTED_MEAN = ComparedMethod("Category-weighted mean", "baseline")
RIDGE = ComparedMethod("Kernel ridge on FNDDS alone", "baseline")
MLP = ComparedMethod("One MLP", "reproduction")
MINT = ComparedMethod("MINT", "reproduction")
OURS = ComparedMethod("Label n-grams and sentence vectors", "ours")
METHODS = (NEAREST, WEIGHTED_MEAN, RIDGE, MLP, MINT, OURS)


def predict_held_out(
    context: TrainingContext,
    dishes: pd.DataFrame,
    held_out: DishSplit,
    categories: Ints,
    labels: ProductNameNetwork,
    intervals: tuple[ConformalInterval, ConformalInterval],
) -> pd.DataFrame:
    """Return the held-out dishes once for each `method`, with columns like `rrr predicted`."""
    tests = np.select(
        [held_out.random, held_out.grouped, held_out.chains], ["random", "grouped", "chains"], ""
    )
    test = dishes.assign(test=tests)[tests != ""]
    train = dishes.assign(category=categories)[held_out.train].drop_duplicates("text")
    vectors, new = (context.encoder.encode(each["text"].tolist()) for each in (train, test))
    train_targets = targets(amounts(train))[:, :2]

    paper = mint.fit_and_predict(
        vectors, train_targets, train["category"].to_numpy(), new, context.options
    )
    generic = (train["source"] == "fndds").to_numpy()
    mean = train_targets[generic].mean(axis=0)
    ridge = KernelRidge(alpha=0.1, kernel="rbf", gamma=1)
    ridge.fit(vectors[generic], train_targets[generic] - mean)
    ours = estimate(context, train_on_dishes(context, labels, dishes[held_out.train]), test)
    macro = intervals[0].bounds(ours.macro, ours.error_features)
    full = intervals[1].bounds(ours.full, ours.error_features)
    found = {
        NEAREST: [_scores(_nearest(train["text"], train_targets, test["text"]))],
        WEIGHTED_MEAN: [_scores(paper.weighted_mean)],
        RIDGE: [_scores(ridge.predict(new) + mean)],
        MLP: [_scores(paper.mlp)],
        MINT: [_scores(each) for each in (paper.mint, paper.low, paper.high)],
        OURS: [(ours.macro, ours.full), (macro[:, 0], full[:, 0]), (macro[:, 1], full[:, 1])],
    }
    return pd.concat(
        test.assign(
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


def _nearest(train: "pd.Series[str]", train_targets: Floats, test: "pd.Series[str]") -> Floats:
    """Predict each target from the nearest training name that has it, by TF-IDF."""
    reader = TfidfVectorizer(ngram_range=(1, 2), dtype=np.float32)
    known, new = reader.fit_transform(train), reader.transform(test)
    return np.column_stack(
        [
            column[has][pairwise_distances_argmin(new, known[has], metric="cosine")]
            for column, has in zip(train_targets.T, np.isfinite(train_targets.T), strict=True)
        ]
    )
