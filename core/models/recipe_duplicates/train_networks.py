"""Fit the network that scores a pair of recipes. Importing this module imports torch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from core.arrays import Bools, Floats
from core.models.common.fitting import TrainingOptions, export_network, minimise
from core.models.common.network import Network

HIDDEN = 32  # as in the paper


def fit_perceptron(
    features: Floats,
    duplicate: Bools,
    options: TrainingOptions,
    columns: Sequence[int] | None = None,
) -> Network:
    """Train on features (pairs, features) to predict `duplicate` (pairs,), as one logit.

    If `columns` is given, every other feature has weight 0.
    """
    device = options.start()
    used = np.isin(np.arange(features.shape[1]), columns or range(features.shape[1]))
    inputs = torch.as_tensor(features * used, device=device)
    wanted = torch.as_tensor(duplicate, dtype=torch.float32, device=device)
    network = torch.nn.Sequential(
        torch.nn.Linear(len(used), HIDDEN), torch.nn.ReLU(), torch.nn.Linear(HIDDEN, 1)
    ).to(device)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        logits = network(inputs[batch])[:, 0].float()
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted[batch])

    minimise(
        network,
        loss_of,
        len(wanted),
        title="duplicates",
        epochs=30,
        batch_size=256,
        learning_rate=0.01,
        weight_decay=0.1,
    )
    first, second = export_network(network).layers
    return Network((replace(first, weight=first.weight * used[:, None]), second))
