"""The forward pass of every dense network, in numpy, so that answering needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats

LayerNames = Sequence[tuple[str, str | None]]
"""For each layer, the stored names of its weight and of its bias (None if it has no bias)."""

ONE_HIDDEN_LAYER: LayerNames = (("hidden", "hidden_bias"), ("output", "output_bias"))


@dataclass(frozen=True)
class Layer:
    """A linear map. Leading axes of the weight and bias, if any, index an ensemble's members."""

    weight: Floats  # (inputs, outputs), the transpose of torch's layout
    bias: Floats | None = None  # (outputs,)

    def __call__(self, inputs: Floats) -> Floats:
        outputs = inputs @ self.weight
        return outputs if self.bias is None else outputs + self.bias


@dataclass(frozen=True)
class Network:
    """A multilayer perceptron: linear layers with a ReLU after each but the last.

    `fitting.export_network` makes one from a trained torch module.
    """

    layers: tuple[Layer, ...]

    def __call__(self, inputs: Floats, offset: Floats | None = None) -> Floats:
        """Map inputs (..., features) to logits (..., outputs). See `hidden` for `offset`."""
        return self.layers[-1](self.hidden(inputs, offset))

    def hidden(self, inputs: Floats, offset: Floats | None = None) -> Floats:
        """Return the activations (..., units) of the last hidden layer.

        `offset` is added before the first ReLU. It lets the part of that layer which many rows
        have in common be computed once.
        """
        for layer in self.layers[:-1]:
            sums = layer(inputs)
            inputs = np.maximum(sums if offset is None else sums + offset, 0)
            offset = None
        return inputs

    def scaled(self, factor: float) -> "Network":
        """Return the network whose logits are `factor` times these."""
        *hidden, last = self.layers
        bias = None if last.bias is None else last.bias * factor
        return Network((*hidden, Layer(last.weight * factor, bias)))

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, Floats], names: LayerNames = ONE_HIDDEN_LAYER
    ) -> Self:
        """Pick the layers out of a checkpoint's arrays. Raises KeyError if a name is missing."""
        return cls(
            tuple(Layer(arrays[weight], arrays[bias] if bias else None) for weight, bias in names)
        )

    def to_arrays(self, names: LayerNames = ONE_HIDDEN_LAYER) -> dict[str, Floats]:
        """Return the weights and biases under their stored names."""
        arrays = {}
        for layer, (weight, bias) in zip(self.layers, names, strict=True):
            arrays[weight] = layer.weight
            if bias and layer.bias is not None:
                arrays[bias] = layer.bias
            elif bias or layer.bias is not None:
                raise ValueError(f"The layer {weight} and its names disagree on having a bias.")
        return arrays
