"""Assemble examples for the text -> shelves and text -> foods models, and calibrate them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.arrays import Bools, Ints, unit
from core.models.common.splits import bucket
from core.models.places.examples import PlaceExamples
from core.models.places.model import PlaceModel, SubstanceFoodModel, SubstanceShelfModel
from core.models.places.train_networks import fit_uncalibrated
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.places import PlaceKind
from core.vocabulary.tables import singular, words

CALIBRATION_FOLDS = 8


def place_counts(context: TrainingContext, kind: PlaceKind) -> Ints:
    return context.records.on_shelves if kind == "shelf" else context.records.reported


def place_examples(
    context: TrainingContext, kind: PlaceKind, trained_on: Bools, rare: Bools
) -> PlaceExamples:
    """Each taught substance by name, by each description, and by both; and some rare names."""
    names, described = context.texts["names"], context.texts["descriptions"]
    owner = context.descriptions["substance"].to_numpy()
    substance = np.concatenate([np.arange(len(names)), owner, owner])
    vectors = np.concatenate([names, described, unit(names[owner] + described)])
    counts = place_counts(context, kind)
    kept = (trained_on & counts.any(axis=1))[substance]
    vectors, counts = vectors[kept], counts[substance[kept]]
    if kind == "food":
        return PlaceExamples(vectors, counts, context.texts["foods"])
    return PlaceExamples(
        np.concatenate([vectors, context.texts["rare_names"][rare]]),
        np.vstack([counts, *context.rare_names["declared"][rare]]),
        context.texts["shelves"],
    )


def in_families(context: TrainingContext, salt: str, folds: int) -> Bools:
    """The substances of one family in every `folds`."""
    return bucket((substance.family for substance in context.substances), salt, folds) == 0


def unrelated_rare_names(context: TrainingContext, held_out: Bools) -> Bools:
    """The rare names that contain neither a held-out substance's name nor its family's."""
    held = [
        context.substances[at]
        for at in np.flatnonzero(held_out & (context.records.products > 0)).tolist()
    ]
    parts = [name for each in held for name in (each.name, each.family)]
    return ~contains_any(context.rare_names["name"], parts)


def contains_any(names: Iterable[str], parts: Iterable[str]) -> Bools:
    """Whether each name has one of `parts` in it, as whole words."""
    wanted = set(map(_stems, parts))
    return np.array(
        [
            any(stems[start:end] in wanted for end in range(len(stems) + 1) for start in range(end))
            for stems in map(_stems, names)
        ],
        dtype=bool,
    )


def fit_place_model(
    context: TrainingContext, kind: PlaceKind, trained_on: Bools, rare: Bools
) -> PlaceModel:
    """Find the sharpness on families that are set aside, then fit again with them."""
    counts = place_counts(context, kind)
    aside = trained_on & counts.any(axis=1) & in_families(context, "calibration", CALIBRATION_FOLDS)
    unrelated = rare & unrelated_rare_names(context, aside)
    trial = fit_uncalibrated(
        place_examples(context, kind, trained_on & ~aside, unrelated), context.options
    )
    # One of each family, or hundreds of Salmonella serovars would decide it.
    judges = list(
        {context.substances[at].family: at for at in np.flatnonzero(aside)[::-1]}.values()
    )
    sharpness = trial.best_sharpness(context.text_embeddings[judges], counts[judges])
    model = fit_uncalibrated(place_examples(context, kind, trained_on, rare), context.options)
    return replace(model, sharpness=sharpness)


def _stems(name: str) -> tuple[str, ...]:
    return tuple(map(singular, words(name)))


def train_place_model(kind: PlaceKind, context: TrainingContext, out: Path) -> Metrics:
    """Write the model that predicts shelves, or foods, from a text embedding."""
    trained_on = place_counts(context, kind).sum(axis=1) > 0
    model = fit_place_model(context, kind, trained_on, np.ones(len(context.rare_names), dtype=bool))
    stored = SubstanceShelfModel if kind == "shelf" else SubstanceFoodModel
    stored(model.dual, model.kernel, model.sharpness).save(out)
    return {"substances": int(trained_on.sum()), "sharpness": model.sharpness}
