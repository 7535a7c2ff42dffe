"""Which class a recipe is in, and the words behind the answer."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.analysis.recipes.animal_ingredients import Animal, read_animals
from core.analysis.substance.describe_substance import listed, percent
from core.arrays import largest
from core.models.checkpoints import Checkpoints
from core.models.meals.salient_features import other_words
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_gate import RecipeGate
from core.models.recipe_classes.recipe_words import spelt, stems
from core.models.recipe_duplicates.ingredient_lines import UNITS
from core.sources.recipes import Recipe

NOT_VEGETARIAN = "not vegetarian"
CAUTION = (
    "Vegetarian here allows eggs, dairy and honey. A recipe does not show what is inside a "
    "bought ingredient, so check its label before you rely on this for a diet or a menu."
)
_WITHOUT_FLESH = ("vegetarian", "vegan")  # a user's own classes are checked too
_FEWEST_WORDS = 8
_LONGEST_NAME = 3  # words; more are a remark or a step


@dataclass(frozen=True, slots=True)
class ClassShare:
    name: str
    probability: float


@dataclass(frozen=True, slots=True)
class WeightedWord:
    word: str
    weight: float  # added to the log-odds of the likeliest class against the next


@dataclass(frozen=True, slots=True)
class ClassAnswer:
    recipe: Recipe
    status: Literal["classified", "uncertain", "abstained"]
    label: str | None = None  # None unless classified
    reason: str = ""
    classes: tuple[ClassShare, ...] = ()  # likeliest first; empty where the model is overruled
    words: tuple[WeightedWord, ...] = ()  # strongest first, without the likes of "the"
    animals: tuple[Animal, ...] = ()
    unknown: tuple[str, ...] = ()  # words of the ingredients that the model has not learnt

    @property
    def probability(self) -> float | None:
        return self.classes[0].probability if self.classes else None

    @property
    def headline(self) -> str:
        if self.probability is None:
            return self.reason
        return f"Predicted: {self.label} ({percent(self.probability)}). {self.reason}".strip()


def classify_recipe(
    models: Checkpoints, recipe: Recipe, own: RecipeClassifier | None = None
) -> ClassAnswer:
    """Vegetarian or meat, or with `own` one of that model's classes."""
    shipped, gate = models.model(RecipeClassifier.load), models.model(RecipeGate.load)
    return classify_with(shipped, gate, recipe, own)


def classify_with(
    shipped: RecipeClassifier, gate: RecipeGate, recipe: Recipe, own: RecipeClassifier | None = None
) -> ClassAnswer:
    if reason := _why_not(gate, recipe, own):
        return ClassAnswer(recipe, "abstained", reason=reason)
    if own:
        answer = _predicted(own, gate, recipe, ())
        if answer.classes[0].name.lower() not in _WITHOUT_FLESH:
            return answer
        known = shipped.lexicon.position
        return _checked(replace(answer, animals=read_animals(recipe, known).found))
    reading = read_animals(recipe, shipped.lexicon.position)
    answer = replace(_predicted(shipped, gate, recipe, reading.lookalikes), animals=reading.found)
    answer = _checked(answer)
    if answer.label == "vegetarian" and (strange := _strange(gate, recipe, answer.unknown)):
        reason = f"It may not be vegetarian: foodrisk does not know {_quoted(strange)}."
        return ClassAnswer(recipe, "uncertain", reason=reason, unknown=answer.unknown)
    return answer


def _strange(gate: RecipeGate, recipe: Recipe, unknown: Collection[str]) -> list[str]:
    """Ingredients named only in unknown words, which may be meat in another language."""
    doubtful = set(filter(other_words, unknown))
    lines = recipe.ingredients or re.split(r"[,;:\n]", recipe.instructions)
    found = (
        word
        for line in lines
        if gate.foods.isdisjoint(stems(line))
        and len(name := spelt(re.split(r"[,(]", line)[0])) <= _LONGEST_NAME
        for _, word in name
        if word in doubtful
    )
    return list(dict.fromkeys(found))


def _why_not(gate: RecipeGate, recipe: Recipe, own: RecipeClassifier | None) -> str:
    text = stems(recipe.text)
    coverage = own.lexicon.coverage(text) if own else 0
    if own and coverage >= max(own.usual_coverage, 0.5) and len(set(text) - gate.plain) > 1:
        return ""  # like its own recipes, which may be in any language
    has_list = len(recipe.ingredients) > 1 or len(gate.foods.intersection(text)) > 2
    if not has_list and len(set(text)) < _FEWEST_WORDS:
        return "This is too short to be a recipe: give the ingredients, and the method if you can."
    if not gate.admits(text):
        like = "in English, or like those that the model learnt from" if own else "in English"
        return f"This does not read as a recipe {like}."
    if own and not any(stem in own.lexicon.position for stem in set(text) - gate.plain):
        return "The model has learnt none of this recipe's words."
    return ""


def _predicted(
    model: RecipeClassifier, gate: RecipeGate, recipe: Recipe, masked: Collection[str]
) -> ClassAnswer:
    pairs = [(stem, word) for stem, word in spelt(recipe.text) if stem not in masked]
    text, spelling = [stem for stem, _ in pairs], dict(reversed(pairs))
    probabilities = model.predict(text)
    order = largest(probabilities, len(probabilities))
    known, votes = model.explain(text)
    weights = votes[:, order[0]] - votes[:, order[1]]
    ingredients = spelt(" ".join(recipe.ingredients) or recipe.text)
    familiar = model.lexicon.position, gate.kitchen, UNITS
    unknown = (word for stem, word in ingredients if not any(stem in each for each in familiar))
    return ClassAnswer(
        recipe,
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


def _checked(answer: ClassAnswer) -> ClassAnswer:
    """The model's answer stands only if the ingredients bear it out."""
    says_meat = answer.label == "meat"
    if says_meat and any(each.kind == "meat" for each in answer.animals):
        return answer
    overruled = replace(answer, status="uncertain", label=None, classes=(), words=(), unknown=())
    if certain := [each.name for each in answer.animals if each.certain]:
        reason = f"Not vegetarian: it has {_quoted(certain)}."
        return replace(overruled, status="classified", label=NOT_VEGETARIAN, reason=reason)
    if doubtful := [each.name for each in answer.animals if each.kind != "rennet"]:
        return replace(overruled, reason=f"It may not be vegetarian: check {_quoted(doubtful)}.")
    if says_meat:
        reason = "It reads like a meat dish, but names no meat that foodrisk knows: check it."
        return replace(overruled, reason=reason, words=answer.words, unknown=answer.unknown)
    if answer.animals:
        cheeses = _quoted([each.name for each in answer.animals])
        reason = f"Strict vegetarians avoid {cheeses}, made with animal rennet."
        return replace(answer, reason=reason)
    return answer


def _quoted(ingredients: Sequence[str]) -> str:
    names = [f"“{each}”" for each in ingredients]
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])
