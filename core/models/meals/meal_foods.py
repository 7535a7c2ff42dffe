"""Compute contexts from the surveyed meals, and the features of any list of USDA foods."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from core.arrays import Bools, Floats, unit
from core.models.common.encoder import Encoder
from core.models.meals import meal_contexts
from core.models.meals.model import WholeFoods
from core.models.meals.salient_features import Features, family, main_features, salient_features
from core.sources.nutrients.density import NUTRIENTS, rrr
from core.sources.nutrients.food_tables import AMOUNTS
from core.vocabulary.tables import read_table

MIN_MEALS = 5
COMPONENTS = 8  # of the nutrient profile

_GROUPS = [
    (row["group"], re.compile(row["pattern"])) for row in read_table("food_groups.csv", __file__)
]


@dataclass(frozen=True)
class MealSurvey:
    """The surveyed foods and their contexts.

    Each distinct set of salient features is one food (the paper's sections 3.2 and 3.3).
    """

    foods: list[Features]
    meals: Floats  # the number of meals that hold each food
    ppmi: sparse.csr_array
    svd: Floats
    recognised: float  # the share of entries that have a feature

    @classmethod
    def of(cls, entries: pd.DataFrame) -> Self:
        """Count the entries, which have the columns `meal_id` and `food_description`."""
        texts = entries["food_description"].tolist()
        features = {text: salient_features(text) for text in set(texts)}
        known = {text: found for text, found in features.items() if any(f.is_food for f in found)}
        meals = defaultdict(set)
        for meal, text in zip(entries["meal_id"].tolist(), texts, strict=True):
            if text in known:
                meals[meal].add(known[text])
        counts = Counter(food for meal in meals.values() for food in meal)
        foods = sorted((food for food, count in counts.items() if count >= MIN_MEALS), key=sorted)
        eaten = meal_contexts.incidence(list(meals.values()), foods)
        matrix = meal_contexts.ppmi(meal_contexts.pair_counts(eaten))
        recognised = sum(text in known for text in texts) / len(texts)
        return cls(foods, eaten.sum(axis=0), matrix, meal_contexts.svd_rows(matrix), recognised)

    def neighbour_weights(self, names: Sequence[str]) -> Floats:
        """Return weights (names, surveyed foods) over the foods most like each name."""
        return meal_contexts.neighbour_weights(
            list(map(salient_features, names)), self.foods, self.meals
        )


def food_group(usda_group: str, name: str) -> str:
    """Map a category of FNDDS or SR28, and the food's name, to a group of food_groups.csv."""
    return next(group for group, pattern in _GROUPS if pattern.match(f"{usda_group}: {name}"))


def build_catalogue(table: pd.DataFrame, survey: MealSurvey, encoder: Encoder) -> WholeFoods:
    """Compute the foods' features. `table` has name, group (USDA's), vague and `AMOUNTS`."""
    names = table["name"].tolist()
    groups = np.array(list(map(food_group, table["group"], names)))
    weights = survey.neighbour_weights(names)
    subcategories = [{f"{f.category}:{f.subcategory}" for f in main_features(n)} for n in names]
    preparations = [
        {each.subcategory for each in salient_features(name) if not each.is_food} or {"uncooked"}
        for name in names
    ]
    return WholeFoods(
        names=np.array(names),
        groups=groups,
        families=np.array(list(map(family, names))),
        vague=table["vague"].to_numpy(),
        rrr=rrr(table[list(NUTRIENTS)].to_numpy(float)).round(3),
        eaten=np.log1p(weights @ survey.meals).round(2),
        contexts=unit(weights @ meal_contexts.context_vectors(survey.svd)),
        text_embeddings=encoder.encode(names),
        nutrients=_profiles(table[list(AMOUNTS)], groups),
        subcategories=_flags(subcategories),
        preparations=_flags(preparations),
    )


def _profiles(amounts: pd.DataFrame, groups: np.ndarray) -> Floats:
    filled = amounts.fillna(amounts.groupby(groups).transform("median")).fillna(amounts.median())
    logs = np.log1p(filled.to_numpy(float))
    standard = (logs - logs.mean(axis=0)) / np.maximum(logs.std(axis=0), 1e-9)
    return standard @ np.linalg.svd(standard, full_matrices=False)[2][:COMPONENTS].T


def _flags(sets: Sequence[Collection[str]]) -> Bools:
    return meal_contexts.incidence(sets, sorted(set().union(*sets))).toarray() > 0
