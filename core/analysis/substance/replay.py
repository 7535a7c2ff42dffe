"""Stream a held-out ingredient's real occurrences past every refinement method."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, shares
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.refinement.held_out import METHODS, STEPS_REPLAYED, losses, shuffled_occurrences


@dataclass(frozen=True, slots=True)
class Replay:
    sequence: Ints  # the shelf observed at each step
    truth: Floats  # the declared share of each shelf
    predictions: Floats  # (steps, shelves): the Bayesian prediction before each step
    running_loss: dict[str, Floats]  # method -> the mean loss up to each step
    gap: dict[str, Floats]  # method -> its expected loss at each step, less that of the truth


def replayable(models: Checkpoints) -> list[str]:
    return [models.substances[position].name for position in models.held_out.positions]


def replay(name: str, models: Checkpoints, seed: int = 0) -> Replay:
    """Show each method the products of one of `replayable(models)`, in a seeded random order.

    A running loss also rises whenever a rare product arrives. The gap, which is the
    Kullback-Leibler divergence from the truth, changes only as a method learns.
    """
    names, declared = replayable(models), models.records.declared
    if name not in names:
        raise InputError(f"“{name}” is not one of the held-out ingredients.")
    rows = np.array([names.index(name)])
    counts = declared[models.held_out.positions[rows[0]]]
    sequences = shuffled_occurrences(counts, np.random.default_rng(seed))[None, :STEPS_REPLAYED]
    predictions = {
        method: models.held_out.refined(method, rows, sequences, models.text_embeddings, declared)
        for method in METHODS
    }
    steps = np.arange(1, sequences.shape[1] + 1)
    return Replay(
        sequences[0],
        shares(counts),
        predictions["Bayesian"][0],
        {
            method: losses(each, sequences)[0].cumsum() / steps
            for method, each in predictions.items()
        },
        {method: _divergence(shares(counts), each[0]) for method, each in predictions.items()},
    )


def _divergence(truth: Floats, predictions: Floats) -> Floats:
    """The divergence in nats of each of the (steps, shelves) predictions from the truth."""
    listed = truth > 0
    return np.maximum(np.log(truth[listed] / predictions[:, listed]) @ truth[listed], 0)
