"""The dual encoder (thesis 6.1, Eq. 6.1-6.3): P(place | substance) = softmax(v(place) . v(text)).

The thesis trains a recurrent network on word vectors for both sides. Here both sides start from a
frozen pretrained sentence encoder, which knows far more than a few thousand ingredients can
teach. Each place also has a free vector, since its name says only so much.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, softmax
from core.models.common.network import Network


@dataclass(frozen=True)
class DualEncoder:
    network: Network  # maps a sentence embedding to v(text)
    places: Floats  # (places, dimensions + 1): v(place), then the place's bias

    def embed(self, vectors: Floats) -> Floats:
        """v(text). Its last element is 1, which makes a place's last element its bias."""
        embedded = self.network(vectors)
        return np.concatenate([embedded, np.ones_like(embedded[..., :1])], axis=-1)

    def predict(self, vectors: Floats) -> Floats:
        return softmax(self.embed(vectors) @ self.places.T)
