"""The predictions of the baselines, of MINT and of the shipped method, for held-out dishes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import pairwise_distances_argmin

from core.arrays import Floats
from core.models.common.results import Role
from core.models.nutrition.conformal import ConformalInterval
from core.models.nutrition.dataset import amounts
from core.models.nutrition.dish_network import DishEstimates, targets
from core.models.nutrition.evaluate import mint
from core.models.training_context import TrainingContext


@dataclass(frozen=True)
class ComparedMethod:
    """A method's name and role in the tables of results."""

    name: str
    role: Role


NEAREST = ComparedMethod("The nearest name", "baseline")
WEIGHTED_MEAN = ComparedMethod("Category-weighted mean", "baseline")
KERNEL_RIDGE = ComparedMethod("Kernel ridge on FNDDS alone", "baseline")
RIDGE = ComparedMethod("Ridge on TF-IDF and sentence vectors", "baseline")
MLP = ComparedMethod("One MLP", "reproduction")
MINT = ComparedMethod("MINT", "reproduction")
OURS = ComparedMethod("Label n-grams and sentence vectors", "ours")
METHODS = (NEAREST, WEIGHTED_MEAN, KERNEL_RIDGE, RIDGE, MLP, MINT, OURS)


def predict_by_peers(
    context: TrainingContext, train: pd.DataFrame, test: pd.DataFrame
) -> pd.DataFrame:
    """Return `test` once for each `method` but ours, with columns like `rrr predicted`.

    `train` needs the column `category`, from `mint.pseudo_categories`.
    """
    train = train.drop_duplicates("text")
    vectors, new = (context.encoder.encode(each["text"].tolist()) for each in (train, test))
    train_targets = targets(amounts(train))[:, :2]
    paper = mint.fit_and_predict(
        vectors, train_targets, train["category"].to_numpy(), new, context.options
    )

    generic = (train["source"] == "fndds").to_numpy()
    mean = train_targets[generic].mean(axis=0)
    kernel_ridge = KernelRidge(alpha=0.1, kernel="rbf", gamma=1)
    kernel_ridge.fit(vectors[generic], train_targets[generic] - mean)

    reader = TfidfVectorizer(ngram_range=(1, 2), dtype=np.float32)
    known_words, new_words = reader.fit_transform(train["text"]), reader.transform(test["text"])
    known, unknown = (
        sparse.hstack(pair, format="csr") for pair in ([known_words, vectors], [new_words, new])
    )
    nearest, ridge = np.empty((2, len(test), 2))
    for column, values in enumerate(train_targets.T):
        has = np.isfinite(values)
        neighbours = pairwise_distances_argmin(new_words, known_words[has], metric="cosine")
        nearest[:, column] = values[has][neighbours]
        ridge[:, column] = Ridge(alpha=0.5).fit(known[has], values[has]).predict(unknown)

    outputs: dict[ComparedMethod, dict[str, Floats]] = {
        NEAREST: {"predicted": nearest},
        WEIGHTED_MEAN: {"predicted": paper.weighted_mean},
        KERNEL_RIDGE: {"predicted": kernel_ridge.predict(new) + mean},
        RIDGE: {"predicted": ridge},
        MLP: {"predicted": paper.mlp},
        MINT: {"predicted": paper.mint, "low": paper.low, "high": paper.high},
    }
    return pd.concat(
        test.assign(method=method.name, **_columns(each)) for method, each in outputs.items()
    )


def with_our_predictions(
    test: pd.DataFrame, found: DishEstimates, intervals: tuple[ConformalInterval, ConformalInterval]
) -> pd.DataFrame:
    """Return `test` with the columns of `predict_by_peers`."""
    columns: dict[str, Floats] = {}
    for score, predicted, interval in zip(
        ("rrr_macro", "rrr"), (found.macro, found.full), intervals, strict=True
    ):
        low, high = interval.bounds(predicted, found.error_features).T
        columns |= {f"{score} predicted": predicted, f"{score} low": low, f"{score} high": high}
    return test.assign(method=OURS.name, **columns)


def _columns(outputs: Mapping[str, Floats]) -> dict[str, Floats]:
    """Turn arrays (dishes, 2) on the scale of `targets` into named columns of both scores."""
    columns = {}
    for kind, values in outputs.items():
        columns[f"rrr_macro {kind}"] = values[:, 0].clip(0)
        columns[f"rrr {kind}"] = np.expm1(values[:, 1]).clip(0)
    return columns
