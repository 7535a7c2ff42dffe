"""A recipe classifier for a user's own classes, and how good it is on recipes it has not seen."""

from collections import Counter
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
from scipy.special import betaincinv

from core.arrays import Ints
from core.errors import InputError
from core.models.recipe_classes.model import METHOD_NAMES, Method, RecipeClassifier
from core.models.recipe_classes.recipe_fit import LabelledRecipes, best_of, fit_classifier
from core.models.recipe_classes.recipe_split import RecipeSplit, near_copies, split_groups
from core.models.recipe_classes.recipe_words import stems
from core.sources.recipes import Recipe, RecipeFile
from core.sources.tables import Rejection
from core.wording import counted, percent

MAX_TRAINING = 50_000
MAX_CLASSES = 100
MIN_CLASS_SIZE = 5  # recipes in a class


@dataclass(frozen=True, slots=True)
class ClassResult:
    """For one class: its recipes, how many were held out, and how many of those were right."""

    name: str
    recipes: int
    held_out: int
    right: int


@dataclass(frozen=True, slots=True)
class TrainedClassifier:
    """A trained classifier, and its accuracy on held-out recipes."""

    model: RecipeClassifier
    accuracy: float  # on the test recipes
    interval: tuple[float, float]  # 95%, Clopper-Pearson
    majority: float  # the accuracy there of always giving the commonest class of training
    classes: tuple[ClassResult, ...]
    validation: dict[Method, float]  # the accuracy of each method tried, which chose the model
    copies_apart: bool  # False if near copies had to go on both sides
    rejected: tuple[Rejection, ...]

    @property
    def held_out(self) -> int:
        """The number of test recipes."""
        return sum(each.held_out for each in self.classes)

    @property
    def headline(self) -> str:
        """The accuracy, its interval and the baseline, as two sentences."""
        low, high = map(percent, self.interval)
        return (
            f"Right on {percent(self.accuracy)} of {counted(self.held_out, 'held-out recipe')} "
            f"(95% interval {low} to {high}), against {percent(self.majority)} for always giving "
            f"the commonest class. Method: {METHOD_NAMES[self.model.method]}."
        )

    @property
    def warnings(self) -> list[str]:
        """Sentences that give any reason to distrust the accuracy."""
        found = []
        if self.interval[0] <= self.majority:
            found.append(
                "It is not clearly better than giving the commonest class: add more recipes."
            )
        if not self.copies_apart:
            found.append(
                "The recipes are so alike that near copies were held out, which flatters the "
                "figure."
            )
        return found


def train_recipe_model(file: RecipeFile, method: Method | None = None) -> TrainedClassifier:
    """Train a classifier on a file's labelled recipes, and test it on a fifth of them.

    With no `method`, logistic regression is fitted, and so is the Text-GCN if torch is installed.
    The better on validation recipes is kept. Raises InputError if there are too few recipes or
    classes, or too many.
    """
    methods = _methods_to_try(method)
    recipes, names, rejected = _usable_recipes(file)
    classes = tuple(name for name, _ in Counter(names).most_common())
    labels = np.array([classes.index(name) for name in names])
    texts = [stems(recipe.text) for recipe in recipes]
    lists = [" ".join(recipe.ingredients) or recipe.instructions for recipe in recipes]
    split = split_groups(near_copies([recipe.title for recipe in recipes], lists), labels)
    if not (copies_apart := _is_usable_split(split, labels)):
        first = {text: at for at, text in enumerate(dict.fromkeys(map(tuple, texts)))}
        split = split_groups(np.array([first[tuple(text)] for text in texts]), labels)
    if not _is_usable_split(split, labels):
        raise InputError("Too many of the recipes are copies of each other to hold any out.")
    data = LabelledRecipes(classes, texts, labels, split)
    fitted = [fit_classifier(data, each) for each in methods]
    model = best_of(fitted, data)
    right, tested = data.correct(model, split.test), labels[split.test]
    counts = (np.bincount(each, minlength=len(classes)) for each in (labels, tested, tested[right]))
    return TrainedClassifier(
        model,
        float(right.mean()),
        _clopper_pearson(int(right.sum()), int((~right).sum())),
        float((tested == np.bincount(labels[split.train]).argmax()).mean()),
        tuple(map(ClassResult, classes, *(each.tolist() for each in counts))),
        {each.method: float(data.correct(each, split.validation).mean()) for each in fitted},
        copies_apart,
        rejected,
    )


def _methods_to_try(asked: Method | None) -> list[Method]:
    """Only the Text-GCN needs torch, which is an optional package."""
    if find_spec("torch"):
        return [asked] if asked else list(METHOD_NAMES)
    if asked == "gcn":
        raise InputError(
            "The Text-GCN needs torch, which is not installed: choose logistic regression "
            "(“linear”), or run `pip install torch`."
        )
    return ["linear"]


def _usable_recipes(file: RecipeFile) -> tuple[list[Recipe], list[str], tuple[Rejection, ...]]:
    """Return the recipes to train on, their classes in one spelling each, and the rows left out."""
    if len(file.recipes) > MAX_TRAINING:
        raise InputError(f"Training is limited to {MAX_TRAINING:,} recipes: take a sample.")
    sizes = Counter(recipe.label.casefold() for recipe in file.recipes if recipe.label)
    if not sizes:
        raise InputError("No recipe has a class: head that column “label”, or give its heading.")
    recipes, rejected = [], list(file.rejected)
    for recipe in file.recipes:
        if not recipe.label:
            fault = "has no class"
        elif sizes[recipe.label.casefold()] < MIN_CLASS_SIZE:
            fault = f"is in “{recipe.label[:60]}”, which has fewer than {MIN_CLASS_SIZE} recipes"
        elif not stems(recipe.text):
            fault = "has no words"
        else:
            recipes.append(recipe)
            continue
        rejected.append(Rejection(recipe.row, f"Row {recipe.row} {fault}."))
    spelling = {recipe.label.casefold(): recipe.label for recipe in reversed(recipes)}
    if len(spelling) < 2:
        raise InputError(
            f"Training needs two or more classes of at least {MIN_CLASS_SIZE} recipes each."
        )
    if len(spelling) > MAX_CLASSES:
        raise InputError(f"There are {len(spelling):,} classes, and the limit is {MAX_CLASSES}.")
    names = [spelling[recipe.label.casefold()] for recipe in recipes]
    return recipes, names, tuple(sorted(rejected, key=lambda each: each.row))


def _is_usable_split(split: RecipeSplit, labels: Ints) -> bool:
    enough = 10 * len(split.test) >= len(labels) and len(split.validation) > 0
    return enough and all(len(set(labels[part])) > 1 for part in (split.train, split.test))


def _clopper_pearson(right: int, wrong: int) -> tuple[float, float]:
    low = betaincinv(right, wrong + 1, 0.025) if right else 0
    return float(low), float(betaincinv(right + 1, wrong, 0.975) if wrong else 1)
