"""Train the nutrition model: on labels, then on dishes, with intervals set on dishes held out."""

from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats
from core.models.nutrition.conformal import ConformalInterval
from core.models.nutrition.dataset import (
    DishSplit,
    amounts,
    is_rounding_artefact,
    read_dishes,
    read_products,
    split,
)
from core.models.nutrition.dish_network import (
    DishEstimates,
    DishNetwork,
    ProductNameNetwork,
    targets,
)
from core.models.nutrition.model import NutritionModel
from core.models.nutrition.train_gate import dish_gate_examples, train_dish_gate
from core.models.nutrition.train_networks import fit_dish_network, fit_label_network
from core.models.training_context import Metrics, TrainingContext

FULL_MENU = 200  # items; those of a longer menu are mostly variants, and count for less
FULL_SERVING = 60  # kcal; a smaller one counts for less, as menus round to whole grams
SATURATED_SHARE = 1 / 3  # of fat, about the mean; it stands in for what the labels table lacks


def train_nutrition_model(context: TrainingContext, out: Path) -> Metrics:
    """Train the network, its intervals and its gate, and write them to `out`."""
    dishes = read_dishes(context.data)
    products = read_products(context.data, dishes)
    labels = pretrain_on_products(context, products)
    validation = split(dishes, 0)
    trial = train_on_dishes(context, labels, dishes[validation.train])
    names = products.index.tolist()
    NutritionModel(
        train_on_dishes(context, labels, dishes),
        *calibrate(dishes, validation, estimate(context, trial, dishes)),
        np.percentile(dishes["rrr_macro"][dishes["source"] == "fndds"], np.arange(101)),
        train_dish_gate(context, dish_gate_examples(context, dishes, names), names),
    ).save(out)
    return {"dishes": dishes["text"].nunique(), "product names": len(products)}


def pretrain_on_products(context: TrainingContext, products: pd.DataFrame) -> ProductNameNetwork:
    """Pretrain on the table that `read_products` returns."""
    filled = products.assign(saturated_fat_g=SATURATED_SHARE * products["fat_g"], cholesterol_mg=0)
    all_targets = targets(amounts(filled))
    informative = np.nan_to_num(all_targets).any(axis=0)  # not RRR, nor cholesterol
    return fit_label_network(products.index.tolist(), all_targets[:, informative], context.options)


def train_on_dishes(
    context: TrainingContext, labels: ProductNameNetwork, dishes: pd.DataFrame
) -> DishNetwork:
    """Fine-tune on the dishes. Rows that share a plain name are averaged into one example."""
    dishes = dishes[~is_rounding_artefact(dishes)]
    serving = np.where(dishes["source"] == "menus", dishes["energy_kcal"] / FULL_SERVING, 1)
    rows = np.column_stack([targets(amounts(dishes)), _weights(dishes) * serving.clip(0.1, 1)])
    named = pd.DataFrame(rows).groupby(dishes["text"].to_numpy()).mean()
    texts, values = named.index.tolist(), named.to_numpy()
    vectors = context.encoder.encode(texts)
    return fit_dish_network(labels, texts, vectors, values[:, :-1], values[:, -1], context.options)


def estimate(context: TrainingContext, network: DishNetwork, dishes: pd.DataFrame) -> DishEstimates:
    """Predict for each row of `dishes`."""
    texts = dishes["text"].tolist()
    return network.estimate(texts, context.encoder.encode(texts))


def calibrate(
    dishes: pd.DataFrame, held_out: DishSplit, found: DishEstimates
) -> tuple[ConformalInterval, ConformalInterval]:
    """Fit the intervals of RRR-macro and RRR.

    The three held-out sets weigh equally, outliers kept.
    """

    def interval(predicted: Floats, actual: Floats) -> ConformalInterval:
        sets: list[Bools] = [held_out.random, held_out.grouped, held_out.chains]
        weights = np.array(sets) * np.isfinite(actual) * _weights(dishes)
        weight = (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)).sum(axis=0)
        used = weight > 0
        return ConformalInterval.fit(
            predicted[used], found.error_features[used], actual[used], weight[used]
        )

    return (
        interval(found.macro, dishes["rrr_macro"].to_numpy()),
        interval(found.full, dishes["rrr"].to_numpy()),
    )


def _weights(dishes: pd.DataFrame) -> Floats:
    menu = dishes.groupby("restaurant")["text"].transform("nunique").to_numpy()
    return np.where(dishes["source"] == "menus", np.sqrt(np.minimum(FULL_MENU / menu, 1)), 1)
