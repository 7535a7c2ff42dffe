"""A tiny gate, trained and measured on made-up taxonomies with an encoder of letter runs."""

from itertools import product
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from core.models.gate import evaluate as abstention
from core.models.gate.examples import english_words, read_gate_texts, training_examples
from core.models.gate.train import train_gate

STEMS = ["meth", "eth", "prop", "but", "chlor", "brom", "fluor", "nitr", "sulf", "phen", "benz"]
NAMES = [
    "o".join(parts[:2]) + parts[2] for parts in product(STEMS, STEMS, ["ol", "ine", "ate", "ide"])
]
COUNTRIES = ["Peru", "Chile", "Brazil", "Mexico", "Turkey"]
WORDS = ["".join(parts) for parts in product("bdghkw", "aeiou", "mnrsw", ["ing", "ship", "ward"])]


class LetterEncoder:
    def encode(self, texts):
        runs = HashingVectorizer(analyzer="char", ngram_range=(3, 3), n_features=64)
        return runs.transform(texts).toarray()

    @property
    def tokenizer(self):
        ranks = {word: rank for rank, word in enumerate(["[PAD]", "##ing", *WORDS])}
        return SimpleNamespace(get_vocab=lambda: ranks)


ENCODER = LetterEncoder()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "knowledge").mkdir()
    terms = [("chebi", name, name, [f"{name} salt"], []) for name in NAMES]
    terms += [("chebi", "p", "subatomic particle", [], []), ("chebi", "m", "muon", [], ["p"])]
    columns = ["source", "id", "name", "synonyms", "parent_ids"]
    pd.DataFrame(terms, columns=columns).to_parquet(folder / "knowledge/hierarchies.parquet")
    texts = [("wikipedia", name, f"{name} is a compound used as a dye in food.") for name in NAMES]
    texts += [("wikipedia", name, f"{name} is a country.") for name in COUNTRIES]
    columns = ["source", "name", "text"]
    pd.DataFrame(texts, columns=columns).to_parquet(folder / "knowledge/descriptions.parquet")
    return folder


def test_the_gate_learns(data):
    refused = abstention.measure_abstention(train_gate(data, ENCODER, seed=0), data, ENCODER)
    assert refused["substance names"].mean() < 0.1
    assert refused["substance descriptions"].mean() < 0.1
    assert refused["gibberish"].mean() > 0.75
    assert refused["general words"].mean() > 0.9


def test_the_baseline_judges_the_same_texts(data):
    refused = abstention.measure_baseline(data, ENCODER, seed=0)
    sets = abstention.held_out_sets(data, ENCODER)
    assert {name: len(r) for name, r in refused.items()} == {n: len(t) for n, t in sets.items()}
    assert refused["gibberish"].mean() > refused["substance names"].mean()


def test_no_held_out_text_is_trained_on(data):
    english = english_words(ENCODER)
    material = read_gate_texts(data, english, held_out=False)
    seen = {example.text.lower() for example in training_examples(Random(0), material, english)}
    seen |= set(material.names["name"]) | set(material.descriptions["text"].str.lower())
    for texts in abstention.held_out_sets(data, ENCODER).values():
        assert texts
        assert seen.isdisjoint(text.lower() for text in texts)


def test_other_branches_and_articles_are_left_out(data):
    sides = [read_gate_texts(data, WORDS, held_out=side) for side in (False, True)]
    assert {name for side in sides for name in side.names["name"]} == set(NAMES)
    assert {name for side in sides for name in side.descriptions["name"]} == set(NAMES)


def test_best_threshold_parts_the_two_sides():
    scores = np.array([0.9, 0.1, 0.6, 0.3, 0.2])
    assert abstention.best_threshold(scores, scores > 0.5) == 0.6
