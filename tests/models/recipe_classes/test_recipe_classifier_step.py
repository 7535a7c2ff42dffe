from core.models.recipe_classes.train import LABEL_WORDS, labelled_by_tags, masked_texts
from core.sources.recipes import Recipe
from core.sources.recipes.tagged import TaggedRecipe


def test_only_a_recipe_tagged_one_way_is_an_example():
    tags = [{"vegan"}, {"duck", "easy"}, {"fish"}, {"vegetarian", "bacon"}, set()]
    tagged = [TaggedRecipe(Recipe("", (), "", row=at), frozenset(t)) for at, t in enumerate(tags)]
    assert [(recipe.row, side) for recipe, side in labelled_by_tags(tagged)] == [(0, 0), (1, 1)]


def test_label_words_are_masked_in_every_part_and_spelling():
    recipe = Recipe("VEGAN Meat-free pie", ("2 veggies", "ham"), "Vegetarians omit meats.")
    assert masked_texts([recipe], LABEL_WORDS) == [["free", "pie", "ham", "omit"]]
