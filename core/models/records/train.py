"""Reduce labels and incidents to the counts that ship."""

from pathlib import Path

import numpy as np
import pandas as pd

from core.models.common.storage import Columns
from core.models.records.label_corpus import LabelCorpus, build_corpus
from core.models.records.model import Records
from core.models.records.origin_references import OriginReferences
from core.models.training_context import Metrics, TrainingContext
from core.sources.labels import read_products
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


def latest_by_origin(incidents: pd.DataFrame, substances: Substances) -> OriginReferences:
    rows = incidents.explode("origins").rename(columns={"origins": "origin"})
    columns = ["substance", "food", "origin", "reference"]
    rows = rows.dropna(subset=columns).sort_values(["date", "reference"], ascending=False)
    rows = rows.assign(
        substance=rows["substance"].map(substances.position), food=rows["food"].map(FOOD_POSITION)
    )
    latest = rows.drop_duplicates(columns[:3]).sort_values(columns[:3])
    return OriginReferences(_columns(latest[columns]))


def _tally(table: pd.DataFrame, *by: str) -> Columns:
    return _columns(table.groupby(list(by)).size().reset_index(name="count"))


def _columns(table: pd.DataFrame) -> Columns:
    return {name: np.array(table[name].tolist()) for name in table.columns}


def parse_labels(context: TrainingContext, out: Path) -> Metrics:
    """Write every label as a list of substances, and the counts of rare names."""
    corpus, rare = build_corpus(read_products(context.data), context.substances)
    corpus.save(out / "corpus.safetensors")
    table = pd.DataFrame({"name": rare.names, "declared": list(rare.declared)})
    table.to_parquet(out / "rare_names.parquet")
    return {"products": len(corpus), "mentions recognised": corpus.recognised / corpus.mentions}


def train_records(context: TrainingContext, out: Path) -> Metrics:
    """Write the counts of products and incidents for each substance."""
    records = count_records(context.corpus, context.incidents, context.substances)
    records.save(out)
    latest_by_origin(context.incidents, context.substances).save(out)
    return {
        "declared substances": int((records.products > 0).sum()),
        "reported substances": int((records.incidents > 0).sum()),
    }
