"""Decide whether a name is that of a dish, so that others get no score.

A sentence embedding of "cheese knife" lies close to that of "cheese". The gate therefore also reads
the name's head word alone, which in English says what kind of thing a compound is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.models.common.encoder import Encoder
from core.models.gate.lexicon import GateLexicon
from core.models.gate.model import TextKind, TopicGate
from core.models.nutrition.dish_text import head_word


@dataclass(frozen=True)
class DishGate:
    """A topic gate for which only foods and drinks are on topic."""

    topic: TopicGate  # reads `head_inputs` after the name's embedding

    def kinds(self, texts: Sequence[str], vectors: Floats, encoder: Encoder) -> list[TextKind]:
        """Classify one or more plain names, given their sentence embeddings (names, 384)."""
        inputs = np.hstack([vectors, *head_inputs(texts, self.topic.lexicon, encoder)])
        return list(map(self.topic.kind, texts, inputs))


def head_inputs(
    texts: Sequence[str], lexicon: GateLexicon, encoder: Encoder
) -> tuple[Floats, Floats]:
    """Return the embedding, and the lexicon's features, of each name's head word."""
    heads, rows = np.unique(list(map(head_word, texts)), return_inverse=True)
    features = np.array(list(map(lexicon.features, heads.tolist())))
    return encoder.encode(heads.tolist())[rows], features[rows]
