import pytest

from core.analysis.food.origins import Origins, read_origins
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


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("España", ["Spain"]),
        ("Deutschland; Pays-Bas", ["Germany", "Netherlands"]),
        ("Türkei", ["Türkiye"]),
        ("Georgia, USA", ["United States"]),
        ("Kerala (India)", ["India"]),
        ("Georgia", ["Georgia"]),
        ("Georgia; USA", ["Georgia", "United States"]),
        ("Luxembourg, Belgium", ["Belgium", "Luxembourg"]),
    ],
)
def test_origins_as_people_type_them(cell, expected):
    assert read_origins(cell) == Origins(tuple(expected), whole=True)


def test_every_stored_country_is_still_read_as_itself(models):
    for country in set(models.records.origins["origin"]):
        assert read_origins(country) == Origins((country,), whole=True)
