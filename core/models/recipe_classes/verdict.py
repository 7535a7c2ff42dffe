"""Decide a recipe's class: the gate, then the classifier, then the check for animal ingredients."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from core.arrays import largest, softmax
from core.models.recipe_classes.animal_ingredients import (
    AnimalFindings,
    AnimalIngredient,
    find_animal_ingredients,
)
from core.models.recipe_classes.ingredient_names import NOT_ALWAYS_VEGETARIAN, IngredientNames
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_gate import RecipeGate
from core.models.recipe_classes.recipe_words import stems, stems_and_words
from core.models.recipe_duplicates.ingredient_lines import UNITS, naming_stems
from core.sources.recipes import Recipe

NOT_VEGETARIAN = "not vegetarian"
_MIN_WORDS = 8

Diet = Literal["vegetarian", "vegan"]
# A user's own class is checked too if its name, as stems, has one of these.
_DIETS: dict[Diet, str] = {
    "vegetarian": r"\b(?:vegetarian|veggi|veg|meatless|meat free)\b",
    "vegan": r"\b(?:vegan|plant based)\b",
}

Cause = Literal[
    "too short",
    "not a recipe",
    "unlike its recipes",
    "no known word",
    "animal",
    "possible animal",
    "unknown ingredient",
    "no meat named",
    "not vegan",
    "imitation",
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


@dataclass(frozen=True, slots=True)
class RecipeJudge:
    """The three models that decide a recipe's class."""

    shipped: RecipeClassifier
    gate: RecipeGate
    names: IngredientNames

    def judge(self, recipe: Recipe, own: RecipeClassifier | None = None) -> RecipeVerdict:
        """Classify as vegetarian or meat, or into a user's classes with `own`."""
        if cause := _abstention_cause(self.gate, recipe, own):
            return RecipeVerdict("abstained", cause=cause)
        if own and not any(map(diet_of, own.classes)):
            return _predicted(own, self.gate, recipe, stems_and_words(recipe.text))
        findings = find_animal_ingredients(self.names, recipe)
        shown = None if own else findings.foods
        answer = _predicted(own or self.shipped, self.gate, recipe, findings.words, shown)
        diet = diet_of(answer.classes[0].name)
        if own and not diet:
            return answer
        if diet == "vegan":
            findings = find_animal_ingredients(self.names, recipe, vegan=True)
        if own and not self.gate.admits(stems(recipe.text)):  # in another language, all is unknown
            findings = replace(findings, unknown=())
        return _checked(replace(answer, animals=findings.found), findings, diet)


@lru_cache
def diet_of(name: str) -> Diet | None:
    """Return the diet that a class's name promises. "Vegan mains" has one, and "Non-veg" none."""
    words = " ".join(stems(name))
    if re.search(r"\b(?:no[nt]|un) ?(?:veg|plant)", words):
        return None
    return next((diet for diet, pattern in _DIETS.items() if re.search(pattern, words)), None)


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
    model: RecipeClassifier,
    gate: RecipeGate,
    recipe: Recipe,
    words: Sequence[tuple[str, str]],
    shown: Collection[str] | None = None,
) -> RecipeVerdict:
    """Classify `words`, the (stem, spelling) pairs of the recipe that the model is to read.

    The explanation has the stems in `shown`, or by default all but stop words, units and the like.
    """
    text, spelling = [stem for stem, _ in words], dict(reversed(words))
    known, votes = model.explain(text)
    probabilities = softmax(model.bias + votes.sum(axis=0))
    order = largest(probabilities, len(probabilities))
    weights = votes[:, order[0]] - votes[:, order[1]]
    ranked = (
        (model.lexicon.stems[known[at]], weights[at]) for at in largest(abs(weights), len(known))
    )
    ingredients = stems_and_words(" ".join(recipe.ingredients) or recipe.text)
    familiar = model.lexicon.position, gate.kitchen, UNITS, shown or ()
    unknown = (word for stem, word in ingredients if not any(stem in each for each in familiar))
    return RecipeVerdict(
        "classified",
        model.classes[order[0]],
        classes=tuple(ClassShare(model.classes[at], float(probabilities[at])) for at in order),
        words=tuple(
            WeightedWord(spelling[stem], float(weight))
            for stem, weight in ranked
            if (shown is None or stem in shown) and stem not in gate.plain and naming_stems(stem)
        ),
        unknown=tuple(dict.fromkeys(unknown)),
    )


def _checked(answer: RecipeVerdict, findings: AnimalFindings, diet: Diet | None) -> RecipeVerdict:
    """Keep the classifier's answer only if the ingredients agree. With no `diet`, it says meat."""
    if not diet and findings.has_meat:
        return answer
    overruled = replace(answer, status="uncertain", label=None, classes=(), words=(), unknown=())
    flesh = [each for each in answer.animals if each.kind in NOT_ALWAYS_VEGETARIAN]
    others = tuple(each.name for each in answer.animals if each not in flesh)
    if certain := tuple(each.name for each in flesh if each.certain):
        return replace(
            overruled, status="classified", label=NOT_VEGETARIAN, cause="animal", named=certain
        )
    if flesh:
        return replace(overruled, cause="possible animal", named=tuple(each.name for each in flesh))
    if diet == "vegan" and others:
        return replace(overruled, cause="not vegan", named=others)
    if findings.unknown:
        unknown = tuple(dict.fromkeys([*findings.unknown, *answer.unknown]))
        return replace(
            overruled, cause="unknown ingredient", named=findings.unknown, unknown=unknown
        )
    if not diet and findings.has_imitation:  # which is why it reads like a meat dish
        return replace(overruled, status="classified", label="vegetarian", cause="imitation")
    if not diet:
        return replace(overruled, cause="no meat named", words=answer.words, unknown=answer.unknown)
    return replace(answer, cause="rennet", named=others) if others else answer
