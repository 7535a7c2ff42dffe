"""The thesis's hardest test (Table 6.2): shelves for substances that no label declares."""

import numpy as np

from core.arrays import Floats, shares
from core.models.common.results import Result, ResultRow, ResultTable, Score, Target
from core.models.common.splits import bucket
from core.models.places.evaluate.adulterant_table import Adulterants, thesis_shelf
from core.models.places.examples import PlaceExamples
from core.models.places.train import place_examples
from core.models.places.train_networks import fit_uncalibrated
from core.models.training_context import TrainingContext
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.shelves import SHELVES

FOLDS = 5

# The thesis files each RASFF category under one shelf. This is our reading of its table.
_SHELF_OF_CATEGORY = {
    "alcoholic beverages": "alcohol",
    "wine": "alcohol",
    "bivalve molluscs and products thereof": "fish & seafood",
    "cephalopods and products thereof": "fish & seafood",
    "crustaceans and products thereof": "fish & seafood",
    "fish and fish products": "fish & seafood",
    "cereals and bakery products": "cereal",
    "cocoa and cocoa preparations, coffee and tea": "coffee",
    "confectionery": "chewing gum & mints",
    "dietetic foods, food supplements and fortified foods": "specialty formula supplements",
    "eggs and egg products": "eggs & egg substitutes",
    "fats and oils": "vegetable & cooking oils",
    "fruits and vegetables": "fruits, vegetables & produce",
    "herbs and spices": "herbs & spices",
    "honey and royal jelly": "honey",
    "meat and meat products (other than poultry)": "usda meat",
    "milk and milk products": "milk",
    "natural mineral waters": "water",
    "water for human consumption (other)": "water",
    "non-alcoholic beverages": "soda",
    "nuts, nut products and seeds": "popcorn, peanuts, seeds & related snacks",
    "poultry meat and poultry meat products": "usda poultry",
    "prepared dishes and snacks": "chips, pretzels & snacks",
    "soups, broths, sauces and condiments": "oriental, mexican & ethnic sauces",
}


def run(context: TrainingContext) -> Result:
    """Cross-validate the shelves predicted for the thesis's adulterants."""
    adulterants = Adulterants.read(context)
    vectors, records = adulterants.vectors(context), context.records
    no_rare = np.zeros(len(context.rare_names), dtype=bool)
    labels_alone = fit_uncalibrated(
        place_examples(context, "shelf", records.products > 0, no_rare), context.options
    )

    substance_fold = bucket(
        (substance.id for substance in context.substances), "adulterants", FOLDS
    )
    fold = bucket(adulterants.names, "adulterants", FOLDS)
    for row, position in enumerate(adulterants.positions):
        if position is not None:
            fold[row] = substance_fold[position]
    ours, from_table, popularity = np.zeros((3, *adulterants.truth.shape))
    for number in range(FOLDS):
        in_training, test = substance_fold != number, fold == number
        examples = place_examples(context, "food", in_training, no_rare)
        foods = fit_uncalibrated(examples, context.options).predict(vectors[test])
        ours[test] = _on_shelves(foods @ records.category_of_food)
        table = PlaceExamples(vectors[~test], adulterants.truth[~test], context.texts["shelves"])
        from_table[test] = fit_uncalibrated(table, context.options).predict(vectors[test])
        popularity[test] = shares(adulterants.truth[~test]).mean(axis=0)

    shipped = adulterants.row("From all incidents", "ours", ours)
    rows = [
        ResultRow("RCNN, from labels alone", "paper", {"MAP": Score(0.168), "P@N": Score(0.074)}),
        adulterants.row("Commonest shelves of the other adulterants", "baseline", popularity),
        adulterants.row("From labels alone", "reproduction", labels_alone.predict(vectors)),
        shipped,
        adulterants.row("From the table's other adulterants", "variant", from_table),
    ]
    note = (
        f"{len(adulterants.names)} adulterants, each held out with all its incidents in one of "
        f"{FOLDS} folds. Predicted RASFF categories are mapped to the thesis's shelves by a "
        "model-written table. The thesis lists only chemical hazards, to 2012, and the variant "
        "that is fitted to its list does not ship. As in the paper, the model from labels alone "
        "has seen the adulterants that are also lawful ingredients."
    )
    return Result(
        "The thesis's adulterants",
        "Given an adulterant that the model has never seen, does it rank first the shelves where "
        "it was reported? MAP is 1 when all of them come before any other shelf.",
        [ResultTable("Adulterants", rows, note)],
        (Target("Adulterants to shelves, with incidents: MAP", 0.65, shipped.scores["MAP"].value),),
    )


def _on_shelves(categories: Floats) -> Floats:
    shelves = np.zeros((len(categories), len(SHELVES)))
    for category, shelf in _SHELF_OF_CATEGORY.items():
        shelves[:, thesis_shelf(shelf)] += categories[:, CATEGORIES.index(category)]
    return shelves
