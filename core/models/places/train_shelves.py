"""Fit the shelf model's ensemble of dual encoders. Importing this module imports torch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from core.arrays import Floats, Ints
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.common.network import Layer, Network
from core.models.glossary.model import Glossary
from core.models.places.dual_encoder import DualEncoder
from core.models.places.examples import PlaceExamples
from core.models.places.model import PlaceModel
from core.models.places.name_features import MAX_FEATURES, NameEmbeddings, name_features
from core.models.places.train_networks import DIMENSIONS, PlaceVectors, input_scale

MEMBERS = 3
HIDDEN = 512  # units of each member
NAME_DIMENSIONS = 48  # of each member
EPOCHS = 25
FEWEST_NAMES = 3  # that a feature must have in training
_NAME_SCALE = 4.0


class TextTower(nn.Module):
    """One member's map from a sentence embedding and a name's features to v(text)."""

    def __init__(self, width: int, features: int) -> None:
        super().__init__()
        self.bag = nn.EmbeddingBag(features, NAME_DIMENSIONS, mode="sum")
        nn.init.normal_(self.bag.weight, std=0.05)
        self.from_sentence = nn.Linear(width, HIDDEN)
        self.from_name = nn.Linear(NAME_DIMENSIONS, HIDDEN, bias=False)
        self.output = nn.Linear(HIDDEN, DIMENSIONS, bias=False)

    def forward(
        self, vectors: torch.Tensor, numbers: torch.Tensor, weights: torch.Tensor
    ) -> torch.Tensor:
        """Map (batch, width) and the features' numbers and weights to (batch, DIMENSIONS)."""
        dropout = nn.functional.dropout
        name = self.bag(numbers, per_sample_weights=dropout(weights, 0.5))
        hidden = self.from_sentence(dropout(vectors, 0.2)) + self.from_name(name)
        return self.output(dropout(hidden.relu(), 0.4))


def fit_shelf_ensemble(
    examples: PlaceExamples,
    vocabulary: Sequence[str],
    glossary: Glossary,
    options: TrainingOptions,
    members: int = MEMBERS,
) -> PlaceModel:
    """Fit `members` text towers against one set of place vectors, each with its own loss.

    The mean of their v(text) is again one network with a hidden layer, and that is what is
    returned, uncalibrated. `vocabulary` has the substances' names, whose features are stored.
    """
    device = options.start()
    names, rows = _index_features(examples.names, vocabulary, glossary)
    numbers, shares = _padded([rows[name] for name in examples.names], names.weights)
    scale = input_scale(examples)
    inputs, targets, weights, feature_weights = (
        torch.as_tensor(array, dtype=torch.float32, device=device)
        for array in (examples.vectors, examples.targets, examples.weights, _NAME_SCALE * shares)
    )
    features = torch.as_tensor(numbers, device=device)
    towers = [TextTower(inputs.shape[1], len(names.features)) for _ in range(members)]
    places = PlaceVectors(examples)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        given = inputs[batch] * scale, features[batch], feature_weights[batch]
        logits = places(torch.stack([tower(*given) for tower in towers]))
        return -(weights[batch] * (targets[batch] * logits.log_softmax(dim=2)).sum(dim=2)).mean()

    minimise(
        nn.ModuleList([*towers, places]).to(device),
        loss_of,
        len(inputs),
        title="shelf ensemble",
        epochs=EPOCHS,
        batch_size=256 if len(inputs) > 10_000 else 64,
        learning_rate=2e-3,
        weight_decay=0.3,
    )
    vectors = _NAME_SCALE * to_numpy(torch.cat([tower.bag.weight for tower in towers], dim=1))
    dual = DualEncoder(_mean_network(towers, scale), places.export())
    return PlaceModel(dual, names=replace(names, vectors=vectors))


def _index_features(
    training_names: Sequence[str], vocabulary: Sequence[str], glossary: Glossary
) -> tuple[NameEmbeddings, dict[str, list[int]]]:
    """Return embeddings that still lack their vectors, and each name's feature numbers."""
    distinct = set(training_names)
    listed = {name: name_features(name, glossary) for name in {*distinct, *vocabulary}}
    counts = Counter(feature for name in distinct for feature in listed[name])
    # The first feature belongs to no name. It is the padding.
    features = ["", *sorted(each for each, count in counts.items() if count >= FEWEST_NAMES)]
    number = {feature: at for at, feature in enumerate(features)}
    rows = {name: sorted(number[x] for x in own if x in number) for name, own in listed.items()}
    frequencies = np.array([counts[feature] for feature in features], dtype=np.float32)
    weights = 1 + np.log((1 + len(distinct)) / (1 + frequencies))
    known = [rows[name] for name in vocabulary]
    flat = np.array([at for row in known for at in row], dtype=np.min_scalar_type(len(features)))
    offsets = np.cumsum([0, *map(len, known)], dtype=np.int32)
    return NameEmbeddings(features, weights, np.zeros((len(features), 0)), flat, offsets), rows


def _padded(rows: Sequence[list[int]], weights: Floats) -> tuple[Ints, Floats]:
    """Return feature numbers (rows, MAX_FEATURES), and their weights at unit length in each row."""
    numbers = np.array([row + [0] * (MAX_FEATURES - len(row)) for row in rows])
    own = np.where(numbers > 0, weights[numbers], 0)
    return numbers, own / np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-9)


def _mean_network(towers: Sequence[TextTower], scale: float) -> Network:
    """Put the members side by side. The input is a sentence embedding, then a name's embedding."""
    from_sentence = torch.cat([tower.from_sentence.weight for tower in towers]) * scale
    from_name = torch.block_diag(*(tower.from_name.weight for tower in towers))
    bias = torch.cat([tower.from_sentence.bias for tower in towers])
    output = torch.cat([tower.output.weight for tower in towers], dim=1) / len(towers)
    hidden = torch.cat([from_sentence, from_name], dim=1)
    return Network((Layer(to_numpy(hidden.T), to_numpy(bias)), Layer(to_numpy(output.T))))
