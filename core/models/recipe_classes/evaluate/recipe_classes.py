"""Vegetarian or meat, from a recipe's text (Muppala, Table 1)."""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.metrics import f1_score

from core.arrays import Ints, softmax
from core.models.common.fitting import TrainingOptions, to_numpy
from core.models.common.metrics import calibration, mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score, Target
from core.models.recipe_classes import text_gcn
from core.models.recipe_classes.evaluate.answers import answer_tables
from core.models.recipe_classes.evaluate.lstm import lstm_classes
from core.models.recipe_classes.model import METHOD_NAMES, RecipeClassifier
from core.models.recipe_classes.recipe_fit import LabelledRecipes, best_of, fit_classifier
from core.models.recipe_classes.recipe_words import TfidfVocabulary, stems
from core.models.recipe_classes.train import (
    CLASSES,
    LABEL_WORDS,
    MEAT_TAGS,
    fit_gate,
    fit_names,
    masked_texts,
    vegetarian_or_meat,
)
from core.models.recipe_classes.verdict import RecipeJudge
from core.models.training_context import TrainingContext
from core.sources.recipes import Recipe
from core.sources.recipes.tagged import read_tagged_recipes

_MASKED, _METHOD_ONLY = "With every meat tag word masked", "From the method alone"


def run(context: TrainingContext) -> Result:
    """Measure each classifier on a balanced test set, and then the answer that a user sees."""
    tagged = read_tagged_recipes(context.data)
    recipes, data = vegetarian_or_meat(tagged)
    masked = replace(data, texts=masked_texts(recipes, LABEL_WORDS + MEAT_TAGS))
    methods = [Recipe("", (), recipe.instructions) for recipe in recipes]
    harder = {
        _MASKED: masked,
        _METHOD_ONLY: replace(data, texts=masked_texts(methods, LABEL_WORDS)),
    }
    models = [fit_classifier(data, method, context.options) for method in METHOD_NAMES]
    ours, test = best_of(models, data), data.split.test
    row = partial(_row, data)
    fitted = [
        row(
            "Text-GCN, for new recipes" if model.method == "gcn" else METHOD_NAMES[model.method],
            "ours" if model is ours else "variant",
            _classes(model, data),
            {
                name: _classes(fit_classifier(other, model.method, context.options), other)
                for name, other in harder.items()
            },
        )
        for model in models
    ]
    lstm = lstm_classes(data, context.options), {_MASKED: lstm_classes(masked, context.options)}
    rows = [
        ResultRow("Text-GCN", "paper", dict.fromkeys(("Accuracy", "Weighted F1"), Score(0.74))),
        ResultRow("LSTM", "paper", dict.fromkeys(("Accuracy", "Weighted F1"), Score(0.66))),
        row("Always vegetarian", "baseline", np.zeros_like(data.labels), {}),
        row("Meat if it names a meat tag word", "baseline", _by_tag_words(data), {}),
        row("LSTM", "reproduction", *lstm),
        row(
            "Text-GCN, test recipes in the graph",
            "reproduction",
            _in_graph(data, context.options),
            {},
        ),
        *fitted,
    ]
    sizes = "{:,} recipes train, {:,} choose and calibrate the model, and {:,} test".format(
        *map(len, data.split.parts)
    )
    note = (
        f"{sizes}, each half vegetarian and half meat by the sites' tags. Near copies stay on one "
        "side. The input is the title, ingredients and method, less units and words that state the "
        'class, such as "vegan". The masked column also leaves out the meat tags, such as "beef". '
        "The paper reads only the method of 5,000 Food.com recipes, with a larger GCN; ours are "
        "mostly from Epicurious."
    )
    accuracy = fitted[[model is ours for model in models].index(True)].scores["Accuracy"].value
    judge = RecipeJudge(
        ours, fit_gate(tagged, recipes, data.split), fit_names(context, recipes, data)
    )
    meat = softmax(data.logits(ours, test))[:, CLASSES.index("meat")]
    return Result(
        "Recipe classes",
        "Is a recipe vegetarian or meat? Accuracy is how often a method agrees with the site's "
        "own tag on a recipe that is new to it. The other tests follow the answer that a user "
        "sees, after the check for animal ingredients.",
        [
            ResultTable("Vegetarian or meat", rows, note),
            *answer_tables(judge, tagged, recipes, data),
        ],
        (Target("Recipe classes: accuracy on a balanced set", 0.93, accuracy),),
        calibration(meat, data.labels[test] == CLASSES.index("meat")),
    )


def _row(
    data: LabelledRecipes, name: str, role: Role, predicted: Ints, others: dict[str, Ints]
) -> ResultRow:
    test, right = data.split.test, predicted == data.labels
    scores = {
        "Accuracy": mean_score(right[test]),
        "Weighted F1": Score(
            float(f1_score(data.labels[test], predicted[test], average="weighted"))
        ),
        "Validation accuracy": mean_score(right[data.split.validation]),
    }
    scores |= {name: mean_score((each == data.labels)[test]) for name, each in others.items()}
    return ResultRow(name, role, scores)


def _classes(model: RecipeClassifier, data: LabelledRecipes) -> Ints:
    return np.array([model.logits(text).argmax() for text in data.texts])


def _by_tag_words(data: LabelledRecipes) -> Ints:
    words = set(stems(" ".join(MEAT_TAGS)))
    return np.array([not words.isdisjoint(text) for text in data.texts], dtype=int)


def _in_graph(data: LabelledRecipes, options: TrainingOptions) -> Ints:
    """Predict as the paper does, with the test recipes in the graph as unlabelled nodes."""
    order = np.concatenate(data.split.parts)
    texts = data.texts_of(order)
    lexicon = TfidfVocabulary.fit(texts)
    graph, _ = text_gcn.text_graph(lexicon, texts)
    network = text_gcn.TextGcn(
        graph, len(lexicon.stems), graph.shape[0], len(data.classes), options
    )
    network.fit(data.labels[data.split.train])
    predicted = np.zeros_like(data.labels)
    predicted[order] = to_numpy(network()).argmax(axis=1)
    return predicted
