"""Abstention: is a text about a substance or a food at all?

The thesis has no such step, and its model ranks shelves for any text. Here a network with one
hidden layer reads the sentence vector and the lexicon's features, and names the kind of text.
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


class Kind(IntEnum):
    ON_TOPIC = 0
    GIBBERISH = 1
    OFF_TOPIC = 2
    FOREIGN = 3


REASONS = {
    Kind.GIBBERISH: "This does not read as a name or a sentence, so there is no prediction.",
    Kind.OFF_TOPIC: "This does not seem to be about a substance or a food, so there is no "
    "prediction; if it is one, paste a sentence or two that say what it is.",
    Kind.FOREIGN: "This does not seem to be in English, the only language that the models read.",
}


def is_passage(text: str) -> bool:
    return len(text.split()) >= 8


@dataclass(frozen=True)
class TopicGate(StoredModel):
    FILES = (FILE,)
    USES_VOCABULARY = False

    lexicon: GateLexicon
    network: Network
    thresholds: Floats  # the least chance of being on topic that is answered: names, passages

    def refusal(self, text: str, vector: Floats) -> str | None:
        """Why `text`, with this sentence vector, gets no answer; None if it gets one."""
        kind = self.kind(text, vector)
        return None if kind is Kind.ON_TOPIC else REASONS[kind]

    def kind(self, text: str, vector: Floats) -> Kind:
        opening = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS])
        latin = [unicodedata.name(c, "").startswith("LATIN") for c in opening if c.isalpha()]
        if not latin:
            return Kind.GIBBERISH
        if sum(latin) < len(latin) / 2:  # a few Greek letters are at home in a chemical name
            return Kind.FOREIGN
        inputs = np.concatenate([vector, self.lexicon.features(text)], dtype=np.float32)
        probabilities = softmax(self.network(inputs))
        if probabilities[Kind.ON_TOPIC] >= self.thresholds[int(is_passage(opening))]:
            return Kind.ON_TOPIC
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
            a = load_file(folder / file)
            return cls(
                GateLexicon(a["hashes"], a["usage"], a["spelling"]),
                Network.from_arrays(a),
                a["thresholds"],
            )
        except (OSError, SafetensorError, KeyError) as error:
            raise CheckpointError(
                f"The checkpoint {folder / file} is missing or damaged: reinstall foodrisk, or "
                "run foodrisk train."
            ) from error
