"""The dual encoder (thesis 6.1, Eq. 6.1-6.3): P(place | substance) = softmax(v(place) . v(text)).

The thesis trains a recurrent network on word vectors for both sides. Here both sides start from a
frozen pretrained sentence encoder, because a few thousand ingredients are too few to train an
encoder on. Each place also has a vector of its own, since its name alone says little about it.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, softmax
from core.models.common.network import Network


@dataclass(frozen=True)
class DualEncoder:
    """Scores each place by the dot product of its vector with the text's."""

    network: Network  # to v(text), from a sentence embedding and perhaps a name's embedding
    places: Floats  # (places, dimensions + 1): v(place), then the place's bias

    def embed(self, vectors: Floats) -> Floats:
        """Map sentence embeddings (..., features) to v(text), of shape (..., dimensions + 1).

        The last element is 1, which makes the last element of a place's vector its bias.
        """
        embedded = self.network(vectors)
        return np.concatenate([embedded, np.ones_like(embedded[..., :1])], axis=-1)

    def predict(self, vectors: Floats) -> Floats:
        """Map sentence embeddings (..., features) to shares (..., places) that sum to one."""
        return softmax(self.embed(vectors) @ self.places.T)
