"""Fit a recipe classifier by either method, calibrate it, and choose on validation recipes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from core.arrays import Bools, Floats, Ints
from core.models.recipe_classes.model import Method, RecipeClassifier
from core.models.recipe_classes.recipe_split import RecipeSplit
from core.models.recipe_classes.recipe_words import Stems, TfidfVocabulary

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

PENALTY = 0.01  # on the squared weights, against the summed loss


@dataclass(frozen=True, slots=True)
class LabelledRecipes:
    classes: tuple[str, ...]
    texts: Sequence[Stems]
    labels: Ints
    split: RecipeSplit

    def texts_of(self, part: Ints) -> list[Stems]:
        return [self.texts[at] for at in part]

    def logits(self, model: RecipeClassifier, part: Ints) -> Floats:
        return np.array([model.logits(text) for text in self.texts_of(part)])

    def right(self, model: RecipeClassifier, part: Ints) -> Bools:
        return self.logits(model, part).argmax(axis=1) == self.labels[part]


def fit_classifier(
    data: LabelledRecipes, method: Method, options: "TrainingOptions | None" = None
) -> RecipeClassifier:
    texts, labels = data.texts_of(data.split.train), data.labels[data.split.train]
    lexicon = TfidfVocabulary.fit(texts)
    if method == "gcn":
        from core.models.common.fitting import TrainingOptions
        from core.models.recipe_classes.text_gcn import fit_text_gcn

        model = fit_text_gcn(data.classes, lexicon, texts, labels, options or TrainingOptions())
    else:
        model = _fit_linear(data.classes, lexicon, texts, labels)
    validation = data.split.validation
    model = model.sharpened(sharpness(data.logits(model, validation), data.labels[validation]))
    coverage = np.quantile([lexicon.coverage(text) for text in data.texts_of(validation)], 0.01)
    return replace(model, usual_coverage=float(coverage))


def best_of(models: Sequence[RecipeClassifier], data: LabelledRecipes) -> RecipeClassifier:
    """The most accurate on the validation recipes, and the first of equals."""
    return max(models, key=lambda model: data.right(model, data.split.validation).sum())


def sharpness(logits: Floats, labels: Ints) -> float:
    """The inverse temperature that fits best.

    As in Platt (1999), one imagined mistake keeps a few recipes, all right, from giving certainty.
    """
    count, classes = logits.shape
    wanted = (count * np.eye(classes)[labels] + 2 / classes) / (count + 2)

    def loss(power: float) -> float:
        return -float((wanted * log_softmax(np.exp(power) * logits, axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 1.5), method="bounded").x))


def _fit_linear(
    classes: tuple[str, ...], lexicon: TfidfVocabulary, texts: Sequence[Stems], labels: Ints
) -> RecipeClassifier:
    features, wanted = lexicon.matrix(texts), np.eye(len(classes))[labels]
    words = len(lexicon.stems)

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(words + 1, -1)
        votes, bias = weights[:-1], weights[-1]
        logs = log_softmax(features @ votes + bias, axis=1)
        errors = np.exp(logs) - wanted
        slope = np.vstack([features.T @ errors + PENALTY * votes, errors.sum(axis=0)])
        return PENALTY / 2 * (votes**2).sum() - (wanted * logs).sum(), slope.ravel()

    start = np.zeros((words + 1) * len(classes))
    found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": 200})
    weights = found.x.reshape(words + 1, -1)
    no_layers = np.zeros((words, 0)), np.zeros((0, len(classes)))
    return RecipeClassifier(classes, lexicon, weights[:-1], weights[-1], *no_layers)
