import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.gate.lexicon import GateLexicon, words_of

LEXICON = GateLexicon.count(
    ["sodium nitrite", "sodium chloride"], ["Sodium is a metal."], ["the", "car"]
)
KNOWN, NAMED, GENERAL, NAME_SPELLING = 0, 1, 2, 6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Crème Brûlée", ["creme", "brulee"]),
        ("2,4-D", ["d"]),
        ("α-solanine", ["solanine"]),
        ("ＳＡＬＴ", ["salt"]),
        ("123 !", []),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Sodium", [1, 1, 0]), ("car", [1, 0, 1]), ("qxzv", [0, 0, 0]), ("", [0, 0, 0])],
)
def test_features_say_where_a_word_is_used(text, expected):
    assert LEXICON.features(text)[[KNOWN, NAMED, GENERAL]].tolist() == expected


def test_a_new_word_is_judged_by_its_spelling():
    assert LEXICON.features("chlorite")[NAME_SPELLING] > LEXICON.features("qxzvbnmk")[NAME_SPELLING]


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_has_finite_features_of_one_length(text):
    features = LEXICON.features(text)
    assert features.shape == LEXICON.features("salt").shape
    assert np.isfinite(features).all()
