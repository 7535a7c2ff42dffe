"""Which class a recipe is in, and the words behind the answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.models.checkpoints import Checkpoints
from core.models.recipe_classes.animal_ingredients import AnimalIngredient
from core.models.recipe_classes.ingredient_names import IngredientNames
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_gate import RecipeGate
from core.models.recipe_classes.verdict import Cause, ClassShare, RecipeJudge, WeightedWord, diet_of
from core.sources.recipes import Recipe
from core.wording import listed, percent

_CHECK_LABELS = (
    "A recipe does not show what is inside a bought ingredient, so check its label before you rely "
    "on this for a diet or a menu."
)
CAUTION = f"Vegetarian here allows eggs, dairy and honey. {_CHECK_LABELS}"
_REASONS: dict[Cause, str] = {
    "too short": "This is too short to be a recipe: give the ingredients, and the method if "
    "you can.",
    "not a recipe": "This does not read as a recipe in English.",
    "unlike its recipes": "This does not read as a recipe in English, or like those that the model "
    "learnt from.",
    "no known word": "The model has learnt none of this recipe's words.",
    "animal": "Not vegetarian: it has {}.",
    "possible animal": "It may not be vegetarian: check {}.",
    "unknown ingredient": "It may not be vegetarian: foodrisk does not know {}.",
    "no meat named": "It reads like a meat dish, but names no meat that foodrisk knows: check it.",
    "not vegan": "It reads like a vegan dish, but may not be one: check {}.",
    "imitation": "Vegetarian: it reads like a meat dish, but its meat is an imitation.",
    "rennet": "Strict vegetarians avoid {}, made with animal rennet.",
}


@dataclass(frozen=True, slots=True)
class ClassAnswer:
    """A recipe's class, or the reason why none is given, with the evidence."""

    recipe: Recipe
    status: Literal["classified", "uncertain", "abstained"]
    label: str | None = None  # None unless classified
    reason: str = ""
    classes: tuple[ClassShare, ...] = ()  # likeliest first; empty where the model is overruled
    words: tuple[WeightedWord, ...] = ()  # strongest first, without stop words and units
    animals: tuple[AnimalIngredient, ...] = ()
    unknown: tuple[str, ...] = ()  # words of the ingredients that the model does not know

    @property
    def probability(self) -> float | None:
        """The likeliest class's probability, or None if the classifier's answer is not used."""
        return self.classes[0].probability if self.classes else None

    @property
    def headline(self) -> str:
        """The answer as one or two sentences."""
        if self.probability is None:
            return self.reason
        return f"Predicted: {self.label} ({percent(self.probability)}). {self.reason}".strip()


def classify_recipe(
    models: Checkpoints, recipe: Recipe, own: RecipeClassifier | None = None
) -> ClassAnswer:
    """Classify a recipe as vegetarian or meat, or with `own` into that model's classes.

    A vegetarian or vegan answer is checked against the ingredients' origins. A text that is not a
    recipe gets the status "abstained".
    """
    shipped, gate = models.model(RecipeClassifier.load), models.model(RecipeGate.load)
    verdict = RecipeJudge(shipped, gate, models.model(IngredientNames.load)).judge(recipe, own)
    reason = _REASONS[verdict.cause] if verdict.cause else ""
    return ClassAnswer(
        recipe,
        verdict.status,
        verdict.label,
        reason.format(_quoted(verdict.named)) if verdict.named else reason,
        verdict.classes,
        verdict.words,
        verdict.animals,
        verdict.unknown,
    )


def caution_for(own: RecipeClassifier | None) -> str:
    """Return the limits of an answer about a diet, or "" if `own` has no such class."""
    if not own:
        return CAUTION
    return _CHECK_LABELS if any(map(diet_of, own.classes)) else ""


def _quoted(ingredients: Sequence[str]) -> str:
    names = [f"“{each}”" for each in ingredients]
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])
