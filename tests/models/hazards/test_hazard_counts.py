import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.hazards import keyed_counts as keyed
from core.models.hazards.hazard_kinds import KINDS, UNKNOWN, kinds_of, stated_kinds
from core.models.hazards.keyed_counts import KeyedCounts
from core.models.records.model import ImportedIncident


def incident(product, substances, year=2020, origins=()):
    return ImportedIncident(
        "own", "", datetime.date(year, 1, 1), product, 0, 0, substances, origins
    )


def count(counts, key):
    """Notifications, then those that name substances 0, 1 and 2."""
    return counts.weighed(keyed.hashed([key]), np.ones((1, 256)), np.arange(4))[0, 0].tolist()


@pytest.mark.parametrize(
    ("product", "stems"),
    [
        ("Dried FIGS 500g", ["dried", "fig"]),
        ("figs /// Figs", ["fig"]),
        ("Jalapeños in oil", ["jalapeno", "oil"]),
        ("12 x 3", []),
    ],
)
def test_product_words(product, stems):
    assert keyed.product_words(product) == stems


def test_a_notification_with_two_hazards_is_one_notification():
    counts = KeyedCounts.of(
        [
            incident("dried figs", (0, 2), origins=("Iran",)),
            incident("figs", (0,)),
            incident("figs", ()),
        ]
    )
    assert count(counts, "word fig") == [2, 2, 0, 1]
    assert count(counts, "pair dried fig") == [1, 1, 0, 1]
    assert count(counts, keyed.food_key(0, "Iran")) == [1, 1, 0, 1]
    assert count(counts, keyed.food_key(0))[0] == 2
    assert count(counts, "word date") == [0, 0, 0, 0]


incidents = st.builds(
    incident,
    st.sampled_from(["figs", "dried figs", "sesame", ""]),
    st.sets(st.integers(0, 2)).map(tuple),
    st.integers(2018, 2022),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(incidents, max_size=12), st.integers(2018, 2023))
def test_before_leaves_no_trace_of_later_years(some, year):
    cut = KeyedCounts.of(some).before(year)
    fresh = KeyedCounts.of(each for each in some if each.date.year < year)
    for name, array in vars(fresh).items():
        assert getattr(cut, name).tolist() == array.tolist()


def test_kinds_are_stated_or_borrowed_from_the_nearest():
    names = ["aldrin", "Sudan IV", "dieldrin", "lead"]
    categories = ["pesticide residues", "pesticide residues", "composition", "composition"]
    stated = stated_kinds(names, np.array([0, 0, 0, 1, 2, 3]), [*categories, None, "heavy metals"])
    assert stated[2] == UNKNOWN
    text_embeddings = np.eye(3)[[0, 1, 0, 2, 2]]  # the last is an imported substance
    assert [KINDS[kind] for kind in kinds_of(np.arange(5), stated, text_embeddings)] == [
        "pesticide",
        "illegal dye",
        "pesticide",
        "heavy metal",
        "heavy metal",
    ]
