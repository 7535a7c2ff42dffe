import datetime

import numpy as np
import pytest

from core.errors import InputError
from core.models.hazards.features import HazardFeatures, Product
from core.models.hazards.model import HazardModel, features
from core.models.hazards.notification_counts import NotificationCounts
from core.models.hazards.packaging import PackagingHazards
from core.models.hazards.train import TemporalDataset, train_hazard_model
from core.models.records.model import ImportedIncident
from core.vocabulary.foods import resolve_food
from core.vocabulary.places import FOOD_POSITION


def food_in(product):
    return FOOD_POSITION[resolve_food(product).id]


def evidence_of(basis, context, imported=()):
    counts = NotificationCounts.of(imported, context.substances)
    return HazardFeatures(basis, counts, context.text_embeddings)


def inputs(evidence, *products):
    return features(evidence, products, evidence.sides(products))


def test_a_saved_model_gives_calibrated_shares_by_food_and_origin(tmp_path, context_of, usual):
    context = context_of(usual(range(2017, 2021), 150, months=(2, 6, 10)))
    assert train_hazard_model(context, tmp_path) == {"notifications": 5400, "hazards": 3}
    model = HazardModel.load(tmp_path)
    evidence = evidence_of(model.basis, context)
    asked = [("peanuts", None), ("tuna", None), ("tuna", "Vietnam")]
    products = [Product(name, origin, food_in(name)) for name, origin in asked]
    expected = [[1, 0, 0], [0, 0.5, 0.5], [0, 0, 1]]
    assert model.ranker.predict(inputs(evidence, *products)) == pytest.approx(
        np.array(expected), abs=0.15
    )


def test_no_feature_sees_its_own_month_or_a_later_one(context_of, usual):
    earlier = [*usual((2018, 2019), 3), (2020, 2, "tuna", "mercury", "Spain")]
    later = [(*month, "smoked tuna", "novelty", "Spain") for month in ((2020, 3), (2021, 1))]
    asked = Product("smoked tuna", "Spain", food_in("tuna"))
    without, including = (
        inputs(list(TemporalDataset(context_of(rows)).months(2020))[1][0], asked)
        for rows in (earlier + usual([2020], 1), earlier + later)
    )
    assert np.array_equal(without.own, including.own)
    assert np.array_equal(without.shared, including.shared)


def test_imports_count_with_the_recency_of_their_month(context_of, usual):
    context = context_of(usual([2019], 1))
    basis, tuna = TemporalDataset(context).basis(2020), food_in("tuna")

    def weights(volume):
        """Of the months' mercury and histamine in tuna, with three months between them."""
        rows = [(1, tuna, 1), (4, tuna, 2)] + [(month, 0, 0) for month in (2, 3, 4)] * volume
        imported = [
            ImportedIncident("RASFF", "", datetime.date(2020, month, 9), "", food, 0, (at,), ())
            for month, food, at in rows
        ]
        with_them, without = (
            evidence_of(basis, context, own).by_food[0, tuna, 1:3]
            for own in (imported, imported[2:])
        )
        return with_them - without

    assert weights(200) == pytest.approx([0.5, 1], abs=0.01)
    assert weights(2000) == pytest.approx([0.5, 1], abs=0.01)  # a month is at most a month
    assert weights(1) == pytest.approx([1, 1], abs=0.01)  # a handful ages nothing


def test_one_year_is_too_little(tmp_path, context_of, usual):
    with pytest.raises(InputError, match="two different years"):
        train_hazard_model(context_of(usual([2020], 2)), tmp_path)


def test_a_new_food_borrows_from_its_raw_commodity_and_not_from_others(context_of, usual):
    context = context_of(usual([2019], 5))
    evidence = evidence_of(TemporalDataset(context).basis(2020), context)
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
