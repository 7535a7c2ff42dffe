"""Substance -> shelves (thesis chapter 6): the shipped method, on ingredients that it never saw."""

from functools import cache

from core.arrays import shares
from core.models.common.metrics import calibration
from core.models.common.results import Result, ResultRow, ResultTable, Score, Target
from core.models.places.evaluate.ingredient_split import (
    IngredientSplit,
    hidden_substances,
    split_ingredients,
)
from core.models.places.evaluate.place_scores import (
    bare_name_vectors,
    calibration_table,
    description_rows,
    nearest_names,
    worst_misses,
)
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
    """Measure the shelf model on held-out families and on a random split."""
    at_random, by_family = (split_ingredients(context, grouped=each) for each in (False, True))
    random_model, model = (held_out_model(context, grouped=each) for each in (False, True))
    vectors, names = context.text_embeddings[by_family.test], model.known_names(by_family.test)
    predictions = model.predict(vectors, names)
    family_rows, random_rows = (
        _rows(context, by_family, model),
        _rows(context, at_random, random_model),
    )

    def target(split: str, goal: float, rows: list[ResultRow]) -> Target:
        gap = rows[-1].scores["Gap closed"].value
        return Target(f"Substance to shelves, {split}: gap closed", goal, gap)

    return Result(
        "Substance to shelves",
        "Given an ingredient that the model has never seen, does it rank first the shelves whose "
        "products list it? MAP is 1 when all of them come before any other shelf. Gap closed is "
        "how far a method gets from the baseline's MAP to 1. P@N is the share of the top N that is "
        "right, for an ingredient that is on N shelves.",
        [
            ResultTable(
                "Whole families held out",
                [*family_rows, _sentence_embedding_only(context, by_family)],
                f"{len(by_family.test):,} of the commonest 5,000 ingredients. Carrot, dried "
                "carrot and carrot juice stay on one side, and no rare name that contains a "
                "held-out name is used for training. Families are found by rule, so some close "
                "relatives still cross over. The model was checked on other families. Earlier "
                "models were scored on this split, and one of those scores suggested using the "
                "taxonomies' classes.",
            ),
            ResultTable(
                "The thesis's random split",
                _PAPER + random_rows,
                f"{len(at_random.test):,} of the commonest 5,000 ingredients. As in the thesis, "
                "variants and misspellings of a held-out ingredient may be in the training set. "
                "Unlike it, we also train on rarer ingredients, rare label wordings and hazards.",
            ),
            description_rows(
                context,
                by_family.test,
                by_family.declared,
                model,
                by_family.mean_distribution[0],
            ),
            calibration_table(
                model, vectors, by_family.truth, by_family.mean_distribution[0], names
            ),
        ],
        (target("by family", 0.42, family_rows), target("random split", 0.45, random_rows)),
        calibration(predictions, shares(by_family.truth)),
        worst_misses(
            context, by_family.test, predictions, by_family.truth, [shelf.name for shelf in SHELVES]
        ),
    )


def _rows(context: TrainingContext, split: IngredientSplit, model: PlaceModel) -> list[ResultRow]:
    """Score the baselines and the model. The last row is the main figure."""
    names = context.texts["names"]
    nearest = nearest_names(names[split.test], names[split.train], split.declared[split.train])
    words = model.known_names(split.test)
    bare = model.predict(bare_name_vectors(context, split.test), words)
    both = model.predict(context.text_embeddings[split.test], words)
    return [
        split.row("Mean distribution", "baseline", split.mean_distribution),
        split.row("Nearest names", "baseline", nearest),
        split.row("A bare name", "ours", bare),
        split.row("Name, and description if there is one", "ours", both),
    ]


def _sentence_embedding_only(context: TrainingContext, split: IngredientSplit) -> ResultRow:
    """Score the food model's method, which does not read a name's words and classes."""
    rare = unrelated_rare_names(context, split.hidden)
    model = fit_uncalibrated(place_examples(context, "shelf", ~split.hidden, rare), context.options)
    predictions = model.predict(context.text_embeddings[split.test])
    return split.row("The food model's method, without words and classes", "variant", predictions)
