"""Embed the texts that the other models train on."""

from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints, unit
from core.models.common.storage import save_arrays
from core.models.text_embeddings.model import TextEmbeddings
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.foods import FOODS
from core.vocabulary.names import read_rows
from core.vocabulary.query import opening
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance

DESCRIPTIONS = 2  # for each substance


def embed_texts(context: TrainingContext, out: Path) -> Metrics:
    """Write the sentence embeddings of names, descriptions, shelves and foods."""
    written = dict(read_rows(Path(__file__).with_name("descriptions.txt")))

    def describe(substance: Substance) -> list[str]:
        public = context.knowledge.descriptions([substance.name, *substance.synonyms])
        texts = filter(None, [written.get(substance.name), *(each.text for each in public)])
        return list(map(opening, islice(texts, DESCRIPTIONS)))

    descriptions = pd.DataFrame(
        [(at, text) for at, each in enumerate(context.substances) for text in describe(each)],
        columns=["substance", "text"],
    )
    descriptions.to_parquet(out / "descriptions.parquet")
    texts = {
        "names": [substance.name for substance in context.substances],
        "descriptions": descriptions["text"].tolist(),
        "rare_names": context.rare_names["name"].tolist(),
        "shelves": [f"{shelf.name}, {shelf.aisle}" for shelf in SHELVES],
        "foods": [f"{food.name}, {food.category}" for food in FOODS],
    }
    vectors = {name: context.encoder.encode(group) for name, group in texts.items()}
    save_arrays(out / "texts.safetensors", vectors)
    owner = descriptions["substance"].to_numpy()
    text_embeddings = with_best_descriptions(vectors["names"], vectors["descriptions"], owner)
    TextEmbeddings(text_embeddings).save(out)
    return {"described substances": len(set(owner))}


def with_best_descriptions(names: Floats, described: Floats, owner: Ints) -> Floats:
    """Add each substance's first description to its name, and return unit vectors.

    `names` is (substances, features), `described` is (descriptions, features), and `owner` gives
    each description's substance. A user's name and description are combined in the same way.
    """
    substances, first = np.unique(owner, return_index=True)
    vectors = names.copy()
    vectors[substances] += described[first]
    return unit(vectors)
