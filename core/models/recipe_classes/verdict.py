"""Decide a recipe's class: the gate, then the classifier, then the check for animal ingredients."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from core.arrays import largest
from core.models.dish_taxonomy.matching import match_taxonomy
from core.models.recipe_classes.animal_ingredients import AnimalIngredient, find_animal_ingredients
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_gate import RecipeGate
from core.models.recipe_classes.recipe_words import stems, stems_and_words
from core.models.recipe_duplicates.ingredient_lines import UNITS
from core.sources.recipes import Recipe

NOT_VEGETARIAN = "not vegetarian"
_MEATLESS_CLASSES = ("vegetarian", "vegan")  # a user's own classes of these names are checked too
_MIN_WORDS = 8
_MAX_NAME_WORDS = 3  # a longer line is a remark or a step, not an ingredient's name

Cause = Literal[
    "too short",
    "not a recipe",
    "unlike its recipes",
    "no known word",
    "animal",
    "possible animal",
    "unknown ingredient",
    "no meat named",
    "rennet",
]


@dataclass(frozen=True, slots=True)
class ClassShare:
    """A class and its predicted probability."""

    name: str
    probability: float


@dataclass(frozen=True, slots=True)
class WeightedWord:
    """A word of the recipe, and how far it moved the prediction."""

    word: str
    weight: float  # added to the log-odds of the likeliest class against the next


@dataclass(frozen=True, slots=True)
class RecipeVerdict:
    """What was decided about a recipe. The analysis layer puts it into words."""

    status: Literal["classified", "uncertain", "abstained"]
    label: str | None = None
    cause: Cause | None = None  # why the classifier's answer was withheld, overruled or qualified
    named: tuple[str, ...] = ()  # the ingredients that `cause` refers to
    classes: tuple[ClassShare, ...] = ()
    words: tuple[WeightedWord, ...] = ()
    animals: tuple[AnimalIngredient, ...] = ()
    unknown: tuple[str, ...] = ()


def judge_recipe(
    shipped: RecipeClassifier, gate: RecipeGate, recipe: Recipe, own: RecipeClassifier | None = None
) -> RecipeVerdict:
    """Classify as vegetarian or meat with `shipped`, or into a user's classes with `own`."""
    if cause := _abstention_cause(gate, recipe, own):
        return RecipeVerdict("abstained", cause=cause)
    if own:
        answer = _predicted(own, gate, recipe, ())
        if answer.classes[0].name.lower() not in _MEATLESS_CLASSES:
            return answer
        known = shipped.lexicon.position
        return _checked_against_ingredients(
            replace(answer, animals=find_animal_ingredients(recipe, known).found)
        )
    findings = find_animal_ingredients(recipe, shipped.lexicon.position)
    answer = replace(_predicted(shipped, gate, recipe, findings.lookalikes), animals=findings.found)
    answer = _checked_against_ingredients(answer)
    if answer.label == "vegetarian" and (
        unknown := _unknown_ingredients(gate, recipe, answer.unknown)
    ):
        return RecipeVerdict(
            "uncertain", cause="unknown ingredient", named=unknown, unknown=answer.unknown
        )
    return answer


def _unknown_ingredients(
    gate: RecipeGate, recipe: Recipe, unknown: Collection[str]
) -> tuple[str, ...]:
    """List ingredients named only in unknown words, which may be meat in another language."""
    unmatched = {
        word for word in unknown if any(isinstance(part, str) for part in match_taxonomy(word))
    }
    lines = recipe.ingredients or re.split(r"[,;:\n]", recipe.instructions)
    found = (
        word
        for line in lines
        if gate.foods.isdisjoint(stems(line))
        and len(name := stems_and_words(re.split(r"[,(]", line)[0])) <= _MAX_NAME_WORDS
        for _, word in name
        if word in unmatched
    )
    return tuple(dict.fromkeys(found))


def _abstention_cause(
    gate: RecipeGate, recipe: Recipe, own: RecipeClassifier | None
) -> Cause | None:
    text = stems(recipe.text)
    coverage = own.lexicon.coverage(text) if own else 0
    if own and coverage >= max(own.usual_coverage, 0.5) and len(set(text) - gate.plain) > 1:
        return None  # like its own recipes, which may be in any language
    has_list = len(recipe.ingredients) > 1 or len(gate.foods.intersection(text)) > 2
    if not has_list and len(set(text)) < _MIN_WORDS:
        return "too short"
    if not gate.admits(text):
        return "unlike its recipes" if own else "not a recipe"
    if own and not any(stem in own.lexicon.position for stem in set(text) - gate.plain):
        return "no known word"
    return None


def _predicted(
    model: RecipeClassifier, gate: RecipeGate, recipe: Recipe, masked: Collection[str]
) -> RecipeVerdict:
    pairs = [(stem, word) for stem, word in stems_and_words(recipe.text) if stem not in masked]
    text, spelling = [stem for stem, _ in pairs], dict(reversed(pairs))
    probabilities = model.predict(text)
    order = largest(probabilities, len(probabilities))
    known, votes = model.explain(text)
    weights = votes[:, order[0]] - votes[:, order[1]]
    ingredients = stems_and_words(" ".join(recipe.ingredients) or recipe.text)
    familiar = model.lexicon.position, gate.kitchen, UNITS
    unknown = (word for stem, word in ingredients if not any(stem in each for each in familiar))
    return RecipeVerdict(
        "classified",
        model.classes[order[0]],
        classes=tuple(ClassShare(model.classes[at], float(probabilities[at])) for at in order),
        words=tuple(
            WeightedWord(spelling[model.lexicon.stems[known[at]]], float(weights[at]))
            for at in largest(abs(weights), len(weights))
            if model.lexicon.stems[known[at]] not in gate.plain
        ),
        unknown=tuple(dict.fromkeys(unknown)),
    )


def _checked_against_ingredients(answer: RecipeVerdict) -> RecipeVerdict:
    """Keep the classifier's answer only if the animal ingredients found agree with it."""
    says_meat = answer.label == "meat"
    if says_meat and any(each.kind == "meat" for each in answer.animals):
        return answer
    overruled = replace(answer, status="uncertain", label=None, classes=(), words=(), unknown=())
    if certain := tuple(each.name for each in answer.animals if each.certain):
        return replace(
            overruled, status="classified", label=NOT_VEGETARIAN, cause="animal", named=certain
        )
    if possible := tuple(each.name for each in answer.animals if each.kind != "rennet"):
        return replace(overruled, cause="possible animal", named=possible)
    if says_meat:
        return replace(overruled, cause="no meat named", words=answer.words, unknown=answer.unknown)
    if answer.animals:
        return replace(answer, cause="rennet", named=tuple(each.name for each in answer.animals))
    return answer
