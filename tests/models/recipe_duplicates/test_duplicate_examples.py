from dataclasses import replace
from random import Random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core import paths
from core.models.recipe_duplicates.evaluate import scored_row
from core.models.recipe_duplicates.examples import SHARES, PhotoCosines, judged_pairs, make_examples
from core.models.recipe_duplicates.model import DuplicateModel
from core.models.recipe_duplicates.train import CollectionSplit, fit_lexicon
from core.sources.recipes import read_recipes

SAMPLE = read_recipes(
    (paths.ROOT / "dashboard/recipes/recipe_examples.csv").read_bytes(), "r"
).recipes


def test_no_recipe_is_judged_twice_and_the_test_set_is_large_enough():
    pairs = judged_pairs()
    assert len({row for pair in pairs for row in (pair.first, pair.second)}) == 2 * len(pairs)
    assert sum(pair.split == "test" for pair in pairs) >= 200


def test_judged_recipes_and_their_copies_are_kept_out(tmp_path):
    lists = {judged_pairs()[0].first: ["salt"], -1: ["salt"], -2: ["pepper"]}
    blank = {"title": "", "instructions": "", "author": "", "source": "", "tags": []}
    rows = [{"id": row, "ingredients": lines, **blank} for row, lines in lists.items()]
    (tmp_path / "recipes").mkdir()
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "recipes" / "tagged_recipes.parquet")
    split = CollectionSplit.read(tmp_path)
    assert [each.row for each in split.train + split.held_out] == [-2]


def test_an_ingredient_that_names_dishes_is_prominent():
    lexicon = fit_lexicon([*SAMPLE] * 20, seed=0)
    assert lexicon.prominence_of("lentil") > 0.8
    assert lexicon.prominence_of("salt") < 0.05


def test_examples_are_seeded_and_the_shipped_model_mostly_agrees(models):
    model = models.model(DuplicateModel.load)
    recipes = [replace(each, title="Supper") for each in SAMPLE]
    cosines = PhotoCosines(np.array([0.9]), np.array([0.3]))
    first, second = (make_examples(recipes, model.lexicon, cosines, 200, Random(0)) for _ in "12")
    assert np.array_equal(first.features, second.features)
    assert set(first.kinds) == set(SHARES)
    assert ((model.score(first.features) >= 0.5) == first.duplicate).mean() > 0.8


def test_f1_precision_and_recall():
    called, duplicate = np.array([[1, 1, 0, 0, 0] * 20, [1, 0, 1, 1, 0] * 20], dtype=bool)
    scores = scored_row("", "ours", called, duplicate).scores
    assert [each.value for each in scores.values()] == pytest.approx([0.4, 0.5, 1 / 3])
