import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.vocabulary.query import MAX_TEXT, OPENING_WORDS, Query, opening

LEAD = "Zorbite is a red dye that is used to colour waxes and polishes."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LEAD, LEAD),
        (
            "Zorbite[1] is a red dye[a][22] that is toxic.[citation needed]",
            "Zorbite is a red dye that is toxic.",
        ),
        ("benzo[a]pyrene and dibenz[a,h]anthracene", "benzo[a]pyrene and dibenz[a,h]anthracene"),
        (
            f"Menu\nFrom Wikipedia, the free encyclopedia\nCAS Number\t1-2-3\n{LEAD}",
            LEAD,
        ),
        (f"For the band of the same name, see Zorbite (band).\n{LEAD}", LEAD),
        (f"Zorbite\n\n{LEAD}", f"Zorbite {LEAD}"),
        ("red dye\nfor waxes\ntoxic", "red dye for waxes toxic"),
    ],
)
def test_opening(text, expected):
    assert opening(text) == expected


def test_a_long_article_is_cut_to_its_opening():
    assert len(opening(f"{LEAD}\n" * 2000).split()) == OPENING_WORDS


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("", " \n", "Give a substance"),
        ("", "[1][2]", "Give a substance"),
        ("x" * 301, "", "limit is 300"),
        ("", "x" * (MAX_TEXT + 1), "limit is 500,000"),
        ("salt\x00", "", "binary"),
        ("\x1b[31msalt", "", "binary"),
        ("<script>alert(1)</script>", "", "HTML"),
        ("", "<!DOCTYPE html><p>A dye</p>", "HTML"),
    ],
    ids=range(8),
)
def test_bad_input_names_its_cause(name, text, cause):
    with pytest.raises(InputError, match=cause):
        Query.checked(name, text)


def test_comparisons_are_not_mistaken_for_html():
    assert Query.checked(text="Found at <5 ppm and >2 ppb").parts == ("Found at <5 ppm and >2 ppb",)


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_checking_twice_changes_nothing(name, text):
    with contextlib.suppress(InputError):
        query = Query.checked(name, text)
        assert Query.checked(query.name, query.text) == query
        assert query.title
