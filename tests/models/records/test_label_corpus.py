from dataclasses import fields

import numpy as np
import pandas as pd

from core.models.records.label_corpus import LabelCorpus, build_corpus
from core.vocabulary.shelves import SHELVES, shelf_of_category
from core.vocabulary.substances import Substance, Substances

SUBSTANCES = Substances([Substance(name, name) for name in ("salt", "sugar", "butter", "peanut")])
PRODUCTS = pd.DataFrame(
    [
        ("Acme, Inc.", "Candy", "SUGAR, BUTTER (SALT, BLORP), SALT"),
        ("Bolt", "", "SALT"),
        ("Bolt", "Candy", "BLORP"),
        ("Bolt", "Cheese", "Organic sugar; butter [salt]. May contain peanuts."),
        ("ACME", "Cheese", "SALT, SUGAR"),
        ("ACME", "Cheese", "SALT, SUGAR"),
        ("Bolt", "Candy", "SALT," * 5000),
    ],
    columns=["brand", "category", "statement"],
)


def test_rows_and_groups():
    corpus, _ = build_corpus(PRODUCTS, SUBSTANCES)
    rows = [row.tolist() for row in np.split(corpus.substances, corpus.offsets[1:-1])]
    assert rows == [[1, 2, 0], [1, 2, 0], [0, 1], [0, 1]]
    shelves = [shelf_of_category(name) for name in ("Candy", "Cheese", "Cheese", "Cheese")]
    assert [SHELVES[position] for position in corpus.shelf] == shelves
    assert corpus.brand.tolist() == [0, 1, 0, 0]
    assert corpus.statement.tolist() == [0, 0, 1, 1]


def test_dropped_products_count_towards_recognition():
    corpus, _ = build_corpus(PRODUCTS, SUBSTANCES)
    assert (corpus.recognised, corpus.mentions) == (12, 15)


def test_round_trip(tmp_path):
    corpus, _ = build_corpus(PRODUCTS, SUBSTANCES)
    corpus.save(tmp_path / "corpus.safetensors")
    loaded = LabelCorpus.load(tmp_path / "corpus.safetensors")
    for field in fields(corpus):
        assert np.array_equal(getattr(loaded, field.name), getattr(corpus, field.name))


def test_nothing_recognised_gives_an_empty_corpus():
    assert len(build_corpus(PRODUCTS, Substances([]))[0]) == 0


def test_an_unknown_wording_on_enough_products_is_kept_with_its_shelves():
    _, rare = build_corpus(pd.concat([PRODUCTS, PRODUCTS]), SUBSTANCES)
    assert rare.names == ["blorp"]
    assert rare.declared[0, SHELVES.index(shelf_of_category("Candy"))] == rare.declared.sum() == 4
    assert build_corpus(PRODUCTS, SUBSTANCES)[1].names == []
