"""Reduce labels and incidents to the counts that ship."""

import numpy as np
import pandas as pd

from core.models.records import Records
from core.models.storage import Columns
from core.training.label_corpus import LabelCorpus
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substances

REFERENCES = 2  # for each substance and food


def count_records(corpus: LabelCorpus, incidents: pd.DataFrame, substances: Substances) -> Records:
    mentions = pd.DataFrame(
        {"substance": corpus.substances, "shelf": np.repeat(corpus.shelf, np.diff(corpus.offsets))}
    )
    incidents = incidents.assign(substance=incidents["substance"].map(substances.position))
    in_food = incidents[incidents["food"].notna()]
    own_category = in_food["food"].map({food.id: food.category for food in FOODS})
    category = in_food["category"].where(in_food["category"].isin(CATEGORIES), own_category)
    in_food = in_food.assign(
        food=in_food["food"].map(FOOD_POSITION),
        category=category.map(CATEGORIES.index),
        literature=in_food["source"] == "literature",
    )
    origins = in_food.explode("origins").rename(columns={"origins": "origin"})
    latest = (
        in_food[in_food["reference"].notna()]
        .sort_values(["date", "reference"], ascending=False)
        .groupby(["substance", "food"])
        .head(REFERENCES)
        .sort_values(["substance", "food"], kind="stable")
    )
    not_food = incidents[incidents["scope"].isin(["feed", "food contact"])]
    return Records(
        size=len(substances),
        labels=_tally(mentions, "substance", "shelf"),
        reports=_tally(in_food, "substance", "food", "category", "literature", "year"),
        origins=_tally(origins, "substance", "food", "origin"),
        references=_columns(latest[["substance", "food", "reference"]]),
        not_food=_tally(not_food, "substance", "scope"),
    )


def _tally(table: pd.DataFrame, *by: str) -> Columns:
    return _columns(table.groupby(list(by)).size().reset_index(name="count"))


def _columns(table: pd.DataFrame) -> Columns:
    return {name: np.array(table[name].tolist()) for name in table.columns}
