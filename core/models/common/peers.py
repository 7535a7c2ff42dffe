"""Other libraries' implementations, used as baselines for ours."""

from itertools import pairwise

import numpy as np
from gensim.models import Word2Vec
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from core.arrays import Floats, Ints, unit
from core.models.common.als import Factors, count_weights


def as_sentences(offsets: Ints, ingredients: Ints) -> list[list[str]]:
    """Convert labels to gensim's input: lists of words, each word a substance's position."""
    words = np.arange(ingredients.max() + 1).astype(str).astype(object)[ingredients].tolist()
    return [words[start:end] for start, end in pairwise(offsets.tolist())]


def gensim_vectors(
    sentences: list[list[str]], size: int, seed: int, *, epochs: int = 5, skip_gram: bool = False
) -> Floats:
    """Train word2vec on one thread, for repeatability. Returns centred unit vectors (size, 64)."""
    learned = Word2Vec(
        sentences, vector_size=64, epochs=epochs, sg=skip_gram, min_count=1, workers=1, seed=seed
    ).wv
    vectors = np.zeros((size, learned.vector_size), dtype=np.float32)
    vectors[list(map(int, learned.index_to_key))] = learned.vectors - learned.vectors.mean(axis=0)
    return unit(vectors)


def implicit_factors(
    counts: Ints, *, rank: int, penalty: float, trust: float, iterations: int, seed: int
) -> Factors:
    """Solve the problem of `als.fit_counts` with the `implicit` library."""
    cells = np.nonzero(counts > 0)
    weights = count_weights(counts[cells], trust).astype(np.float32)
    with threadpool_limits(1, "blas"):  # as the library asks
        model = AlternatingLeastSquares(rank, penalty, iterations=iterations, random_state=seed)
        model.fit(sparse.csr_matrix((weights, cells), counts.shape), show_progress=False)
    return Factors(model.user_factors, model.item_factors)
