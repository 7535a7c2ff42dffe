"""Assemble examples for the text -> shelves and text -> foods models, and calibrate them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.arrays import Bools, Ints, unit
from core.models.common.splits import bucket
from core.models.glossary.model import Glossary
from core.models.places.examples import PlaceExamples
from core.models.places.model import PlaceModel, SubstanceFoodModel, SubstanceShelfModel
from core.models.places.train_networks import fit_uncalibrated
from core.models.places.train_shelves import MEMBERS, fit_shelf_ensemble
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.places import PlaceKind
from core.vocabulary.tables import singular, words

CALIBRATION_FOLDS = 8


def place_counts(context: TrainingContext, kind: PlaceKind) -> Ints:
    """Return products by (substance, shelf), or incidents by (substance, food)."""
    return context.records.on_shelves if kind == "shelf" else context.records.reported


def place_examples(
    context: TrainingContext, kind: PlaceKind, in_training: Bools, rare: Bools
) -> PlaceExamples:
    """Make an example of each substance's name, of each description, and of the two combined.

    `in_training` (substances,) selects the substances. `rare` (rare names,) selects the rare label
    wordings, which only the shelf model uses.
    """
    names, described = context.texts["names"], context.texts["descriptions"]
    described_substance = context.descriptions["substance"].to_numpy()
    substance = np.concatenate([np.arange(len(names)), described_substance, described_substance])
    vectors = np.concatenate([names, described, unit(names[described_substance] + described)])
    counts = place_counts(context, kind)
    kept = (in_training & counts.any(axis=1))[substance]
    vectors, counts = vectors[kept], counts[substance[kept]]
    if kind == "food":
        return PlaceExamples(vectors, counts, context.texts["foods"])
    written = np.array([each.name for each in context.substances], dtype=object)[substance]
    written[len(names) : len(names) + len(described)] = ""
    return PlaceExamples(
        np.concatenate([vectors, context.texts["rare_names"][rare]]),
        np.vstack([counts, *context.rare_names["declared"][rare]]),
        context.texts["shelves"],
        [*written[kept], *context.rare_names["name"][rare]],
    )


def in_families(context: TrainingContext, salt: str, folds: int) -> Bools:
    """Return a mask (substances,) that selects about one whole family in every `folds`."""
    return bucket((substance.family for substance in context.substances), salt, folds) == 0


def unrelated_rare_names(context: TrainingContext, held_out: Bools) -> Bools:
    """Return a mask of the rare names that contain no held-out substance's name or family."""
    held = [
        context.substances[at]
        for at in np.flatnonzero(held_out & (context.records.products > 0)).tolist()
    ]
    parts = [name for each in held for name in (each.name, each.family)]
    return ~contains_any(context.rare_names["name"], parts)


def contains_any(names: Iterable[str], parts: Iterable[str]) -> Bools:
    """Return, for each name, whether it contains one of `parts` as whole words."""
    wanted = set(map(_stems, parts))
    return np.array(
        [
            any(stems[start:end] in wanted for end in range(len(stems) + 1) for start in range(end))
            for stems in map(_stems, names)
        ],
        dtype=bool,
    )


def fit_place_model(
    context: TrainingContext, kind: PlaceKind, in_training: Bools, rare: Bools
) -> PlaceModel:
    """Fit and calibrate a model, given the masks that `place_examples` takes.

    A first model leaves out some families, on which the sharpness is chosen. For shelves it has one
    member, to save time. The returned model is then fitted with those families.
    """
    counts = place_counts(context, kind)
    validation = (
        in_training & counts.any(axis=1) & in_families(context, "calibration", CALIBRATION_FOLDS)
    )
    unrelated = rare & unrelated_rare_names(context, validation)
    trial = _fit(
        context, kind, place_examples(context, kind, in_training & ~validation, unrelated), 1
    )
    # Use one substance of each family, or hundreds of Salmonella serovars would dominate.
    representatives = list(
        {context.substances[at].family: at for at in np.flatnonzero(validation)[::-1]}.values()
    )
    sharpness = trial.best_sharpness(
        context.text_embeddings[representatives],
        counts[representatives],
        trial.known_names(representatives),
    )
    model = _fit(context, kind, place_examples(context, kind, in_training, rare), MEMBERS)
    return replace(model, sharpness=sharpness)


def _fit(
    context: TrainingContext, kind: PlaceKind, examples: PlaceExamples, members: int
) -> PlaceModel:
    if kind == "food":
        return fit_uncalibrated(examples, context.options)
    vocabulary, glossary = [each.name for each in context.substances], Glossary.load(context.folder)
    return fit_shelf_ensemble(examples, vocabulary, glossary, context.options, members)


def _stems(name: str) -> tuple[str, ...]:
    return tuple(map(singular, words(name)))


def train_place_model(kind: PlaceKind, context: TrainingContext, out: Path) -> Metrics:
    """Write the model that predicts shelves, or foods, from a text embedding."""
    in_training = place_counts(context, kind).sum(axis=1) > 0
    model = fit_place_model(
        context, kind, in_training, np.ones(len(context.rare_names), dtype=bool)
    )
    stored = SubstanceShelfModel if kind == "shelf" else SubstanceFoodModel
    stored(**vars(model)).save(out)
    return {"substances": int(in_training.sum()), "sharpness": model.sharpness}
