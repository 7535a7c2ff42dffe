"""Assemble examples for the text -> shelves and text -> foods models, and calibrate them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints, unit
from core.models.examples import Examples
from core.models.place_model import PlaceModel
from core.training.splits import bucket
from core.training.work import Work
from core.vocabulary.places import PlaceKind
from core.vocabulary.tables import singular, words

CALIBRATION_FOLDS = 8


def place_counts(work: Work, kind: PlaceKind) -> Ints:
    return work.records.on_shelves if kind == "shelf" else work.records.reported


def place_examples(work: Work, kind: PlaceKind, taught: Bools, rare: Bools) -> Examples:
    """Each taught substance by name, by each description, and by both; and some rare names."""
    names, described = work.texts["names"], work.texts["descriptions"]
    owner = work.descriptions["substance"].to_numpy()
    substance = np.concatenate([np.arange(len(names)), owner, owner])
    vectors = np.concatenate([names, described, unit(names[owner] + described)])
    counts = place_counts(work, kind)
    kept = (taught & counts.any(axis=1))[substance]
    vectors, counts = vectors[kept], counts[substance[kept]]
    if kind == "food":
        return Examples(vectors, counts, work.texts["foods"])
    return Examples(
        np.concatenate([vectors, work.texts["rare_names"][rare]]),
        np.vstack([counts, *work.rare_names["declared"][rare]]),
        work.texts["shelves"],
    )


def in_families(work: Work, salt: str, folds: int) -> Bools:
    """The substances of one family in every `folds`."""
    return bucket((substance.family for substance in work.substances), salt, folds) == 0


def unrelated_rare_names(work: Work, held_out: Bools) -> Bools:
    """The rare names that contain neither a held-out substance's name nor its family's."""
    held = [
        work.substances[at]
        for at in np.flatnonzero(held_out & (work.records.products > 0)).tolist()
    ]
    parts = [name for each in held for name in (each.name, each.family)]
    return ~contains_any(work.rare_names["name"], parts)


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


def fit_place_model(work: Work, kind: PlaceKind, taught: Bools, rare: Bools) -> PlaceModel:
    """Find the sharpness on families that are set aside, then fit again with them."""
    counts = place_counts(work, kind)
    aside = taught & counts.any(axis=1) & in_families(work, "calibration", CALIBRATION_FOLDS)
    unrelated = rare & unrelated_rare_names(work, aside)
    trial = PlaceModel.fit(place_examples(work, kind, taught & ~aside, unrelated), work.run)
    # One of each family, or hundreds of Salmonella serovars would decide it.
    judges = list({work.substances[at].family: at for at in np.flatnonzero(aside)[::-1]}.values())
    sharpness = trial.best_sharpness(work.meaning[judges], counts[judges])
    model = PlaceModel.fit(place_examples(work, kind, taught, rare), work.run)
    return replace(model, sharpness=sharpness)


def with_best_descriptions(names: Floats, described: Floats, owner: Ints) -> Floats:
    """One vector a substance, made as for a user who gives both a name and a description."""
    substances, first = np.unique(owner, return_index=True)
    vectors = names.copy()
    vectors[substances] += described[first]
    return unit(vectors)


def _stems(name: str) -> tuple[str, ...]:
    return tuple(map(singular, words(name)))
