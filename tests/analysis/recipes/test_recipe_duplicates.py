import io
import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from core import paths
from core.analysis.recipes import describe_duplicates
from core.analysis.recipes.differences import differences, plain
from core.analysis.recipes.duplicates import (
    Duplicates,
    GroupMember,
    compare_recipes,
    find_duplicates,
)
from core.errors import EncoderError
from core.models.recipe_duplicates.model import DuplicateModel
from core.sources.photos import uploaded_photos
from core.sources.recipes import Recipe, read_recipes, recipe_of_text

SAMPLE = read_recipes(
    (paths.ROOT / "dashboard/recipes/recipe_examples.csv").read_bytes(), "r"
).recipes
BANANA, LOAF, PUMPKIN, SOUP, *_, GUACAMOLE, _, SALSA = SAMPLE
GROUPS = [[5, 6, 7], [2, 3], [9, 10]]
FRENCH = Recipe("Soupe", ("2 poireaux", "3 navets", "du beurre"), "Faites revenir les légumes.")


def rows(found):
    return [[each.recipe.row for each in group] for group in found.groups]


def photos(*names):
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "PNG")
    return uploaded_photos(
        {**dict.fromkeys(names, file.getvalue()), "bad.png": file.getvalue()[:45]}, []
    )


@pytest.fixture(autouse=True)
def encoded(monkeypatch):
    """The photos that reached the image network, which sees them all as one."""
    seen = []
    encode = lambda photo: seen.append(photo) or np.ones(1)  # noqa: E731
    monkeypatch.setattr("core.analysis.recipes.photos.encode_photo", encode)
    return seen


@pytest.mark.parametrize("extras", [{}, {"author": "Ada", "photo": "a.png"}])
def test_every_pair_in_either_order_with_or_without_one_author_and_photo(models, extras):
    for first, second in itertools.combinations([replace(r, **extras) for r in SAMPLE], 2):
        one = compare_recipes(first, second, models, photos("a.png"))
        assert one.duplicate == any({first.row, second.row} <= set(each) for each in GROUPS)
        assert one.score == pytest.approx(
            compare_recipes(second, first, models, photos("a.png")).score
        )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("", "", None), ("Ada", "", None), ("Anonymous", "anonymous", None), ("Ada", " ADA", 1)],
)
def test_a_missing_author_or_photo_is_no_match(models, first, second, expected):
    pair = replace(BANANA, author=first), replace(LOAF, author=second)
    found = compare_recipes(*pair, models, photos()).similarities
    assert (found.author, found.photo) == (expected, None)


def test_only_a_photo_that_both_have_lifts_a_doubtful_score(models):
    def scores(*names):
        """Of a comparison and of a search. Without ingredients, the words leave room for doubt."""
        pair = [
            replace(recipe, ingredients=(), author="", photo=name)
            for recipe, name in zip((GUACAMOLE, SAMPLE[8]), names, strict=True)
        ]
        [group] = find_duplicates(pair, models, photos("a.png")).groups
        return [compare_recipes(*pair, models, photos("a.png")).score, group[1].score]

    shared = scores("a.png", "a.png")
    for names in ("", ""), ("a.png", ""), ("lost.png", "lost.png"):
        assert np.less(scores(*names), shared).all()


@pytest.mark.parametrize(
    "strip",
    [
        lambda recipe: replace(recipe, title=""),
        lambda recipe: replace(recipe, instructions=""),
        lambda recipe: replace(recipe, ingredients=()),
        lambda recipe: recipe_of_text(recipe.text),
    ],
)
def test_with_a_part_or_the_headings_missing(models, strip):
    assert compare_recipes(strip(GUACAMOLE), strip(SAMPLE[8]), models).duplicate
    assert not compare_recipes(strip(GUACAMOLE), strip(SALSA), models).duplicate


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (BANANA, recipe_of_text("asdf qwer\nzxcv lkjh"), "second text has too few"),
        (FRENCH, BANANA, "first text has too few"),
        (replace(BANANA, ingredients=()), replace(LOAF, instructions=""), "only ingredients"),
    ],
)
def test_abstentions(models, first, second, reason):
    comparison = compare_recipes(first, second, models)
    assert comparison.duplicate is None
    assert reason in comparison.reason


