"""Decide whether a text is about a substance or a food at all, so that others are refused.

The thesis has no such step, and its model ranks shelves for any text. Here a network with one
hidden layer classifies the text from its sentence embedding and the lexicon's features.
"""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from core.arrays import Floats, Ints, softmax
from core.errors import CheckpointError
from core.models.common.network import Network
from core.models.common.stored_model import StoredModel
from core.models.gate.lexicon import MAX_CHARACTERS, GateLexicon

FILE = "gate.safetensors"


class TextKind(IntEnum):
    """The classes that the gate predicts, in the order of the network's outputs."""

    ON_TOPIC = 0
    GIBBERISH = 1
    OFF_TOPIC = 2
    FOREIGN = 3


REASONS = {
    TextKind.GIBBERISH: "This does not read as a name or a sentence, so there is no prediction.",
    TextKind.OFF_TOPIC: "This does not seem to be about a substance or a food, so there is no "
    "prediction; if it is one, paste a sentence or two that say what it is.",
    TextKind.FOREIGN: "This does not seem to be in English, the only language that the models "
    "read.",
}


def is_passage(text: str) -> bool:
    """Return whether the text is long enough to count as prose rather than as a name."""
    return len(text.split()) >= 8


@dataclass(frozen=True)
class TopicGate(StoredModel):
    """A classifier of texts, with the thresholds below which it refuses them."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    lexicon: GateLexicon
    network: Network
    thresholds: Floats  # the lowest P(on topic) that is answered: for names, for passages

    def refusal(self, text: str, vector: Floats) -> str | None:
        """Return why `text`, with sentence embedding `vector`, gets no answer, or else None."""
        kind = self.kind(text, vector)
        return None if kind is TextKind.ON_TOPIC else REASONS[kind]

    def kind(self, text: str, vector: Floats) -> TextKind:
        """Classify `text`, given its sentence embedding (384,)."""
        opening = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS])
        latin = [unicodedata.name(c, "").startswith("LATIN") for c in opening if c.isalpha()]
        if not latin:
            return TextKind.GIBBERISH
        if sum(latin) < len(latin) / 2:  # a few Greek letters are normal in a chemical name
            return TextKind.FOREIGN
        inputs = np.concatenate([vector, self.lexicon.features(text)], dtype=np.float32)
        probabilities = softmax(self.network(inputs))
        if probabilities[TextKind.ON_TOPIC] >= self.thresholds[int(is_passage(opening))]:
            return TextKind.ON_TOPIC
        return max(REASONS, key=lambda kind: probabilities[kind])

    def save(self, folder: Path, file: str = FILE) -> None:
        words = self.lexicon
        arrays: dict[str, Floats | Ints] = {
            "hashes": words.hashes,
            "usage": words.word_counts,
            "spelling": words.ngram_counts,
        }
        arrays |= self.network.to_arrays() | {"thresholds": self.thresholds}
        (folder / file).write_bytes(save({n: np.ascontiguousarray(a) for n, a in arrays.items()}))

    @classmethod
    def load(cls, folder: Path, file: str = FILE) -> Self:
        try:
            arrays = load_file(folder / file)
            return cls(
                GateLexicon(arrays["hashes"], arrays["usage"], arrays["spelling"]),
                Network.from_arrays(arrays),
                arrays["thresholds"],
            )
        except (OSError, SafetensorError, KeyError) as error:
            raise CheckpointError(
                f"The checkpoint {folder / file} is missing or damaged: reinstall foodrisk, or "
                "run foodrisk train."
            ) from error
