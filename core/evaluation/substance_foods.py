"""Substance -> foods and RASFF categories: for a new hazard, and for a known one's future."""

from functools import partial

import numpy as np

from core.arrays import Floats, Ints, shares, unit
from core.evaluation.ingredient_split import hidden_substances, in_years
from core.evaluation.metrics import average_precision, calibration, cross_entropy, mean_score
from core.evaluation.place_scores import (
    calibration_table,
    description_rows,
    nearest_names,
    worst_misses,
)
from core.evaluation.results import Result, Role, Row, Table, Target
from core.models.forecast import Shrinkage, known_foods
from core.models.glossary import Glossary
from core.models.place_model import PlaceModel
from core.training.place_models import contains_any, fit_place_model
from core.training.work import Work
from core.vocabulary.foods import FOODS

MIN_INCIDENTS = 2
LAST_TAUGHT_YEAR = 2020  # the shrinkage was tuned by teaching to 2016 and scoring to this year


def run(work: Work) -> Result:
    by_family, model, test = _new_hazards(work, grouped=True)
    at_random, _, _ = _new_hazards(work, grouped=False)
    records = work.records
    predictions, truth = model.predict(work.meaning[test]), records.reported[test]
    taught = (records.incidents > 0) & ~hidden_substances(work, grouped=True)
    popularity = shares(records.reported[taught]).mean(axis=0) + 1e-6

    def target(split: str, table: Table) -> Target:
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
            at_random,
            description_rows(work, test, records.reported, model.predict, popularity),
            _with_classes(work, model, test, popularity),
            calibration_table(model, work.meaning[test], truth, popularity),
            known_hazards(work),
        ],
        (target("at random", at_random), target("by family", by_family)),
        calibration(predictions, shares(truth)),
        worst_misses(work, test, predictions, truth, [food.name for food in FOODS]),
    )


def _new_hazards(work: Work, *, grouped: bool) -> tuple[Table, PlaceModel, Ints]:
    records, names = work.records, work.texts["names"]
    hidden = hidden_substances(work, grouped=grouped)
    scored = hidden & (records.incidents >= MIN_INCIDENTS)
    if grouped:  # families miss some relatives, such as arsenic and inorganic arsenic
        every = np.array([substance.name for substance in work.substances])
        hidden = hidden | contains_any(every, every[scored])
        scored &= ~contains_any(every, every[~hidden & (records.incidents > 0)])
    train, test = np.flatnonzero(~hidden & (records.incidents > 0)), np.flatnonzero(scored)
    model = fit_place_model(work, "food", ~hidden, np.zeros(len(work.rare_names), dtype=bool))
    truths = {"categories": records.reported_by_category, "foods": records.reported}

    def row(title: str, role: Role, predictions: list[Floats]) -> Row:
        scores = {
            f"MAP, {name}": mean_score(average_precision(predicted, truth[test]))
            for (name, truth), predicted in zip(truths.items(), predictions, strict=True)
        }
        return Row(title, role, scores)

    popularity = [np.tile(shares(each[train]).mean(0), (len(test), 1)) for each in truths.values()]
    nearest = [nearest_names(names[test], names[train], each[train]) for each in truths.values()]
    foods = model.predict(work.meaning[test])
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
        "Popularity is the mean distribution of the taught hazards."
    )
    title = "Whole families held out" if grouped else "Hazards held out at random"
    return Table(title, rows, note), model, test


def _with_classes(work: Work, model: PlaceModel, test: Ints, popularity: Floats) -> Table:
    glossary = Glossary.load(work.folder)
    listed = [at for at in test.tolist() if glossary.classes(work.substances[at].name)]
    readings = (glossary.reading(work.substances[at].name) for at in listed)
    read = unit(np.array([work.encoder.encode(parts).sum(axis=0) for parts in readings]))
    truth = work.records.reported[listed]
    rows = [
        _scored("Popularity", "baseline", np.tile(popularity, (len(listed), 1)), truth),
        _scored("Name alone", "variant", model.predict(work.texts["names"][listed]), truth),
        _scored("Name and classes", "ours", model.predict(read), truth),
    ]
    note = f"The {len(listed)} test hazards of the first table whose name is in a taxonomy."
    return Table("A bare name, with its classes from the taxonomies", rows, note)


def _scored(title: str, role: Role, predictions: Floats, truth: Ints) -> Row:
    scores = {
        "MAP, foods": mean_score(average_precision(predictions, truth)),
        "Cross-entropy": mean_score(cross_entropy(predictions, truth)),
    }
    return Row(title, role, scores)


def known_hazards(work: Work) -> Table:
    """Is a known hazard's future better told by its own record, the model, or both?"""
    earlier = in_years(work, 0, LAST_TAUGHT_YEAR)
    past, later = earlier.records, in_years(work, LAST_TAUGHT_YEAR + 1, 9999).records
    no_rare = np.zeros(len(work.rare_names), dtype=bool)
    model = fit_place_model(earlier, "food", past.incidents > 0, no_rare)
    test = np.flatnonzero((past.incidents > 0) & (later.incidents > 0))
    counts, truth, predicted = (
        past.reported[test],
        later.reported[test],
        model.predict(work.meaning[test]),
    )
    combined = [
        known_foods(each, at, work.substances, past.reported)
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
        f"{len(test)} hazards reported both up to {LAST_TAUGHT_YEAR} and after it. Everything is "
        "learned from the earlier incidents and scored on the later. Lower cross-entropy is better."
    )
    return Table("A known hazard's later incidents", rows, note)
