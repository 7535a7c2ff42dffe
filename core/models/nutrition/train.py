"""Train the nutrition model: on labels, then on dishes, with intervals set on dishes held out."""

from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats
from core.models.nutrition.conformal import Interval
from core.models.nutrition.dataset import DishSplit, amounts, read_dishes, read_products, split
from core.models.nutrition.dish_gate import train_dish_gate
from core.models.nutrition.dish_network import DishNetwork, Estimates, LabelNetwork, targets
from core.models.nutrition.model import NutritionModel
from core.models.nutrition.train_networks import fit_dish_network, fit_label_network
from core.models.training_context import Metrics, TrainingContext

FULL_MENU = 200  # items; those of a longer menu are mostly variants, and count for less
SATURATED_SHARE = 1 / 3  # of fat, about the mean; it stands in for what the labels table lacks


def train_nutrition_model(context: TrainingContext, out: Path) -> Metrics:
    dishes = read_dishes(context.data)
    products = read_products(context.data, dishes)
    labels = learn_labels(context, products)
    validation = split(dishes, 0)
    trial = learn_dishes(context, labels, dishes[validation.trained_on])
    NutritionModel(
        learn_dishes(context, labels, dishes),
        *calibrate(dishes, validation, estimate(context, trial, dishes)),
        np.percentile(dishes["rrr_macro"][dishes["source"] == "fndds"], np.arange(101)),
        train_dish_gate(context, dishes, products.index.tolist()),
    ).save(out)
    return {"dishes": dishes["text"].nunique(), "product names": len(products)}


def learn_labels(context: TrainingContext, products: pd.DataFrame) -> LabelNetwork:
    filled = products.assign(saturated_fat_g=SATURATED_SHARE * products["fat_g"], cholesterol_mg=0)
    wanted = targets(amounts(filled))
    informative = np.nan_to_num(wanted).any(axis=0)  # not RRR, nor cholesterol
    return fit_label_network(products.index.tolist(), wanted[:, informative], context.options)


def learn_dishes(
    context: TrainingContext, labels: LabelNetwork, dishes: pd.DataFrame
) -> DishNetwork:
    """Each plain name is one example, whatever the number of its sizes and sellers."""
    rows = np.column_stack([targets(amounts(dishes)), _weights(dishes)])
    named = pd.DataFrame(rows).groupby(dishes["text"].to_numpy()).mean()
    texts, values = named.index.tolist(), named.to_numpy()
    vectors = context.encoder.encode(texts)
    return fit_dish_network(labels, texts, vectors, values[:, :-1], values[:, -1], context.options)


def estimate(context: TrainingContext, network: DishNetwork, dishes: pd.DataFrame) -> Estimates:
    texts = dishes["text"].tolist()
    return network.estimate(texts, context.encoder.encode(texts))


def calibrate(dishes: pd.DataFrame, held: DishSplit, found: Estimates) -> tuple[Interval, Interval]:
    """For RRR-macro and RRR. Each way of being new counts equally, and no outlier is dropped."""

    def interval(predicted: Floats, actual: Floats) -> Interval:
        sets: list[Bools] = [held.random, held.grouped, held.chains]
        weights = np.array(sets) * np.isfinite(actual) * _weights(dishes)
        weight = (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)).sum(axis=0)
        used = weight > 0
        return Interval.fit(predicted[used], found.error_features[used], actual[used], weight[used])

    return (
        interval(found.macro, dishes["rrr_macro"].to_numpy()),
        interval(found.full, dishes["rrr"].to_numpy()),
    )


def _weights(dishes: pd.DataFrame) -> Floats:
    menu = dishes.groupby("restaurant")["text"].transform("nunique").to_numpy()
    return np.where(dishes["source"] == "menus", np.sqrt(np.minimum(FULL_MENU / menu, 1)), 1)
