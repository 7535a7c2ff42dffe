import datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from core.arrays import unit
from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.hazards.features import HazardFeatures, Product, food_in
from core.models.hazards.keyed_counts import KeyedCounts
from core.models.hazards.model import HazardModel, features
from core.models.hazards.train import TemporalDataset, train_hazard_model
from core.models.records.train import count_records
from core.vocabulary.foods import FOODS
from core.vocabulary.substances import Substance, Substances

NAMES = ("aflatoxin", "mercury", "histamine", "novelty")
USUAL = [
    ("peanuts", "aflatoxin", "Egypt"),
    ("tuna", "mercury", "Spain"),
    ("tuna", "histamine", "Vietnam"),
]


def work_of(rows):
    substances = Substances([Substance(name, name) for name in NAMES])
    incidents = pd.DataFrame(
        {
            "incident": number,
            "source": "rasff",
            "scope": "food",
            "reference": f"{year}.{number}",
            "date": pd.Timestamp(datetime.date(year, 6, 1)),
            "year": year,
            "substance": substance,
            "hazard_category": "mycotoxins",
            "product": product,
            "food": FOODS[food_in(product)].id,
            "category": FOODS[food_in(product)].category,
            "origins": [origin],
        }
        for number, (year, product, substance, origin) in enumerate(rows)
    )
    corpus = SimpleNamespace(substances=[0], shelf=[0], offsets=[0, 1])
    random = np.random.default_rng(0)
    return SimpleNamespace(
        incidents=incidents,
        substances=substances,
        records=count_records(corpus, incidents, substances),
        text_embeddings=np.eye(len(NAMES), dtype=np.float32),
        texts={"foods": unit(random.normal(size=(len(FOODS), 8))).astype(np.float32)},
        encoder=SimpleNamespace(encode=lambda texts: np.ones((len(texts), 8))),
        options=TrainingOptions(),
    )


def history(years, repeats):
    return [(year, *row) for year in years for row in USUAL * repeats]


def inputs(evidence, *products):
    return features(evidence, products, evidence.sides(products))


def test_a_saved_model_gives_calibrated_shares_by_food_and_origin(tmp_path):
    context = work_of(history(range(2017, 2021), 150))
    assert train_hazard_model(context, tmp_path) == {"notifications": 1800, "hazards": 3}
    model = HazardModel.load(tmp_path)
    evidence = HazardFeatures(
        model.basis, context.records.reports, context.text_embeddings, KeyedCounts.of(())
    )
    asked = [("peanuts", None), ("tuna", None), ("tuna", "Vietnam")]
    products = [Product(name, origin, food_in(name)) for name, origin in asked]
    expected = [[1, 0, 0], [0, 0.5, 0.5], [0, 0, 1]]
    assert model.ranker.predict(inputs(evidence, *products)) == pytest.approx(
        np.array(expected), abs=0.15
    )


def test_no_feature_sees_its_own_year_or_a_later_one():
    earlier = history((2018, 2019), 3)
    later = [(year, "smoked tuna", "novelty", "Spain") for year in (2020, 2021)]
    asked = Product("smoked tuna", "Spain", food_in("tuna"))
    without, including = (
        inputs(TemporalDataset(work_of(rows)).evidence(2020), asked)
        for rows in (earlier, earlier + later)
    )
    assert np.array_equal(without.own, including.own)
    assert np.array_equal(without.shared, including.shared)


def test_one_year_is_too_little(tmp_path):
    with pytest.raises(InputError, match="two different years"):
        train_hazard_model(work_of(history([2020], 2)), tmp_path)
