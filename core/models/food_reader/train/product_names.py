"""Real product names, each with the group that its source files it under."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from core.models.food_reader.lexicon import WordCounts
from core.models.food_reader.tokens import tokenise
from core.sources.incidents.rasff import read_notifications
from core.vocabulary.categories import SCOPE_OF_CATEGORY, current_category
from core.vocabulary.shelves import shelf_of_category
from core.vocabulary.tables import singular, words

FIRST_TEST_YEAR = 2022  # no notification of this year or later is read in training
_PER_SHELF = 450
_FEWEST_USES = 2
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class ProductName:
    text: str
    group: str  # a RASFF category, a shelf or an SR28 food group
    source: str  # "rasff", "usda" or "sr28"
    brand: str = ""


def read_product_names(data: Path, seed: int) -> list[ProductName]:
    """RASFF's products before the test years, a sample of each USDA shelf, and all of SR28."""
    names = {}
    for each in read_notifications(data):
        category = current_category(each.category)
        known = SCOPE_OF_CATEGORY.get(category or "") in ("food", "food contact")
        if each.product and category and known and each.date.year < FIRST_TEST_YEAR:
            names[each.product.casefold()] = ProductName(each.product, category, "rasff")
    columns = ["description", "branded_food_category", "brand_owner"]
    usda = pd.read_parquet(data / "labels" / "usda_branded.parquet", columns=columns).fillna("")
    shelves = {name: shelf_of_category(name) for name in usda["branded_food_category"].unique()}
    usda["shelf"] = usda["branded_food_category"].map({k: v.name for k, v in shelves.items() if v})
    usda = usda.dropna().drop_duplicates("description").sample(frac=1, random_state=seed)
    sampled = usda.groupby("shelf").head(_PER_SHELF)[["description", "shelf", "brand_owner"]]
    sr28 = pd.read_parquet(data / "nutrition" / "usda_sr28.parquet", columns=["name", "food_group"])
    return [
        *names.values(),
        *(ProductName(text, shelf, "usda", brand) for text, shelf, brand in sampled.to_numpy()),
        *(ProductName(text, group, "sr28") for text, group in sr28.to_numpy()),
    ]


def count_words(data: Path, products: list[ProductName]) -> dict[str, WordCounts]:
    """How many product names have each word, and how many encyclopaedia entries."""
    usda = pq.read_table(data / "labels" / "usda_branded.parquet", columns=["description"])
    names = {*usda["description"].drop_null().to_pylist(), *(each.text for each in products)}
    written = Counter(word for name in names for word in set(_WORD.findall(name.casefold())))
    in_foods: Counter[str] = Counter()
    for word, count in written.items():
        for token in tokenise(word):
            in_foods[token.word] += count
    texts = pq.read_table(data / "knowledge" / "descriptions.parquet", columns=["source", "text"])
    in_prose: Counter[str] = Counter()
    for source, text in zip(*texts.to_pydict().values(), strict=True):
        if "wikipedia" in source or source == "wordnet":
            in_prose.update({singular(word) for word in set(words(text)) if word.isalpha()})
    return {
        word: WordCounts(in_foods[word], in_prose[word])
        for word in in_foods.keys() | in_prose.keys()
        if max(in_foods[word], in_prose[word]) >= _FEWEST_USES
    }
