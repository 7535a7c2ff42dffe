"""The dual encoder (thesis 6.1, Eq. 6.1-6.3): P(place | substance) = softmax(v(place) . v(text)).

The thesis trains a recurrent network on word vectors for both sides. Here both sides start from a
frozen pretrained sentence encoder, which knows far more than a few thousand ingredients can
teach. Each place also has a free vector, since its name says only so much.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, softmax
from core.models.places.examples import PlaceExamples

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

HIDDEN = 768
DIMENSIONS = 128


@dataclass(frozen=True)
class DualEncoder:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    places: Floats  # (places, DIMENSIONS + 1)

    def embed(self, vectors: Floats) -> Floats:
        """v(text). Its last element is 1, which makes a place's last element its bias."""
        embedded = np.maximum(vectors @ self.hidden + self.hidden_bias, 0) @ self.output
        return np.concatenate([embedded, np.ones_like(embedded[..., :1])], axis=-1)

    def predict(self, vectors: Floats) -> Floats:
        return softmax(self.embed(vectors) @ self.places.T)

    @classmethod
    def fit(cls, examples: PlaceExamples, options: "TrainingOptions", epochs: int = 20) -> Self:
        import torch
        from torch import nn

        from core.models.common.fitting import minimise, to_numpy

        device = options.start()
        scale = examples.vectors.shape[1] ** 0.5 / 2  # unit vectors are too small for Linear
        inputs, names, targets, weights = (
            torch.as_tensor(array, dtype=torch.float32, device=device)
            for array in (examples.vectors, examples.places, examples.targets, examples.weights)
        )
        hidden = nn.Linear(inputs.shape[1], HIDDEN)
        output = nn.Linear(HIDDEN, DIMENSIONS, bias=False)
        tower = nn.Sequential(nn.Dropout(0.15), hidden, nn.ReLU(), nn.Dropout(0.4), output)
        named = nn.Linear(names.shape[1], DIMENSIONS, bias=False)
        free = nn.Linear(DIMENSIONS, len(names))
        free.bias.data = (targets.mean(dim=0) + 1e-5).log().cpu()
        network = nn.ModuleList([tower, named, free]).to(device)

        def places() -> torch.Tensor:
            return named(names) + free.weight

        def loss_of(batch: torch.Tensor) -> torch.Tensor:
            logits = tower(inputs[batch] * scale) @ places().T + free.bias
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
        return cls(
            to_numpy(hidden.weight.T * scale),
            to_numpy(hidden.bias),
            to_numpy(output.weight.T),
            to_numpy(torch.column_stack([places(), free.bias])),
        )
