"""Substance -> shelves (thesis chapter 6): the shipped model, and what each part of it adds."""

from functools import cache

import numpy as np

from core.arrays import shares
from core.models.common.metrics import calibration
from core.models.common.results import Result, ResultRow, ResultTable, Score, Target
from core.models.places.evaluate.ingredient_split import (
    IngredientSplit,
    hidden_substances,
    split_ingredients,
)
from core.models.places.evaluate.place_scores import (
    calibration_table,
    description_rows,
    nearest_names,
    worst_misses,
)
from core.models.places.evaluate.shelf_variants import fine_tuned, with_hierarchy
from core.models.places.examples import PlaceExamples
from core.models.places.model import PlaceModel
from core.models.places.train import fit_place_model, place_examples, unrelated_rare_names
from core.models.places.train_networks import fit_uncalibrated
from core.models.training_context import TrainingContext
from core.vocabulary.shelves import SHELVES

_PAPER = [
    ResultRow(
        "Mean distribution",
        "paper",
        {"MAP": Score(0.357), "Gap closed": Score(0), "P@N": Score(0.327)},
    ),
    ResultRow(
        "RCNN", "paper", {"MAP": Score(0.539), "Gap closed": Score(0.283), "P@N": Score(0.481)}
    ),
]


@cache  # several experiments score the same model
def held_out_model(context: TrainingContext, *, grouped: bool) -> PlaceModel:
    """Train the shelf model as it is shipped, but without the split's test third."""
    hidden = hidden_substances(context, grouped=grouped)
    return fit_place_model(
        context, "shelf", ~hidden, unrelated_rare_names(context, hidden & grouped)
    )


def run(context: TrainingContext) -> Result:
    """Measure the shelf model and its ablations, on held-out families and on a random split."""
    at_random, by_family = (split_ingredients(context, grouped=each) for each in (False, True))
    random_model, model = (held_out_model(context, grouped=each) for each in (False, True))
    predictions = model.predict(context.text_embeddings[by_family.test])
    random_rows = _rows(context, at_random, random_model)
    gap = next(row for row in random_rows if row.role == "ours").scores["Gap closed"].value
    return Result(
        "Substance to shelves",
        "Given an ingredient that the model has never seen, does it rank first the shelves whose "
        "products list it? MAP is 1 when all of them come before any other shelf. Gap closed is "
        "how far a method gets from the baseline's MAP to 1. P@N is the share of the top N that is "
        "right, for an ingredient that is on N shelves.",
        [
            ResultTable(
                "Whole families held out",
                _rows(context, by_family, model) + _ablations(context, by_family),
                f"{len(by_family.test):,} of the commonest 5,000 ingredients. Carrot, dried "
                "carrot and carrot juice stay on one side, and no rare name that contains a "
                "held-out name is used for training. Families are found by rule, so some close "
                "relatives still cross over. This is what a new substance is like, so the model "
                "was chosen on a validation split of this kind. The last rows change one thing "
                "at a time. Hierarchy features help, but do not ship, because every new name "
                "would have to be looked up in the whole of the taxonomies.",
            ),
            ResultTable(
                "The thesis's random split",
                _PAPER + random_rows,
                f"{len(at_random.test):,} of the commonest 5,000 ingredients. As in the thesis, "
                "variants and misspellings of a held-out ingredient may be in the training set. "
                "Unlike it, we also train on rarer ingredients, rare label wordings and hazards; "
                "“without rare names” leaves out the wordings.",
            ),
            description_rows(
                context,
                by_family.test,
                by_family.declared,
                model.predict,
                by_family.mean_distribution[0],
            ),
            calibration_table(
                model,
                context.text_embeddings[by_family.test],
                by_family.truth,
                by_family.mean_distribution[0],
            ),
        ],
        (Target("Substance to shelves, random split: gap closed", 0.45, gap),),
        calibration(predictions, shares(by_family.truth)),
        worst_misses(
            context, by_family.test, predictions, by_family.truth, [shelf.name for shelf in SHELVES]
        ),
    )


def _rows(context: TrainingContext, split: IngredientSplit, model: PlaceModel) -> list[ResultRow]:
    names, both = context.texts["names"], context.text_embeddings[split.test]
    nearest = nearest_names(names[split.test], names[split.train], split.declared[split.train])
    no_rare = np.zeros(len(context.rare_names), dtype=bool)
    plain = fit_uncalibrated(
        place_examples(context, "shelf", ~split.hidden, no_rare), context.options
    )
    return [
        split.row("Mean distribution", "baseline", split.mean_distribution),
        split.row("Nearest names", "baseline", nearest),
        split.row("Name, and description if there is one", "ours", model.predict(both)),
        split.row("Name alone", "variant", model.predict(names[split.test])),
        split.row("Dual encoder alone", "variant", model.dual.predict(both)),
        split.row("Kernel ridge alone", "variant", model.kernel.predict(both)),
        split.row("Without rare names", "variant", plain.predict(both)),
    ]


def _ablations(context: TrainingContext, split: IngredientSplit) -> list[ResultRow]:
    """Score a model trained on ingredients' names alone, and two additions to it."""
    train = np.flatnonzero(~split.hidden & (context.records.products > 0))
    names = context.texts["names"]
    examples = PlaceExamples(names[train], split.declared[train], context.texts["shelves"])
    frozen = fit_uncalibrated(examples, context.options).predict(names[split.test])
    tuned = fine_tuned(context, examples, train, split.test)
    hierarchy = with_hierarchy(context, examples, train, split.test)
    return [
        split.row("Ingredients' names only, without incidents", "variant", frozen),
        split.row("That, with hierarchy features", "variant", hierarchy),
        split.row("That, by a fine-tuned encoder instead", "variant", tuned),
        split.row("That, averaged with the fine-tuned encoder", "variant", frozen + tuned),
    ]
