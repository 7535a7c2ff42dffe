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
            "Product: Zorbite\nClass: azo dye\nKeep out of the reach of children.",
            "Product: Zorbite Class: azo dye Keep out of the reach of children.",
        ),
        (f"Zorbite\n\n{LEAD}", f"Zorbite {LEAD}"),
        ("red dye\nfor waxes\ntoxic", "red dye for waxes toxic"),
    ],
)
def test_opening(text, expected):
    assert opening(text) == expected


@pytest.mark.parametrize(
    "above",
    [
        "",
        "Jump to content\nMain menu\nFrom Wikipedia, the free encyclopedia",
        "This article is about the dye. For the band, see Zorbite (band).",
        "Solubility\tsoluble in ethanol, and slightly soluble in cold or warm water",
        "Except where otherwise noted, data are given for materials in their standard state.",
    ],
)
def test_an_article_is_read_from_its_definition_to_the_limit(above):
    read = opening(f"{above}\n" + f"{LEAD}\n" * 2000)
    assert read.startswith(LEAD)
    assert len(read.split()) == OPENING_WORDS


def test_a_long_data_sheet_is_read_from_its_top():
    assert opening("Class: azo dye\n" + "Keep out of the reach of children.\n" * 50).startswith(
        "Class"
    )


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
