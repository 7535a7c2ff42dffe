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
    """Recipes as lists of stems, with each one's position in `classes`.

    A `part` is an array of recipe positions, such as `split.test`.
    """

    classes: tuple[str, ...]
    texts: Sequence[Stems]
    labels: Ints
    split: RecipeSplit

    def texts_of(self, part: Ints) -> list[Stems]:
        return [self.texts[at] for at in part]

    def logits(self, model: RecipeClassifier, part: Ints) -> Floats:
        """Return the model's logits (recipes in `part`, classes)."""
        return np.array([model.logits(text) for text in self.texts_of(part)])

    def correct(self, model: RecipeClassifier, part: Ints) -> Bools:
        """Return whether the model classifies each recipe in `part` correctly."""
        return self.logits(model, part).argmax(axis=1) == self.labels[part]


def fit_classifier(
    data: LabelledRecipes, method: Method, options: "TrainingOptions | None" = None
) -> RecipeClassifier:
    """Train on the training recipes, and calibrate on the validation ones. "gcn" needs torch."""
    texts, labels = data.texts_of(data.split.train), data.labels[data.split.train]
    lexicon = TfidfVocabulary.fit(texts)
    if method == "gcn":
        from core.models.common.fitting import TrainingOptions
        from core.models.recipe_classes.text_gcn import fit_text_gcn

        model = fit_text_gcn(data.classes, lexicon, texts, labels, options or TrainingOptions())
    else:
        model = _fit_linear(data.classes, lexicon, texts, labels)
    validation = data.split.validation
    model = model.scaled(sharpness(data.logits(model, validation), data.labels[validation]))
    coverage = np.quantile([lexicon.coverage(text) for text in data.texts_of(validation)], 0.01)
    return replace(model, usual_coverage=float(coverage))


def best_of(models: Sequence[RecipeClassifier], data: LabelledRecipes) -> RecipeClassifier:
    """Return the model that is most accurate on the validation recipes, the first if tied."""
    return max(models, key=lambda model: data.correct(model, data.split.validation).sum())


def sharpness(logits: Floats, labels: Ints) -> float:
    """Return the inverse temperature with the least cross-entropy for logits (recipes, classes).

    The targets are smoothed as in Platt (1999), so that a few recipes, all classified correctly, do
    not give a probability of 1.
    """
    count, classes = logits.shape
    targets = (count * np.eye(classes)[labels] + 2 / classes) / (count + 2)

    def loss(power: float) -> float:
        return -float((targets * log_softmax(np.exp(power) * logits, axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 1.5), method="bounded").x))


def _fit_linear(
    classes: tuple[str, ...], lexicon: TfidfVocabulary, texts: Sequence[Stems], labels: Ints
) -> RecipeClassifier:
    features, targets = lexicon.matrix(texts), np.eye(len(classes))[labels]
    words = len(lexicon.stems)

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(words + 1, -1)
        votes, bias = weights[:-1], weights[-1]
        logs = log_softmax(features @ votes + bias, axis=1)
        errors = np.exp(logs) - targets
        gradient = np.vstack([features.T @ errors + PENALTY * votes, errors.sum(axis=0)])
        return PENALTY / 2 * (votes**2).sum() - (targets * logs).sum(), gradient.ravel()

    start = np.zeros((words + 1) * len(classes))
    found = minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}
    )
    weights = found.x.reshape(words + 1, -1)
    no_layers = np.zeros((words, 0)), np.zeros((0, len(classes)))
    return RecipeClassifier(classes, lexicon, weights[:-1], weights[-1], *no_layers)
