from types import SimpleNamespace

import numpy as np
import pandas as pd

from core.models.places.train import unrelated_rare_names
from core.models.records.label_corpus import LabelCorpus
from core.models.records.model import Records
from core.models.records.train import count_records
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.places import FOOD_POSITION, SHELF_POSITION
from core.vocabulary.substances import Substance, Substances

SUBSTANCES = Substances(
    [
        Substance("carrot-juice", "carrot juice", family="carrot"),
        Substance("dye", "dye", family="dye"),
    ]
)
CORPUS = LabelCorpus(
    np.array([0, 1, 2]), np.array([0, 0]), np.array([3, 3]), np.zeros(2), np.zeros(2), 2, 2
)
INCIDENTS = pd.DataFrame(
    [
        ("rasff", "food", "2020.1", "2020-01-01", "paprika", "herbs and spices", ["Peru", "Spain"]),
        ("rasff", "food", "2022.10", "2022-01-01", "paprika", "confectionery", ["Peru"]),
        ("rasff", "food", "2021.1", "2021-01-01", "paprika", "herbs and spices", []),
        ("literature", "food", None, None, "turmeric", None, []),
        ("rasff", "food contact", "2021.2", "2021-01-01", None, "food contact materials", ["Peru"]),
    ],
    columns=["source", "scope", "reference", "date", "food", "category", "origins"],
).assign(substance="dye", year=2020)


def test_counts_survive_saving(tmp_path):
    count_records(CORPUS, INCIDENTS, SUBSTANCES).save(tmp_path)
    records = Records.load(tmp_path, 2)
    assert records.declared[0, 3] == records.declared.sum() == 2
    assert records.incidents.tolist() == [0, 4]
    assert records.reported[1, FOOD_POSITION["paprika"]] == 3
    assert records.reported_by_category[1, CATEGORIES.index("herbs and spices")] == 3
    assert records.on_shelves[1, SHELF_POSITION["herbs & spices"]] == 4
    assert records.is_adulterant.tolist() == [False, True]
    assert dict(zip(records.origins["origin"], records.origins["count"], strict=True)) == {
        "Peru": 2,
        "Spain": 1,
    }
    assert records.references["reference"].tolist() == ["2022.10", "2021.1"]
    assert records.not_food["scope"].tolist() == ["food contact"]


def test_rare_names_of_a_held_out_family_are_not_taught():
    context = SimpleNamespace(
        substances=SUBSTANCES,
        records=count_records(CORPUS, INCIDENTS, SUBSTANCES),
        rare_names={"name": ["purple carrots", "Carrot-juice blend", "parsnip juice"]},
    )
    assert unrelated_rare_names(context, np.array([True, False])).tolist() == [False, False, True]
