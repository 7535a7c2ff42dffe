"""The model-written tables refer only to things that exist."""

import pytest

from core.analysis.control_plan.families import (
    FAMILY_NAMES,
    adulterant_family,
    family_of,
    hazard_named,
    hazard_of,
)
from core.analysis.control_plan.lab_tests import TESTS, table_entry
from core.analysis.control_plan.ratings import DEFAULTS
from core.analysis.control_plan.textbook import GROUPS, RULES, rules_for, tags_of
from core.analysis.food.names import reading_of
from core.models.food_catalogue.model import FoodCatalogue
from core.vocabulary.food_forms import FORMS, PACKAGING_FORMS
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.substances import Substance


def test_every_tag_is_a_food_a_term_a_form_or_a_group(models):
    foods = {*FOOD_BY_ID, *models.model(FoodCatalogue.load).terms}
    known = {*foods, *(f"<{x}" for x in foods), *(f"+{x}" for x in FORMS + PACKAGING_FORMS)}
    known |= {*GROUPS, "kind:compound", "kind:additive", "kind:flavouring", "kind:packaging"}
    selectors = [*GROUPS.values(), *(rule.foods for rule in RULES)]
    assert {tag for each in selectors for pair in each for tags in pair for tag in tags} <= known


def test_every_hazard_is_known_and_has_a_test(models):
    substances = models.substances
    names = {*FAMILY_NAMES, *(name for rule in RULES for name, _ in rule.hazards)}
    assert [name for name in names if not hazard_named(name, substances)] == []
    for name in names:
        hazard = hazard_named(name, substances)
        assert hazard_of(hazard.name, hazard.id, substances).id == hazard.id
        assert table_entry(family_of(hazard, "other", substances).test) in TESTS
    for kind in DEFAULTS:
        assert table_entry(family_of(Substance("x", "x"), kind, substances).test) in TESTS
    assert len({hazard_named(name, substances).id for name in FAMILY_NAMES}) == len(FAMILY_NAMES)
    assert len({rule.name for rule in RULES}) == len(RULES)


@pytest.mark.parametrize(
    ("name", "kind", "family"),
    [
        ("Salmonella Agona", "pathogen", "Salmonella"),
        ("aflatoxin B1", "mycotoxin", "aflatoxins"),
        ("aflatoxin M1", "mycotoxin", "aflatoxin M1"),
        ("chlorpyrifos", "pesticide", "pesticide residues"),
        ("2-chloroethanol", "pesticide", "ethylene oxide"),  # no multi-residue screen finds it
        ("sodium nitrite", "additive", "nitrites"),
        ("sodium nitrate", "additive", "nitrates"),
        ("Escherichia coli", "pathogen", "Escherichia coli"),
        ("enteropathogenic Escherichia coli", "pathogen", "Shiga toxin-producing Escherichia coli"),
        ("lead", "heavy metal", "lead"),
    ],
)
def test_families(models, name, kind, family):
    assert family_of(Substance(name, name), kind, models.substances).hazard.name == family


def test_adulterants_merge_but_toxic_ones_keep_their_severity(models):
    def family(name):
        return adulterant_family(models.substances.named(name), "other", models.substances)

    assert family("corn syrup") == family("cane sugar") != family("hazelnut oil")
    assert (family("melamine").severity, family("Sudan I").kind) == (4, "illegal dye")


def test_an_oil_does_not_take_its_seeds_microbes(models):
    def hazards(*forms):
        reading = reading_of([FOOD_BY_ID["hazelnut"]], models, forms)
        rules = rules_for(tags_of(reading, models.model(FoodCatalogue.load)))
        return {name for rule in rules for name, _ in rule.hazards}

    assert "Salmonella" in hazards("paste") - hazards("oil")
    assert "mineral oil" in hazards("oil") - hazards()
