import datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from core.arrays import unit
from core.models.common.fitting import TrainingOptions
from core.models.records.train import count_records
from core.paths import SHIPPED_CHECKPOINTS
from core.vocabulary.foods import FOODS, resolve_food
from core.vocabulary.substances import Substance, Substances

NAMES = ("aflatoxin", "mercury", "histamine", "novelty")
USUAL = [
    ("peanuts", "aflatoxin", "Egypt"),
    ("tuna", "mercury", "Spain"),
    ("tuna", "histamine", "Vietnam"),
]


def product_food(product):
    return resolve_food(product.split()[-1])


def small_context(rows):
    """A stand-in for TrainingContext, from rows of (year, month, product, substance, origin)."""
    substances = Substances([Substance(name, name) for name in NAMES])
    incidents = pd.DataFrame(
        {
            "incident": number,
            "source": "rasff",
            "scope": "food",
            "reference": f"{year}.{number}",
            "date": pd.Timestamp(datetime.date(year, month, 1)),
            "year": year,
            "substance": substance,
            "hazard_category": "mycotoxins",
            "product": product,
            "food": product_food(product).id,
            "category": product_food(product).category,
            "origins": [origin],
            "materials": [],
        }
        for number, (year, month, product, substance, origin) in enumerate(rows)
    )
    corpus = SimpleNamespace(substances=[0], shelf=[0], offsets=[0, 1])
    random = np.random.default_rng(0)
    return SimpleNamespace(
        folder=SHIPPED_CHECKPOINTS,
        incidents=incidents,
        substances=substances,
        records=count_records(corpus, incidents, substances),
        text_embeddings=np.eye(len(NAMES), dtype=np.float32),
        texts={"foods": unit(random.normal(size=(len(FOODS), 8))).astype(np.float32)},
        encoder=SimpleNamespace(encode=lambda texts: np.ones((len(texts), 8))),
        options=TrainingOptions(),
    )


@pytest.fixture
def context_of():
    return small_context


@pytest.fixture
def usual():
    """Rows in which each usual notification is repeated in some months of each year."""
    return lambda years, repeats, months=(6,): [
        (year, month, *row) for year in years for month in months for row in USUAL * repeats
    ]
