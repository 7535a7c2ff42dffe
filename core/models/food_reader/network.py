"""Scores a name's candidates: a bidirectional GRU over its tokens, and a ranker on top.

Each token is its word's embedding, its features, and the embedding of the food that it mentions.
Each candidate is scored from the GRU's states over its tokens, the pooled states of the whole
name, its food's embedding and its features. `train.fit` has the same network in torch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, sigmoid
from core.models.common.network import Layer, Network
from core.models.food_reader.features import NameFeatures

RANKER_LAYERS = (("hidden", "hidden_bias"), ("second", "second_bias"), ("output", "output_bias"))
DIRECTIONS = ("forward", "backward")


@dataclass(frozen=True)
class GruCell:
    """The gates are in torch's order: reset, update, new."""

    inputs: Layer
    state: Layer

    def run(self, tokens: Floats) -> Floats:
        """Map (names, tokens, features) to the state (names, tokens, units) after each token."""
        units = len(self.state.weight)
        state = np.zeros((len(tokens), units), dtype=np.float32)
        states = []
        for given in self.inputs(tokens).swapaxes(0, 1):
            carried = self.state(state)
            gates = sigmoid(given[:, : 2 * units] + carried[:, : 2 * units])
            new = np.tanh(given[:, 2 * units :] + gates[:, :units] * carried[:, 2 * units :])
            state = new + gates[:, units:] * (state - new)
            states.append(state)
        return np.stack(states, axis=1)


@dataclass(frozen=True)
class ReaderNetwork:
    words: Floats  # (words, width)
    labels: Floats  # (labels, width)
    forward: GruCell
    backward: GruCell
    ranker: Network

    def logits(self, batch: NameFeatures) -> Floats:
        """(names, candidates), with -inf for padding."""
        labels = self.labels[batch.labels]
        outer = (batch.spans * batch.candidates[..., :1]).swapaxes(1, 2)
        mentioned = outer @ labels / np.maximum(outer.sum(axis=2, keepdims=True), 1)
        tokens = np.concatenate([self.words[batch.words], mentioned, batch.tokens], axis=2)
        both = self.forward.run(tokens), self.backward.run(tokens[:, ::-1])[:, ::-1]
        states = np.concatenate(both, axis=2)
        own = batch.spans @ states / np.maximum(batch.spans.sum(axis=2, keepdims=True), 1)
        whole = np.broadcast_to(states.max(axis=1, keepdims=True), own.shape)
        scores = self.ranker(np.concatenate([own, whole, labels, batch.candidates], axis=2))
        return np.where(batch.real, scores[..., 0], -np.inf)

    def to_arrays(self) -> dict[str, Floats]:
        arrays = {"words": self.words, "labels": self.labels}
        for name, cell in zip(DIRECTIONS, (self.forward, self.backward), strict=True):
            arrays |= Network((cell.inputs, cell.state)).to_arrays(_cell_names(name))
        return arrays | self.ranker.to_arrays(RANKER_LAYERS)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> Self:
        forward, backward = (
            GruCell(*Network.from_arrays(arrays, _cell_names(name)).layers) for name in DIRECTIONS
        )
        ranker = Network.from_arrays(arrays, RANKER_LAYERS)
        return cls(arrays["words"], arrays["labels"], forward, backward, ranker)


def _cell_names(direction: str) -> list[tuple[str, str]]:
    return [(f"{direction}_{part}", f"{direction}_{part}_bias") for part in ("inputs", "state")]