def test_differences_are_paired_and_marked(models):
    second = replace(LOAF, ingredients=(*LOAF.ingredients[:4], "12 eggs", "1 cup milk"))
    found = compare_recipes(BANANA, second, models).differences
    changes = {plain(each.first) or plain(each.second): each.change for each in found}
    assert changes["250 g plain flour"] == "scaled"
    assert changes["2 eggs"] == "amount"
    assert (changes["1/2 tsp salt"], changes["1 cup milk"]) == ("only first", "only second")
    assert [span.text for span in found[0].second if span.differs] == ["Grandma's best", "loaf"]


TEXT = st.text("ab 1/2.,:\né<", max_size=12)


@settings(derandomize=True, deadline=None)
@given(*[st.builds(Recipe, TEXT, st.lists(TEXT.filter(bool), max_size=4).map(tuple), TEXT)] * 2)
def test_marking_loses_no_text(models, first, second):
    found = differences(first, second, models.model(DuplicateModel.load).lexicon)
    for recipe, side in ((first, "first"), (second, "second")):
        shown = filter(None, (plain(getattr(each, side)) for each in found))
        written = filter(None, [recipe.title, *recipe.ingredients, recipe.instructions])
        assert sorted(shown) == sorted(written)


def test_a_placeholder_and_one_author_change_no_group(models, encoded):
    assert rows(find_duplicates(SAMPLE, models)) == GROUPS
    alike = [replace(each, author="Ada", photo="a.png") for each in SAMPLE]
    found = find_duplicates(alike, models, photos("a.png"))
    assert rows(found) == GROUPS
    assert "placeholder" in found.notes[0]
    assert encoded == []


def test_bad_photos_are_noted_and_the_rest_goes_on(models):
    names = ["bad.png", "gone.png", "https://example.org/a.png", *[""] * 7]
    recipes = [replace(each, photo=name) for each, name in zip(SAMPLE, names, strict=True)]
    found = find_duplicates(recipes, models, photos())
    assert rows(found) == GROUPS
    for note, said in zip(found.notes, ("not fetched", "damaged", "not uploaded"), strict=True):
        assert said in note


def test_without_the_image_network_the_words_still_answer(models, monkeypatch):
    def fail(_):
        raise EncoderError("No image model.")

    monkeypatch.setattr("core.analysis.recipes.photos.encode_photo", fail)
    pair = (replace(each, photo="a.png") for each in (BANANA, LOAF))
    comparison = compare_recipes(*pair, models, photos("a.png"))
    assert (comparison.duplicate, comparison.notes) == (True, ("No image model.",))


def test_hundreds_of_edited_copies_are_one_group_and_a_variant_is_another(models):
    recipes = [
        replace(each, instructions=f"{each.instructions} Serves {number}.")
        for number in range(150)
        for each in (BANANA, PUMPKIN)
    ]
    found = find_duplicates(recipes, models)
    assert sorted(rows(found)) == [[BANANA.row] * 150, [PUMPKIN.row] * 150]
    assert found.pairs_scored < 7 * len(recipes)


def test_unread_recipes_match_only_word_for_word(models):
    stubs = [Recipe(title, (), "See website.", row=7) for title in ("Tea", "Beef stew")]
    found = find_duplicates([FRENCH, replace(FRENCH, title="Potage", row=1), *stubs], models)
    assert rows(found) == [[0, 1]]
    assert "3 recipes with too few English cooking words" in found.notes[0]


def test_a_doubtful_group_is_marked_and_not_counted_as_removable():
    def group(score, *recipes):
        return tuple(GroupMember(each, score) for each in recipes)

    groups = (group(1, SOUP, SOUP), group(0.9, BANANA, LOAF), group(0.6, GUACAMOLE, SALSA))
    found = Duplicates(9, groups, 3, ())
    verdicts = describe_duplicates.group_table(found)["Verdict"][::2].tolist()
    assert verdicts == ["exact copies", "duplicates", "doubtful: check"]
    assert "1 is doubtful" in describe_duplicates.headline(found)
    assert describe_duplicates.headline(found).endswith("would remove 2.")
