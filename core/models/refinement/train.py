"""Train a shelf model with some ingredients held out, so that they can be replayed."""

from pathlib import Path

import numpy as np

from core.models.places.train import fit_place_model, in_families, unrelated_rare_names
from core.models.refinement.held_out import STEPS_REPLAYED, HeldOut
from core.models.training_context import Metrics, TrainingContext

REPLAY_FOLDS = 20


def train_replay(context: TrainingContext, out: Path) -> Metrics:
    """Write predictions for ingredients that were held out of training, for the replay."""
    hidden = in_families(context, "replay", REPLAY_FOLDS)
    model = fit_place_model(context, "shelf", ~hidden, unrelated_rare_names(context, hidden))
    positions = np.flatnonzero(hidden & (context.records.products >= STEPS_REPLAYED))
    held_out = HeldOut.of(model, context.text_embeddings[positions], positions, hidden)
    held_out.save(out)
    return {"ingredients": len(positions)}
