"""From a description to shelves with a recurrent convolutional network (thesis Table 6.2)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from gensim.models import Word2Vec

from core.arrays import Floats, Ints, unit
from core.models.common.fitting import TrainingOptions
from core.models.common.results import Result, ResultTable
from core.models.places.evaluate.hierarchy import principal_components, substance_node_vectors
from core.models.places.evaluate.rcnn_network import RcnnClassifier, RcnnDual, RcnnEncoder
from core.models.places.evaluate.thesis_shelves import (
    ThesisSubstances,
    fit_and_predict,
    padded,
    paper_row,
)
from core.models.training_context import TrainingContext
from core.vocabulary.names import name_words
from core.vocabulary.shelves import SHELVES

HIDDEN = 50  # Table 6.1
WIDE = 200  # Table 6.2
LONGEST = 50  # words: the median of the thesis's summaries
EPOCHS = 20
LEARNING_RATE = 0.01
DROPOUT = 0.1
_UNKNOWN = 1  # 0 is padding, and both have a vector of zeros


@dataclass(frozen=True)
class WordVectors:
    """A number and a vector for each word."""

    numbers: dict[str, int]
    vectors: Floats

    @classmethod
    def fit(cls, texts: Iterable[str], seed: int) -> Self:
        """Train word2vec on the texts, in place of the thesis's GloVe."""
        sentences = [name_words(text) for text in texts]
        learned = Word2Vec(sentences, sg=1, min_count=2, epochs=5, workers=1, seed=seed).wv
        vectors = unit(learned.vectors - learned.vectors.mean(axis=0)) * learned.vector_size**0.5
        numbers = {word: number for number, word in enumerate(learned.index_to_key, _UNKNOWN + 1)}
        return cls(numbers, np.pad(vectors, ((_UNKNOWN + 1, 0), (0, 0))))

    def encode(self, texts: Iterable[str]) -> torch.Tensor:
        """Return word numbers (texts, longest), padded with zeros."""
        return padded(
            [
                [self.numbers.get(word, _UNKNOWN) for word in name_words(text)[:LONGEST]]
                for text in texts
            ]
        )


def predict_shelves(
    words: WordVectors,
    texts: list[str],
    train_counts: Ints,
    options: TrainingOptions,
    *,
    shelf_texts: list[str] | None = None,
    features: Floats | None = None,
    hidden: int = HIDDEN,
) -> Floats:
    """Train on the first `len(train_counts)` texts, and predict shares (texts, shelves).

    `shelf_texts` selects the dual model. Otherwise `features` (texts, n) joins the text's vector.
    """
    options.start()
    encoder, shelves = RcnnEncoder(words.vectors, hidden, DROPOUT), train_counts.shape[1]
    features = np.zeros((len(texts), 0)) if features is None else features
    network = (
        RcnnDual(encoder, words.encode(texts + shelf_texts), shelves)
        if shelf_texts
        else RcnnClassifier(encoder, words.encode(texts), shelves, features)
    )
    rows = torch.arange(len(texts))
    return fit_and_predict(
        network, rows, train_counts, options, epochs=EPOCHS, learning_rate=LEARNING_RATE
    )


def run(context: TrainingContext) -> Result:
    """Reproduce Table 6.2, beside the shipped method on the same split."""
    substances = ThesisSubstances.of(context)
    train_counts, words = (
        substances.train_counts,
        WordVectors.fit(_word2vec_corpus(context), context.options.seed),
    )
    best = context.descriptions.drop_duplicates("substance")
    described = dict(zip(best["substance"], best["text"], strict=True))
    texts = [
        described.get(position, names[0])
        for position, names in zip(substances.positions, substances.names, strict=True)
    ]
    shelves = [_shelf_text(context, shelf.name, shelf.aisle) for shelf in SHELVES]
    nodes = principal_components(
        substance_node_vectors(context, substances), len(train_counts), HIDDEN
    )

    plain = predict_shelves(words, texts, train_counts, context.options)
    with_nodes = predict_shelves(words, texts, train_counts, context.options, features=nodes)
    dual = predict_shelves(words, texts, train_counts, context.options, shelf_texts=shelves)
    wide = predict_shelves(
        words, texts, train_counts, context.options, shelf_texts=shelves, hidden=WIDE
    )
    rows = [
        *substances.baselines(),
        paper_row("RCNN, no products", 0.617, (0.539, 0.481), (0.168, 0.074)),
        substances.row("RCNN, no products", "reproduction", plain),
        paper_row("RCNN, hierarchy", 0.647, (0.522, 0.468), (0.100, 0.017)),
        substances.row("RCNN, hierarchy", "reproduction", with_nodes),
        paper_row("RCNN, dual", 0.610, (0.528, 0.475), (0.161, 0.060)),
        substances.row("RCNN, dual", "reproduction", dual),
        paper_row(f"RCNN, dual, d = {WIDE}", 0.638, (0.539, 0.483), (0.157, 0.051)),
        substances.row(f"RCNN, dual, d = {WIDE}", "reproduction", wide),
        substances.shipped(context),
    ]
    has_text = np.array([position in described for position in substances.positions], dtype=float)
    _, ingredients, adulterants = (part.mean() for part in substances.parts(has_text))
    note = (
        f"{substances.note} {ingredients:.0%} of the held-out ingredients and {adulterants:.0%} of "
        f"the adulterants have a description (nearly all in the paper), of which {LONGEST} words "
        "are read; the rest give their name. Word vectors are trained on the taxonomies in place "
        f"of GloVe, and the network for {EPOCHS} epochs in place of 100."
    )
    return Result(
        "The thesis's text encoder",
        "Reading only a description or a name, does the thesis's network rank first the shelves "
        "whose products list a substance? The dual version reads each shelf's description too, “no "
        "products” does not, and “hierarchy” adds the substance's place in a taxonomy. MAP is 1 "
        "when all the right shelves come before any other. Gap closed is how far a method gets "
        "from the baseline's MAP to 1. P@N is the share of the top N that is right, for a "
        "substance that is on N shelves.",
        [ResultTable("From a description to shelves", rows, note)],
    )


def _word2vec_corpus(context: TrainingContext) -> list[str]:
    """Return every description, and the taxonomies' names for the words that those lack."""
    terms = context.knowledge.terms.values()
    names = dict.fromkeys(each.name for each in (*terms, *context.substances))
    found = (each.text for name in names for each in context.knowledge.descriptions([name]))
    return list(dict.fromkeys([*found, *(term.name for term in terms)]))


def _shelf_text(context: TrainingContext, name: str, aisle: str) -> str:
    return " ".join(
        [name, aisle, *(each.text for each in context.knowledge.descriptions([name])[:1])]
    )
