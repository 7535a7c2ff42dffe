import numpy as np
import pytest
import torch

from core.models.common.fitting import TrainingOptions
from core.models.places.evaluate.rcnn import WordVectors, predict_shelves
from core.models.places.evaluate.rcnn_network import RcnnEncoder

VOCABULARY = ["milk", "wheat", "white", "dry", "fine", "fresh", "dairy", "bakery"]
WORDS = WordVectors(
    {word: number for number, word in enumerate(VOCABULARY, 2)},
    np.pad(3 * np.eye(8), ((2, 0), (0, 0))),
)
SHELF = np.arange(46) % 2
TRAIN_COUNTS = np.eye(2, dtype=int)[SHELF[:40]]


def test_a_batch_follows_the_equations_text_by_text():
    TrainingOptions().start()
    encoder = RcnnEncoder(WORDS.vectors, hidden=4, dropout=0)
    texts = [[2], [3, 4, 5, 1], [5, 3], [4, 4]]
    expected = []
    for text in texts:
        first = second = state = total = torch.zeros(4)
        for word in encoder.words(torch.tensor(text)):
            gate, opening, closing = encoder.from_word(word).chunk(3)
            gate = torch.sigmoid(gate + encoder.from_state(state))
            second = gate * second + (1 - gate) * (first + closing)
            first = gate * first + (1 - gate) * opening
            state = torch.tanh(second + encoder.bias)
            total = total + state
        expected.append(total / len(text))
    batch = torch.tensor([text + [0] * (5 - len(text)) for text in texts])
    assert torch.allclose(encoder(batch), torch.stack(expected), atol=1e-6)


def test_unknown_words_and_padding_have_vectors_of_zeros():
    words = WordVectors.fit(["Eggs and milk", "egg, milk, saffron"], seed=0)
    numbers = words.encode(["saffron egg", "", "Milk"]).numpy()
    assert words.vectors[numbers].any(axis=2).tolist() == [[0, 1], [0, 0], [1, 0]]


@pytest.mark.parametrize("shelf_texts", [None, ["dairy", "bakery"]])
def test_the_network_learns_the_word_that_matters(shelf_texts):
    random = np.random.default_rng(0)
    texts = [
        " ".join(random.permutation([VOCABULARY[shelf], *random.choice(VOCABULARY[2:6], n % 3)]))
        for n, shelf in enumerate(SHELF)
    ]
    predictions = predict_shelves(
        WORDS, texts, TRAIN_COUNTS, TrainingOptions(), shelf_texts=shelf_texts
    )
    assert (predictions[np.arange(40, 46), SHELF[40:]] > 0.7).all()


def test_the_hierarchy_helps_where_the_text_says_nothing():
    predictions = predict_shelves(
        WORDS, [""] * 46, TRAIN_COUNTS, TrainingOptions(), features=9 * np.eye(2)[SHELF]
    )
    assert (predictions[np.arange(40, 46), SHELF[40:]] > 0.6).all()
