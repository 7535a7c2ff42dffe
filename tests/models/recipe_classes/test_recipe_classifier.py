from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save

from core.arrays import softmax
from core.errors import InputError
from core.models.common.fitting import TrainingOptions, to_numpy
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_fit import (
    LabelledRecipes,
    best_of,
    fit_classifier,
    sharpness,
)
from core.models.recipe_classes.recipe_split import balanced, near_copies, split_groups
from core.models.recipe_classes.recipe_words import TfidfVocabulary
from core.models.recipe_classes.text_gcn import TextGcn, text_graph, word_edges

CLASSES = ("soup", "cake", "salad")


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    labels = np.arange(90) % 3
    texts = [
        [f"{CLASSES[label]}{n}" for n in random.integers(8, size=4)]
        + [f"any{n}" for n in random.integers(30, size=8)]
        for label in labels
    ]
    return LabelledRecipes(CLASSES, texts, labels, split_groups(np.arange(90), labels))


@pytest.mark.parametrize("method", ["linear", "gcn"])
def test_each_method_classifies_new_recipes_and_survives_saving(data, method):
    model = fit_classifier(data, method)
    assert data.correct(model, data.split.test).mean() > 0.9
    again = RecipeClassifier.from_bytes(model.to_bytes(), "f")
    assert (again.method, again.classes) == (method, CLASSES)
    assert again.predict(data.texts[0]) == pytest.approx(model.predict(data.texts[0]), abs=1e-5)
    assert again.predict(["unheard"]) == pytest.approx(softmax(model.bias), abs=1e-5)
    assert best_of([model.scaled(-1), model], data) is model


def test_a_recipe_that_joins_the_graph_gets_what_the_network_gives(data):
    lexicon = TfidfVocabulary.fit(data.texts)
    graph, degrees = text_graph(lexicon, data.texts)
    network = TextGcn(graph, len(lexicon.stems), len(lexicon.stems), 3, TrainingOptions()).eval()
    frozen = network.export(CLASSES, lexicon, degrees)
    assert data.logits(frozen, np.arange(90)) == pytest.approx(to_numpy(network()), abs=1e-6)


def test_word_edges_are_positive_pmi():
    texts = [["a", "b"], ["a", "b", "b"], ["c", "d"], ["a", "c"]]
    lexicon = TfidfVocabulary.fit(texts)
    assert lexicon.stems == ("a", "b", "c", "d")
    ab, cd = np.log(2 * 4 / (3 * 2)), np.log(1 * 4 / (2 * 1))
    expected = np.array([[0, ab, 0, 0], [ab, 0, 0, 0], [0, 0, 0, cd], [0, 0, cd, 0]])
    assert word_edges(lexicon, texts).toarray() == pytest.approx(expected)


@pytest.mark.parametrize(("right", "wrong", "expected"), [(800, 200, 0.8), (8, 0, 0.9)])
def test_calibration_gives_the_share_that_is_right(right, wrong, expected):
    logits = np.tile([9.0, 0.0], (right + wrong, 1))
    by = sharpness(logits, np.repeat([0, 1], [right, wrong]))
    assert softmax(by * logits)[0, 0] == pytest.approx(expected, abs=0.005)


def test_a_file_that_is_not_a_model_is_refused(data):
    model = fit_classifier(data, "linear")
    files = [
        b"",
        b"title,ingredients",
        model.to_bytes()[:-9],
        save({"votes": np.zeros(3)}),
        replace(model, classes=CLASSES[:2]).to_bytes(),
        replace(model, bias=model.bias * np.nan).to_bytes(),
    ]
    for each in files:
        with pytest.raises(InputError, match="not a recipe model"):
            RecipeClassifier.from_bytes(each, "f")


def test_near_copies_share_a_group():
    cake = "flour sugar butter eggs milk vanilla salt cocoa baking powder"
    titles = ["Cake", "Gateau", "CAKES", "", ""]
    lists = [cake, f"2 {cake} walnuts", "carrot oil", "leek potato", "flour sugar butter"]
    assert near_copies(titles, lists).tolist() == [0, 0, 0, 1, 2]


def test_a_split_keeps_groups_whole_and_can_be_balanced():
    groups = np.arange(300) // 3
    labels = (groups % 4 == 0).astype(int)
    split = split_groups(groups, labels)
    assert sum(len(set(groups[part])) for part in split.parts) == 100
    assert [len(part) for part in split.parts] == pytest.approx([195, 45, 60], abs=6)
    assert [labels[part].mean() for part in balanced(split, labels).parts] == [0.5] * 3
