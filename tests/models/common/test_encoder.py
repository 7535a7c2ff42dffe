import numpy as np
import pytest

from core.errors import EncoderError
from core.models.common.encoder import MAX_TOKENS, MODEL, WIDTH, SentenceEncoder
from core.models.common.vector_cache import CachingEncoder

PASSAGE = (
    "A bright orange-red synthetic azo dye that dissolves in fats and oils but not in water, made "
    "for colouring waxes, polishes and plastics."
)
TEXTS = ["salt", "sugar", "Sudan IV", "", "三聚氰胺", PASSAGE, PASSAGE.upper(), PASSAGE * 20]


def test_the_vectors_are_those_of_the_published_model(encoder):
    from sentence_transformers import SentenceTransformer

    published = SentenceTransformer(MODEL, device="cpu")
    published.max_seq_length = MAX_TOKENS
    expected = published.encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(SentenceEncoder(exact=True).encode(TEXTS), expected, atol=1e-4)
    assert (encoder.encode(TEXTS) * expected).sum(axis=1).min() > 0.98


def test_a_vector_does_not_depend_on_the_rest_of_the_batch(encoder):
    texts = [*TEXTS, PASSAGE.replace("bright", "dull")]
    alone = np.concatenate([encoder.encode([text]) for text in texts])
    np.testing.assert_allclose(encoder.encode(texts), alone, atol=1e-5)


def test_no_texts_need_no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("FOODRISK_ENCODER", str(tmp_path))
    assert SentenceEncoder().encode([]).shape == (0, WIDTH)
    with pytest.raises(EncoderError, match="FOODRISK_ENCODER"):
        SentenceEncoder().encode(["salt"])


def test_the_training_cache_encodes_new_texts_and_gives_them_back(encoder, tmp_path):
    first = CachingEncoder(tmp_path).encode(["salt"])
    np.testing.assert_allclose(first, encoder.encode(["salt"]), atol=1e-3)
    np.testing.assert_array_equal(CachingEncoder(tmp_path).encode(["salt"]), first)
