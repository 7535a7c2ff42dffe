import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.label.lists import CHUNK, IngredientLists, invalid_lists, random_lists

ROWS = st.lists(st.lists(st.integers(0, 30), min_size=1, unique=True), min_size=1, max_size=8)


def rows_of(lists):
    return [row.tolist() for row in np.split(lists.items, lists.offsets[1:-1])]


@settings(derandomize=True, deadline=None)
@given(ROWS, st.integers(1, 6))
def test_take_picks_and_cuts(rows, most):
    backwards = np.arange(len(rows))[::-1]
    assert rows_of(IngredientLists.of(rows).take(backwards)) == rows[::-1]
    assert rows_of(IngredientLists.of(rows).take(backwards, most)) == [
        row[:most] for row in rows[::-1]
    ]


def test_chunks_cover_every_list_in_order():
    rows = [[at, at + 1] for at in range(2 * CHUNK + 1)]
    assert [row for chunk in IngredientLists.of(rows).chunks() for row in rows_of(chunk)] == rows


def test_made_up_lists_follow_the_weights():
    lists = random_lists(np.ones(4000, int), np.array([3, 0, 1]), np.random.default_rng(0))
    assert np.bincount(lists.items) / 4000 == pytest.approx([0.75, 0, 0.25], abs=0.03)


@pytest.mark.parametrize("count", [1, 19, 100])
def test_invalid_lists_keep_their_lengths_and_never_repeat(count):
    lengths = np.arange(count) % 4 + 2
    lists = invalid_lists(lengths, np.array([90, 0, 5, 5, 1, 1, 1]), np.random.default_rng(0))
    assert [len(set(row)) for row in rows_of(lists)] == lengths.tolist()
    assert 1 not in lists.items
