import pytest

from core.vocabulary.countries import countries


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Turkey", ["Türkiye"]),
        ("turkey; Türkiye", ["Türkiye"]),
        ("Germany,Poland", ["Germany", "Poland"]),
        ("Italy (IT)", ["Italy"]),
        ("the United States, via the Netherlands", ["United States"]),
        ("Peru via Chile and via Spain", ["Peru"]),
        ("Togo, dispatched from Belgium", ["Togo"]),
        ("Italy, packaged in Malta, with raw material from Peru", ["Italy", "Peru"]),
        ("Mali and from Niger", ["Mali", "Niger"]),
        ("China (Hong Kong)", ["Hong Kong"]),
        ("Bosnia and Herzegovina", ["Bosnia and Herzegovina"]),
        ("Papua New Guinea, Guinea-Bissau", ["Papua New Guinea", "Guinea-Bissau"]),
        ("Northern Ireland", ["United Kingdom"]),
        ("cote d'ivoire", ["Côte d'Ivoire"]),
        ("Bolivia", ["Bolivia"]),
        ("unknown origin via France", []),
        ("ceramic mugs", []),
        ("", []),
    ],
)
def test_countries(cell, expected):
    assert countries(cell) == expected
