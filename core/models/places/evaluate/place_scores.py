"""Baselines, tables and misses that the shelf and food experiments share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints, largest, shares, unit
from core.models.common.metrics import (
    average_precision,
    cross_entropy,
    mean_score,
    top_calibration_error,
)
from core.models.common.results import Miss, ResultRow, ResultTable, Role
from core.models.glossary.model import Glossary
from core.models.places.model import PlaceModel
from core.models.training_context import TrainingContext

NEAREST = 10
MISSES = 8
MISS_RECORDS = 20  # with fewer, a miss may be chance


def nearest_names(names: Floats, train_names: Floats, counts: Ints) -> Floats:
    """Predict shares (names, places) as the mean of the nearest training names' shares.

    Both sets of names are sentence embeddings. Ties are broken by the overall mean.
    """
    train_shares = shares(counts)
    nearest = np.argsort(-names @ train_names.T, axis=1)[:, :NEAREST]
    return shares(train_shares[nearest].mean(axis=1) + 0.01 * train_shares.mean(axis=0))


def bare_name_vectors(context: TrainingContext, positions: Ints) -> Floats:
    """Embed substances as if each were a typed name that the vocabulary lacks."""
    glossary = Glossary.load(context.folder)
    readings = [glossary.reading(context.substances[at].name) for at in positions.tolist()]
    context.encoder.encode([part for parts in readings for part in parts])  # fills its cache
    return unit(np.array([context.encoder.encode(parts).sum(axis=0) for parts in readings]))


def description_rows(
    context: TrainingContext,
    test: Ints,
    counts: Ints,
    model: PlaceModel,
    baseline: Floats,
) -> ResultTable:
    """Compare the name, the description and both as inputs, on substances that have both."""
    described, first = np.unique(context.descriptions["substance"], return_index=True)
    kept = np.isin(described, test)
    truth = counts[described[kept]]
    name, text = context.texts["names"][described[kept]], context.texts["descriptions"][first[kept]]
    words = model.known_names(described[kept])

    def row(title: str, role: Role, predictions: Floats) -> ResultRow:
        return ResultRow(title, role, {"MAP": mean_score(average_precision(predictions, truth))})

    rows = [
        row("Mean distribution", "baseline", np.tile(baseline, (len(truth), 1))),
        row("Name alone", "ours", model.predict(name, words)),
        row("Description alone", "ours", model.predict(text)),
        row("Both", "ours", model.predict(unit(name + text), words)),
    ]
    note = (
        f"The {len(truth):,} test substances of the first table that have a description. Some "
        "hazards' descriptions are model-written; those name no food."
    )
    return ResultTable("From a name or from a description", rows, note)


def calibration_table(
    model: PlaceModel, vectors: Floats, truth: Ints, baseline: Floats, names: Floats | None = None
) -> ResultTable:
    """Compare cross-entropy and calibration error before and after calibration."""

    def row(title: str, role: Role, predictions: Floats) -> ResultRow:
        scores = {
            "Cross-entropy": mean_score(cross_entropy(predictions, truth)),
            "Calibration error": top_calibration_error(predictions, truth),
        }
        return ResultRow(title, role, scores)

    rows = [
        row("Mean distribution", "baseline", np.tile(baseline, (len(truth), 1))),
        row("Before calibration", "variant", replace(model, sharpness=1).predict(vectors, names)),
        row("Calibrated", "ours", model.predict(vectors, names)),
    ]
    note = (
        "The test substances of the first table; lower is better. Calibration error is how far the "
        "share predicted for the leading place is from its true share, averaged within bins. The "
        "temperature is fitted on families set aside from the training side."
    )
    return ResultTable("Are the shares right?", rows, note)


def worst_misses(
    context: TrainingContext, test: Ints, predictions: Floats, truth: Ints, places: Sequence[str]
) -> tuple[Miss, ...]:
    """List the substances whose top place was predicted furthest above its true share."""
    leading = np.arange(len(test)), predictions.argmax(axis=1)
    excess = (predictions[leading] - shares(truth)[leading]) * (truth.sum(axis=1) >= MISS_RECORDS)

    def top(distribution: Floats) -> str:
        return f"{places[int(distribution.argmax())]} ({distribution.max():.0%})"

    return tuple(
        Miss(context.substances[test[row]].name, top(predictions[row]), top(shares(truth[row])))
        for row in largest(excess, MISSES)
    )
