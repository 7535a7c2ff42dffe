"""Predict a recipe's class from its words, by a Text-GCN or by logistic regression on TF-IDF.

Both reduce to a weight (a vote) for each word and class, so one class predicts, explains and stores
either. The GCN is Muppala's (section 5.3, after Yao et al. 2019, Eq. 7), which can only classify
the documents that were in its graph. Here a new recipe joins the trained graph by its TF-IDF edges,
and the word nodes keep the states that they had in training.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from core.arrays import Floats, Ints, softmax
from core.errors import InputError
from core.models.common.stored_model import StoredModel
from core.models.recipe_classes.recipe_words import Stems, TfidfVocabulary

FILE = "recipe_classifier.safetensors"
FORMAT = "foodrisk recipe classifier 1"

Method = Literal["linear", "gcn"]
METHOD_NAMES: dict[Method, str] = {"linear": "TF-IDF with logistic regression", "gcn": "Text-GCN"}


@dataclass(frozen=True)
class RecipeClassifier(StoredModel):
    """A trained classifier of recipes, given as lists of word stems."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    classes: tuple[str, ...]
    lexicon: TfidfVocabulary
    votes: Floats  # word x class
    bias: Floats
    first: Floats  # word x hidden; the GCN's two layers, of width zero for logistic regression
    second: Floats  # hidden x class
    usual_coverage: float = 1.0  # the share of known words that 99% of validation recipes reach

    @property
    def method(self) -> Method:
        return "gcn" if len(self.second) else "linear"

    def explain(self, text: Stems) -> tuple[Ints, Floats]:
        """Return the known words' positions, and their contributions (words, classes).

        The contributions and `bias` sum exactly to the logits.
        """
        known, weights = self.lexicon.weights(text)
        if self.method == "linear":
            return known, weights[:, None] * self.votes[known]
        degree = 1 + weights.sum()
        edges = weights[:, None] / np.sqrt(degree)
        inputs = edges * self.first[known]
        through_own_loop = (inputs * (inputs.sum(axis=0) > 0)) @ self.second / degree
        return known, edges * self.votes[known] + through_own_loop

    def logits(self, text: Stems) -> Floats:
        """Return one logit for each class."""
        return self.bias + self.explain(text)[1].sum(axis=0)

    def predict(self, text: Stems) -> Floats:
        """Return one probability for each class."""
        return softmax(self.logits(text))

    def scaled(self, by: float) -> Self:
        """Return the classifier whose logits are `by` times these."""
        return replace(self, votes=self.votes * by, bias=self.bias * by, second=self.second * by)

    def to_bytes(self) -> bytes:
        """Serialise as one safetensors file."""
        about = [FORMAT, self.classes, self.lexicon.stems, self.usual_coverage]
        arrays = {name: getattr(self, name) for name in ("votes", "bias", "first", "second")}
        arrays["idf"] = self.lexicon.idf
        stored = {name: np.ascontiguousarray(each, np.float32) for name, each in arrays.items()}
        return save({**stored, "about": np.frombuffer(json.dumps(about).encode(), np.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Self:
        """Read what `to_bytes` wrote. Raises InputError, naming the file `name`, for other data."""
        try:
            return cls._of(load(data))
        except (SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise InputError(f"{name} is not a recipe model saved by foodrisk.") from error

    @classmethod
    def _of(cls, arrays: dict[str, NDArray[Any]]) -> Self:
        written, classes, stems, coverage = json.loads(arrays.pop("about").tobytes())
        words, outputs, hidden = len(stems), len(classes), len(arrays["second"])
        shapes = {
            "idf": (words,),
            "votes": (words, outputs),
            "bias": (outputs,),
            "first": (words, hidden),
            "second": (hidden, outputs),
        }
        fits = {name: each.shape for name, each in arrays.items()} == shapes and outputs > 1
        if written != FORMAT or not fits or not all(np.isfinite(a).all() for a in arrays.values()):
            raise ValueError("The arrays do not make a model.")
        lexicon = TfidfVocabulary(tuple(map(str, stems)), arrays.pop("idf"))
        return cls(tuple(map(str, classes)), lexicon, **arrays, usual_coverage=float(coverage))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.from_bytes((folder / FILE).read_bytes(), FILE)
