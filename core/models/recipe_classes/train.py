"""Train the shipped classifier, of vegetarian against meat, on the recipe sites' own tags."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.models.recipe_classes.compile_names import compile_names
from core.models.recipe_classes.ingredient_names import IngredientNames
from core.models.recipe_classes.model import METHOD_NAMES
from core.models.recipe_classes.recipe_fit import LabelledRecipes, best_of, fit_classifier
from core.models.recipe_classes.recipe_gate import RecipeGate
from core.models.recipe_classes.recipe_split import RecipeSplit, balanced, near_copies, split_groups
from core.models.recipe_classes.recipe_words import stems
from core.models.recipe_duplicates.ingredient_lines import UNITS
from core.models.training_context import Metrics, TrainingContext
from core.sources.recipes import Recipe
from core.sources.recipes.tagged import TaggedRecipe, read_tagged_recipes

CLASSES = ("vegetarian", "meat")
VEGETARIAN_TAGS = ("vegetarian", "vegan")
MEAT_TAGS = (
    *("meat", "beef", "pork", "chicken", "lamb", "turkey"),
    *("poultry", "bacon", "sausage", "ham", "duck", "veal"),
)
# These state the class. Chicken and beef are tags too, but they are also what is in the dish.
LABEL_WORDS = (
    *("vegetarian", "vegan", "veggie", "veg", "nonvegetarian", "pescatarian"),
    *("meat", "meatless", "meaty", "poultry"),
)

_ASIDE = re.compile(r"\([^()]*\)|,.*")


def labelled_by_tags(tagged: Sequence[TaggedRecipe]) -> list[tuple[Recipe, int]]:
    """Pair each recipe with its position in `CLASSES`, skipping those with both tags or none."""
    sides = (
        (each.recipe, [not each.tags.isdisjoint(tags) for tags in (VEGETARIAN_TAGS, MEAT_TAGS)])
        for each in tagged
    )
    return [(recipe, side.index(True)) for recipe, side in sides if sum(side) == 1]


def masked_texts(recipes: Sequence[Recipe], words: Collection[str]) -> list[list[str]]:
    """Return each recipe's stems, without units and those of `words`."""
    masked = {*stems(" ".join(words)), *UNITS}  # a unit tells the site, and not the dish
    return [stems(recipe.text, masked) for recipe in recipes]


def vegetarian_or_meat(tagged: Sequence[TaggedRecipe]) -> tuple[list[Recipe], LabelledRecipes]:
    """Return the labelled recipes, and their texts with a balanced split."""
    examples = labelled_by_tags(tagged)
    recipes, labels = [recipe for recipe, _ in examples], np.array([at for _, at in examples])
    lists = [" ".join(recipe.ingredients) or recipe.instructions for recipe in recipes]
    groups = near_copies([recipe.title for recipe in recipes], lists)
    split = balanced(split_groups(groups, labels), labels)
    return recipes, LabelledRecipes(CLASSES, masked_texts(recipes, LABEL_WORDS), labels, split)


def fit_gate(
    tagged: Sequence[TaggedRecipe], recipes: Sequence[Recipe], split: RecipeSplit
) -> RecipeGate:
    """Fit the gate to every recipe that is not held out, including those of neither class."""
    held_out = {recipes[at].row for part in (split.validation, split.test) for at in part}
    train = [each.recipe for each in tagged if each.recipe.row not in held_out]
    named = [
        [stem for line in recipe.ingredients for stem in stems(_ASIDE.sub("", line))[-1:]]
        for recipe in train
    ]
    texts = [stems(recipe.text) for recipe in train]
    return RecipeGate.fit(texts, named, stems(" ".join(ENGLISH_STOP_WORDS)))


def fit_names(
    context: TrainingContext, recipes: Sequence[Recipe], data: LabelledRecipes
) -> IngredientNames:
    """Compile the names of ingredients. Of the recipes, only those of the training split count."""
    train = data.split.train
    vegetarian, meat = (
        [recipes[at] for at in train[data.labels[train] == side]] for side in (0, 1)
    )
    return compile_names(context, vegetarian, meat)


def train_recipe_classifier(context: TrainingContext, out: Path) -> Metrics:
    """Write the gate, and whichever method is more accurate on validation recipes."""
    tagged = read_tagged_recipes(context.data)
    recipes, data = vegetarian_or_meat(tagged)
    models = [fit_classifier(data, method, context.options) for method in METHOD_NAMES]
    best_of(models, data).save(out)
    fit_gate(tagged, recipes, data.split).save(out)
    accuracies = {
        f"validation accuracy, {model.method}": data.correct(model, data.split.validation).mean()
        for model in models
    }
    return {"recipes": len(data.split.train), **accuracies}


def train_ingredient_names(context: TrainingContext, out: Path) -> Metrics:
    """Write the table of ingredients' names and origins."""
    names = fit_names(context, *vegetarian_or_meat(read_tagged_recipes(context.data)))
    names.save(out)
    return {"names": len(names.origins)}
