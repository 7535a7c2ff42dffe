"""Fit a dual encoder and a kernel ridge regression. Importing this module imports torch."""

from dataclasses import replace

import numpy as np
import torch
from torch import nn

from core.arrays import Floats
from core.models.common.fitting import TrainingOptions, export_network, minimise, to_numpy
from core.models.common.network import Network
from core.models.places.dual_encoder import DualEncoder
from core.models.places.examples import PlaceExamples
from core.models.places.kernel_ridge import GAMMA, KernelRidge
from core.models.places.model import PlaceModel

HIDDEN = 768
DIMENSIONS = 128
ANCHORS = 4000
RIDGE = 1.0


class PlaceVectors(nn.Module):
    """The dual encoder's v(place): a map of the place's name, plus a vector of its own."""

    names: torch.Tensor

    def __init__(self, examples: PlaceExamples) -> None:
        super().__init__()
        self.register_buffer("names", torch.as_tensor(examples.places, dtype=torch.float32))
        self.from_name = nn.Linear(examples.places.shape[1], DIMENSIONS, bias=False)
        self.per_place = nn.Linear(DIMENSIONS, len(examples.places))
        self.per_place.bias.data = (torch.as_tensor(examples.targets).mean(dim=0) + 1e-5).log()

    def forward(self, texts: torch.Tensor) -> torch.Tensor:
        """Map v(text), of shape (..., DIMENSIONS), to logits (..., places)."""
        return texts @ self._vectors().T + self.per_place.bias

    def export(self) -> Floats:
        """Return each place's vector followed by its bias, as `DualEncoder.places`."""
        return to_numpy(torch.column_stack([self._vectors(), self.per_place.bias]))

    def _vectors(self) -> torch.Tensor:
        return self.from_name(self.names) + self.per_place.weight


def input_scale(examples: PlaceExamples) -> float:
    """Return the factor for the sentence embeddings, as unit vectors are too small for Linear."""
    return float(examples.vectors.shape[1] ** 0.5 / 2)


def fit_uncalibrated(examples: PlaceExamples, options: TrainingOptions) -> PlaceModel:
    """Fit both parts to the examples, leaving the model's sharpness at 1."""
    return PlaceModel(fit_dual_encoder(examples, options), fit_kernel_ridge(examples, options))


def fit_dual_encoder(
    examples: PlaceExamples, options: TrainingOptions, epochs: int = 20
) -> DualEncoder:
    """Minimise the weighted cross-entropy to the examples' targets (thesis Eq. 6.3)."""
    device = options.start()
    scale = input_scale(examples)
    inputs, targets, weights = (
        torch.as_tensor(array, dtype=torch.float32, device=device)
        for array in (examples.vectors, examples.targets, examples.weights)
    )
    hidden = nn.Linear(inputs.shape[1], HIDDEN)
    output = nn.Linear(HIDDEN, DIMENSIONS, bias=False)
    tower = nn.Sequential(nn.Dropout(0.15), hidden, nn.ReLU(), nn.Dropout(0.4), output)
    places = PlaceVectors(examples)
    network = nn.ModuleList([tower, places]).to(device)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        logits = places(tower(inputs[batch] * scale))
        losses = nn.functional.cross_entropy(logits, targets[batch], reduction="none")
        return (weights[batch] * losses).mean()

    minimise(
        network,
        loss_of,
        len(inputs),
        title="dual encoder",
        epochs=epochs,
        batch_size=256 if len(inputs) > 10_000 else 64,
        learning_rate=2e-3,
        weight_decay=0.1,
    )
    first, second = export_network(tower).layers
    return DualEncoder(
        Network((replace(first, weight=first.weight * scale), second)),
        places.export(),
    )


def fit_kernel_ridge(examples: PlaceExamples, options: TrainingOptions) -> KernelRidge:
    """Solve the weighted ridge regression in closed form, on up to `ANCHORS` sampled examples."""
    device = options.start()
    inputs, roots, weights = (
        torch.as_tensor(array, dtype=torch.float32, device=device)
        for array in (examples.vectors, np.sqrt(examples.targets), examples.weights[:, None])
    )
    drawn = torch.multinomial(weights[:, 0].cpu(), min(ANCHORS, len(inputs)))
    anchors = inputs[drawn].half().float()  # as they will be stored

    def kernel(vectors: torch.Tensor) -> torch.Tensor:
        return torch.exp(GAMMA * (vectors @ anchors.T - 1))

    identity = torch.eye(len(anchors), device=device)
    # The jitter keeps the coefficients small enough for float16 when two anchors nearly meet.
    factor = torch.linalg.cholesky(kernel(anchors) + 0.02 * identity, upper=True)
    features = torch.linalg.solve_triangular(factor, kernel(inputs), upper=True, left=False)
    features *= weights.sqrt()
    mean = roots.mean(dim=0)
    solution = torch.cholesky_solve(
        features.T @ (weights.sqrt() * (roots - mean)),
        torch.linalg.cholesky(features.T @ features + RIDGE * identity),
    )
    coefficients = torch.linalg.solve_triangular(factor, solution, upper=True)
    return KernelRidge(to_numpy(anchors), to_numpy(coefficients), to_numpy(mean))
