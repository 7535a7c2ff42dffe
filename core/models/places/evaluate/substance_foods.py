"""Predict a hazard's foods and RASFF categories: a new hazard's, and a known one's later ones."""

from functools import partial

import numpy as np

from core.arrays import Floats, Ints, shares
from core.models.common.metrics import average_precision, calibration, cross_entropy, mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role, Target
from core.models.places.evaluate.ingredient_split import hidden_substances, in_years
from core.models.places.evaluate.place_scores import (
    calibration_table,
    description_rows,
    nearest_names,
    worst_misses,
)
from core.models.places.model import PlaceModel
from core.models.places.train import contains_any, fit_place_model
from core.models.refinement.forecast import Shrinkage, known_foods
from core.models.text_foods.evaluate import ALL, lead_tables
from core.models.training_context import TrainingContext
from core.vocabulary.foods import FOODS

MIN_INCIDENTS = 2
LAST_TRAINING_YEAR = 2020  # the shrinkage was tuned by training to 2016 and scoring to this year


def run(context: TrainingContext) -> Result:
    """Measure the food model on held-out hazards, and on known hazards' later incidents."""
    by_family, model, train, test = _new_hazards(context, grouped=True)
    at_random, *_ = _new_hazards(context, grouped=False)
    records = context.records
    predictions, truth = model.predict(context.text_embeddings[test]), records.reported[test]
    in_training = (records.incidents > 0) & ~hidden_substances(context, grouped=True)
    popularity = shares(records.reported[in_training]).mean(axis=0) + 1e-6

    leads = lead_tables(context, model, train, test)
    whole = leads[0].rows[-1].scores[ALL].value

    def target(split: str, table: ResultTable) -> Target:
        baseline, _, ours = (row.scores["MAP, categories"].value for row in table.rows)
        return Target(
            f"New hazard to categories, {split}: MAP above popularity's", 0.12, ours - baseline
        )

    return Result(
        "Substance to foods",
        "Given a hazard that the model has never seen, does it rank first the RASFF categories and "
        "the foods where it was reported? MAP is 1 when all of them come before any other.",
        [
            by_family,
            *leads,
            at_random,
            description_rows(context, test, records.reported, model, popularity),
            calibration_table(model, context.text_embeddings[test], truth, popularity),
            known_hazards(context),
        ],
        (
            target("at random", at_random),
            target("by family", by_family),
            Target("New hazard to foods, by family: MAP", 0.40, whole),
        ),
        calibration(predictions, shares(truth)),
        worst_misses(context, test, predictions, truth, [food.name for food in FOODS]),
    )


def _new_hazards(
    context: TrainingContext, *, grouped: bool
) -> tuple[ResultTable, PlaceModel, Ints, Ints]:
    records, names = context.records, context.texts["names"]
    hidden = hidden_substances(context, grouped=grouped)
    scored = hidden & (records.incidents >= MIN_INCIDENTS)
    if grouped:  # families miss some relatives, such as arsenic and inorganic arsenic
        every = np.array([substance.name for substance in context.substances])
        hidden = hidden | contains_any(every, every[scored])
        scored &= ~contains_any(every, every[~hidden & (records.incidents > 0)])
    train, test = np.flatnonzero(~hidden & (records.incidents > 0)), np.flatnonzero(scored)
    model = fit_place_model(context, "food", ~hidden, np.zeros(len(context.rare_names), dtype=bool))
    truths = {"categories": records.reported_by_category, "foods": records.reported}

    def row(title: str, role: Role, predictions: list[Floats]) -> ResultRow:
        scores = {
            f"MAP, {name}": mean_score(average_precision(predicted, truth[test]))
            for (name, truth), predicted in zip(truths.items(), predictions, strict=True)
        }
        return ResultRow(title, role, scores)

    popularity = [np.tile(shares(each[train]).mean(0), (len(test), 1)) for each in truths.values()]
    nearest = [nearest_names(names[test], names[train], each[train]) for each in truths.values()]
    foods = model.predict(context.text_embeddings[test])
    rows = [
        row("Popularity", "baseline", popularity),
        row("Nearest names", "baseline", nearest),
        row(
            "Name, and description if there is one",
            "ours",
            [foods @ records.category_of_food, foods],
        ),
    ]
    how = "with its family (all Sudan dyes) and every overlapping name" if grouped else "at random"
    note = (
        f"{len(test)} hazards with {MIN_INCIDENTS} or more incidents in food, each held out {how}. "
        "Popularity is the mean distribution of the training hazards."
    )
    title = "Whole families held out" if grouped else "Hazards held out at random"
    return ResultTable(title, rows, note), model, train, test


def _scored(title: str, role: Role, predictions: Floats, truth: Ints) -> ResultRow:
    scores = {
        "MAP, foods": mean_score(average_precision(predictions, truth)),
        "Cross-entropy": mean_score(cross_entropy(predictions, truth)),
    }
    return ResultRow(title, role, scores)


def known_hazards(context: TrainingContext) -> ResultTable:
    """Compare a hazard's own record, the model and both, as forecasts of its later incidents."""
    earlier = in_years(context, 0, LAST_TRAINING_YEAR)
    past, later = earlier.records, in_years(context, LAST_TRAINING_YEAR + 1, 9999).records
    no_rare = np.zeros(len(context.rare_names), dtype=bool)
    model = fit_place_model(earlier, "food", past.incidents > 0, no_rare)
    test = np.flatnonzero((past.incidents > 0) & (later.incidents > 0))
    counts, truth, predicted = (
        past.reported[test],
        later.reported[test],
        model.predict(context.text_embeddings[test]),
    )
    combined = [
        known_foods(each, at, context.substances, past.reported)
        for each, at in zip(predicted, test.tolist(), strict=True)
    ]
    popularity = shares(past.reported[past.incidents > 0]).mean(axis=0) + 1e-6

    row = partial(_scored, truth=truth)
    rows = [
        row(
            "Its own record, smoothed by popularity",
            "baseline",
            Shrinkage(10, 0).apply(popularity, counts),
        ),
        row("The model alone", "variant", predicted),
        row("Its own record, its family's and the model", "ours", np.array(combined)),
    ]
    note = (
        f"{len(test)} hazards reported both up to {LAST_TRAINING_YEAR} and after it. Everything is "
        "learned from the earlier incidents and scored on the later. Lower cross-entropy is better."
    )
    return ResultTable("A known hazard's later incidents", rows, note)
