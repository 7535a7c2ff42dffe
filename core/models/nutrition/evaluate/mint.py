"""MINT and its baselines FCWM (Eq. 3) and MLP, as in sections III-B and III-D of the paper.

It departs from the paper in four ways. MiniLM stands in for both MPNet and the FastText vectors of
Recipe1M+. Only FNDDS has ingredients, so the classifier supplies the other dishes' categories.
The minimum cluster size is scaled to the data. Training runs for a fixed time, with no early stop.
"""

import copy
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import torch
from sklearn.cluster import HDBSCAN
from sklearn.neighbors import KNeighborsClassifier
from torch import Tensor, nn
from torch.nn import functional

from core.arrays import Floats, Ints
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.nutrition.dish_network import VECTOR_SCALE
from core.models.training_context import TrainingContext
from core.sources.nutrients.food_tables import read_fndds_ingredients

MIN_CLUSTER_SHARE = 1000 / 81_390  # of the foods, as in the paper
INGREDIENTS = 8  # the heaviest
LAYERS = (256, 256, 128, 128)
DROPOUT = 0.1
MC_ITERATIONS = 100


@dataclass(frozen=True)
class MintPredictions:
    """Each method's predictions, as (dishes, targets)."""

    weighted_mean: Floats
    mlp: Floats
    mint: Floats
    low: Floats  # the middle 95% of MINT's draws with dropout left on
    high: Floats


def pseudo_categories(context: TrainingContext, dishes: pd.DataFrame) -> Ints:
    """Cluster dishes by name and ingredients. Returns each one's cluster, or -1 if unknown."""
    from umap.umap_ import UMAP

    parts = read_fndds_ingredients(context.data).sort_values(
        "grams", ascending=False, kind="stable"
    )
    names = parts["ingredient"].str.split(",").str[0].str.lower()
    listed = names.groupby(parts["code"]).agg(lambda each: ", ".join(each.unique()[:INGREDIENTS]))
    known = ((dishes["source"] == "fndds") & dishes["code"].isin(listed.index)).to_numpy()
    sentences = dishes["name"][known] + " made with " + dishes["code"][known].map(listed)
    projection = UMAP(
        n_neighbors=20,
        metric="cosine",
        random_state=context.options.seed,
        n_jobs=1,
        compatibility_layout=True,
    )
    threads = torch.get_num_threads()
    points = projection.fit_transform(context.encoder.encode(sentences.tolist()))
    torch.set_num_threads(threads)  # numba resets OpenMP's count, which torch shares
    least = round(MIN_CLUSTER_SHARE * len(points))
    clusters = HDBSCAN(least, min_samples=20, copy=True).fit_predict(points)
    # The paper gives every food its likeliest cluster; here an outlier takes its neighbours'.
    nearest = KNeighborsClassifier().fit(points[clusters >= 0], clusters[clusters >= 0])
    categories = np.full(len(dishes), -1)
    categories[known] = np.where(clusters >= 0, clusters, nearest.predict(points))
    return categories


def fit_and_predict(
    vectors: Floats, targets: Floats, categories: Ints, new: Floats, options: TrainingOptions
) -> MintPredictions:
    """Train all three methods on `vectors`, and predict for `new`. NaN targets are ignored."""
    device = options.start()
    inputs, new_inputs, expected = (
        torch.tensor(array, dtype=torch.float32, device=device)
        for array in (VECTOR_SCALE * vectors, VECTOR_SCALE * new, targets)
    )
    given = torch.tensor(categories, device=device)
    classifier = _network(inputs, int(given.max()) + 1)
    _train(classifier, inputs[given >= 0], given[given >= 0], epochs=10)
    general = _network(inputs, expected.shape[1])
    _train(general, inputs, expected, epochs=20)
    with torch.no_grad():
        train_categories = torch.where(given >= 0, given, classifier(inputs).argmax(dim=1))
        probabilities = classifier(new_inputs).softmax(dim=1)
        mlp = general(new_inputs)

    means = expected.nanmean(dim=0).repeat(probabilities.shape[1], 1)
    mint, bounds = mlp.clone(), mlp.repeat(2, 1, 1)
    for category in train_categories.unique():
        members, routed = train_categories == category, probabilities.argmax(dim=1) == category
        means[category] = expected[members].nanmean(dim=0)
        if not routed.any():
            continue
        tuned = copy.deepcopy(general)
        _train(tuned, inputs[members], expected[members], epochs=10, weight_decay=0.001)
        with torch.no_grad():
            tuned.train()
            draws = torch.stack([tuned(new_inputs[routed]) for _ in range(MC_ITERATIONS)])
        mint[routed] = draws.mean(dim=0)
        bounds[:, routed] = draws.quantile(draws.new_tensor([0.025, 0.975]), dim=0)
    return MintPredictions(*map(to_numpy, (probabilities @ means, mlp, mint, *bounds)))


def _network(inputs: Tensor, outputs: int) -> nn.Sequential:
    hidden = (
        layer
        for before, after in pairwise((inputs.shape[1], *LAYERS))
        for layer in (nn.Linear(before, after), nn.LeakyReLU(), nn.Dropout(DROPOUT))
    )
    return nn.Sequential(*hidden, nn.Linear(LAYERS[-1], outputs)).to(inputs.device)


def _train(
    network: nn.Module, inputs: Tensor, expected: Tensor, epochs: int, weight_decay: float = 0
) -> None:
    def loss_of(batch: Tensor) -> Tensor:
        outputs, goal = network(inputs[batch]), expected[batch]
        if not goal.is_floating_point():
            return functional.cross_entropy(outputs, goal)
        return ((outputs - goal.nan_to_num()) ** 2 * goal.isfinite()).mean()

    minimise(
        network,
        loss_of,
        len(inputs),
        title="MINT",
        epochs=epochs,
        batch_size=128,
        learning_rate=1e-3,
        weight_decay=weight_decay,
    )
