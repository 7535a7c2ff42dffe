import pytest

from core.errors import InputError
from core.vocabulary.places import PLACES, Place, resolve_place


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Turmeric", Place("food", "turmeric")),
        ("chili powder", Place("food", "chilli")),
        ("herbs and spices", Place("shelf", "herbs & spices")),
        ("candy", Place("shelf", "candy")),
        ("shelf: honey", Place("shelf", "honey")),
        ("food:honey", Place("food", "honey")),
    ],
)
def test_resolve(name, expected):
    assert resolve_place(name) == expected


def test_every_place_is_found_by_its_kind_and_name():
    assert [place for place in PLACES if resolve_place(f"{place.kind}:{place.name}") != place] == []


def test_a_near_name_is_only_suggested():
    with pytest.raises(InputError, match=r"nearest are .*turmeric"):
        resolve_place("turmerik")
