"""Names with no record: taxonomy terms, labs' abbreviations and slips."""

import shutil

import pytest

from core import paths
from core.analysis.food.origins import read_origins
from core.models.checkpoints import Checkpoints
from core.models.glossary.model import FILE, Glossary
from core.models.glossary.train import build_glossary
from core.sources.knowledge import Knowledge, Term
from core.vocabulary.query import Query


@pytest.mark.parametrize(
    ("short", "suggestion", "food"),
    [
        ("AOZ", "furazolidone", "shrimp"),
        ("PSP", "saxitoxin", "mussel"),
        ("ZEA", "zearalenone", "maize flour"),
    ],
)
def test_an_abbreviation_is_spelt_out_but_matches_nothing(analyst, short, suggestion, food):
    answer = analyst.substance(short)
    assert (answer.subject.status, answer.reported) == ("inferred", 0)
    assert suggestion in [each.name for each in answer.subject.suggestions]
    assert food in [each.name for each in answer.foods[:5]]


def test_a_bare_name_gets_its_classes_and_a_description_replaces_them(analyst):
    assert "insecticide" in analyst.identify("isocycloseram").classes
    assert not analyst.identify(Query("isocycloseram", "A new insecticide for cotton.")).classes


@pytest.mark.parametrize(
    ("typed", "meant"), [("melamin", "melamine"), ("Rodamine B", "rhodamine B")]
)
def test_a_slip_gets_a_suggestion_and_no_chart(analyst, typed, meant):
    answer = analyst.substance(typed)
    assert answer.abstained
    assert answer.subject.suggestions[0].name == meant


@pytest.mark.parametrize("name", ["chlorite", "aflatoxin Q1"])
def test_another_substance_one_keystroke_away_is_no_slip(analyst, name):
    assert analyst.identify(name).status == "inferred"


def test_building_the_glossary(tmp_path):
    terms = [Term("herb", "wordnet", "herb")]
    terms.append(Term("balm", "wordnet", "Lemon balm", ("melissa",), ("herb",)))
    build_glossary(Knowledge(terms)).save(tmp_path)
    glossary = Glossary.load(tmp_path)
    assert glossary.reading("lemon balm") == ("lemon balm", "lemon balm. Classes: herb")
    assert glossary.reading("melissa") == ("melissa",)


def test_checkpoints_trained_before_a_model_existed_use_the_shipped_one(tmp_path):
    own = Checkpoints(shutil.copytree(paths.SHIPPED_CHECKPOINTS, tmp_path / "own"))
    (own.folder / FILE).unlink()
    assert "insecticide" in own.glossary.classes("isocycloseram")


@pytest.mark.parametrize(
    ("cell", "countries", "whole"),
    [
        ("IN", ("India",), True),
        ("VNM / ID", ("Indonesia", "Vietnam"), True),
        ("CN, Peru", ("China", "Peru"), True),
        ("NA", (), False),
        ("no", (), False),
        ("GROWN IN PERU", ("Peru",), False),
    ],
)
def test_country_codes(cell, countries, whole):
    read = read_origins(cell)
    assert (read.countries, read.whole) == (countries, whole)
