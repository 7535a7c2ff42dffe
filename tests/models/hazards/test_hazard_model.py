import datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from core.arrays import unit
from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.hazards.features import HazardFeatures, Product
from core.models.hazards.keyed_counts import KeyedCounts
from core.models.hazards.model import HazardModel, features
from core.models.hazards.packaging import PackagingHazards
from core.models.hazards.train import TemporalDataset, train_hazard_model
from core.models.records.train import count_records
from core.paths import SHIPPED_CHECKPOINTS
from core.vocabulary.foods import FOODS, resolve_food
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substance, Substances

NAMES = ("aflatoxin", "mercury", "histamine", "novelty")
USUAL = [
    ("peanuts", "aflatoxin", "Egypt"),
    ("tuna", "mercury", "Spain"),
    ("tuna", "histamine", "Vietnam"),
]


def product_food(product):
    return resolve_food(product.split()[-1])


def food_in(product):
    return FOOD_POSITION[product_food(product).id]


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
            "food": product_food(product).id,
            "category": product_food(product).category,
            "origins": [origin],
            "materials": [],
        }
        for number, (year, product, substance, origin) in enumerate(rows)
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


def test_a_new_food_borrows_from_its_raw_commodity_and_not_from_others():
    evidence = TemporalDataset(work_of(history([2019], 5))).evidence(2020)
    products = [Product(name, None, FOOD_POSITION[name]) for name in ("peanut-oil", "rye-flour")]
    borrowed = evidence.sides(products)["raw commodity"].shares[-1]
    assert borrowed == pytest.approx(np.array([[1, 0, 0], [0, 0, 0]]), abs=0.01)


def test_a_packaging_material_is_shrunk_towards_all_packaging():
    rows = [("", -1, 100), ("", 3, 80), ("", 7, 20), ("glass", -1, 20), ("glass", 7, 20)]
    material, substance, count = map(np.array, zip(*rows, strict=True))
    others = {"kind": np.zeros(5, dtype=int), "year": np.full(5, 2020)}
    counts = {"material": material, "substance": substance, "count": count, **others}
    glass, unseen = (PackagingHazards(counts).record([each]) for each in ("glass", "wood"))
    assert (glass.notifications, glass.reported.tolist()) == (20, [0, 20])
    assert glass.probabilities == pytest.approx([0.4, 0.6])
    assert unseen.probabilities == pytest.approx([0.8, 0.2])
