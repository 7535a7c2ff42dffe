import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.hazards import keyed_counts as keyed
from core.models.hazards.hazard_kinds import KINDS, UNKNOWN, kinds_of, stated_kinds
from core.models.hazards.keyed_counts import KeyedCounts
from core.models.hazards.nearest_names import NameIndex, NearestNames
from core.models.records.model import ImportedIncident
from core.vocabulary.foods import FOODS
from core.vocabulary.substances import Substance, Substances

NAMES = "lead", "mercury", "Salmonella", "Salmonella Agona", "Salmonella Derby"
SUBSTANCES = Substances([Substance(name.lower(), name) for name in NAMES])


def incident(product, substances, month=1, origins=(), source="RASFF"):
    date = datetime.date(2020, month, 15)
    return ImportedIncident(source, "", date, product, 0, 0, substances, origins)


def count(counts, key):
    """Notifications, then those that name the families 0, 1 and 2."""
    rows = counts.entries(keyed.hashed([key]))
    return np.bincount(rows.family + 1, rows.count, 4).tolist()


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
    assert keyed.product_words(product) == tuple(stems)


def test_a_notification_with_two_hazards_is_one_notification():
    counts = KeyedCounts.of(
        [
            incident("dried figs", (0, 2), origins=("Iran",)),
            incident("figs", (0,)),
            incident("figs", ()),
        ],
        SUBSTANCES,
    )
    assert count(counts, "word fig") == [2, 2, 0, 1]
    assert count(counts, "pair dried fig") == [1, 1, 0, 1]
    assert count(counts, keyed.food_key(0, "Iran")) == [1, 1, 0, 1]
    assert count(counts, keyed.food_key(0))[0] == 2
    assert count(counts, "word date") == [0, 0, 0, 0]


def test_a_notification_counts_once_in_a_family():
    counts = KeyedCounts.of([incident("eggs", (2, 3, 4)), incident("eggs", (3,))], SUBSTANCES)
    assert count(counts, keyed.food_key(0)) == [2, 0, 0, 2]


def test_a_teams_own_wording_also_counts_under_the_foods_name():
    key = keyed.name_key(keyed.product_words(FOODS[0].name))
    for source, expected in (("own", 1), ("RASFF", 0)):
        counts = KeyedCounts.of([incident("RM code", (0,), source=source)], SUBSTANCES)
        assert count(counts, key)[0] == expected


def test_nearest_names_span_shipped_and_imported_names():
    shipped, imported = ["dried figs", "pistachio kernels"], ["figs dried", "pistachios", "tuna"]
    indexes = [NameIndex.of(incident(name, (0,)) for name in own) for own in (shipped, imported)]
    keys, similarity = NearestNames([*indexes, NameIndex.of([])]).search(("pistachio",))
    expected = keyed.hashed(["name pistachio", "name kernel pistachio"])
    assert keys[np.argsort(-similarity)].tolist() == expected.tolist()
    assert similarity.max() == pytest.approx(1)
    assert len(NearestNames(indexes).search(("fig",))[0]) == 1
    assert len(NearestNames(indexes).search(())[0]) == 0


incidents = st.builds(
    incident,
    st.sampled_from(["figs", "dried figs", "sesame", ""]),
    st.sets(st.integers(0, 2)).map(tuple),
    st.integers(1, 5),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(incidents, max_size=12), st.integers(1, 6))
def test_a_cut_leaves_no_trace_of_later_months(some, month):
    end = datetime.date(2020, month, 1)
    cut = KeyedCounts.of(some, SUBSTANCES).between(0, keyed.month_index(end))
    fresh = KeyedCounts.of((each for each in some if each.date < end), SUBSTANCES)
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
