import pytest

from core import paths
from core.vocabulary.hazard_families import (
    FAMILY_NAMES,
    family_name,
    family_position,
    hazard_family,
)
from core.vocabulary.substances import Substance, Substances


@pytest.mark.parametrize(
    ("member", "family"),
    [
        ("Salmonella Enteritidis", "Salmonella"),
        ("aflatoxin B1", "aflatoxins"),
        ("fumonisin B2", "fumonisins"),
        ("Sudan IV", "Sudan dyes"),
        ("sulphur dioxide", "sulphites"),
        ("sodium metabisulphite", "sulphites"),
        ("2-chloroethanol", "ethylene oxide"),
        ("aflatoxin M1", None),
        ("chlorpyrifos-methyl", None),
        ("Listeria innocua", None),
        ("Escherichia coli", None),
        ("sulphite ammonia caramel", None),
        ("sulphite-reducing Clostridium", None),
        ("Penicillium roqueforti", None),
        ("sodium nitrate", "nitrates"),
        ("sodium nitrite", "nitrites"),
    ],
)
def test_a_family_is_what_one_test_reports_as_one_hazard(member, family):
    assert family_name(member) == family


def test_every_family_is_its_own_member():
    assert [family_name(name) for name in FAMILY_NAMES] == list(FAMILY_NAMES)


def test_a_family_has_the_id_that_its_name_resolves_to():
    substances = Substances.load(paths.SHIPPED_CHECKPOINTS / "substances.parquet")
    assert hazard_family(substances.resolve("aflatoxin B1"), substances).id == "aflatoxins"
    for family in filter(None, map(substances.resolve, FAMILY_NAMES)):
        assert hazard_family(family, substances) is family


def test_a_member_stands_alone_in_a_vocabulary_that_lacks_its_family():
    names = "Sudan I", "Salmonella", "Salmonella Agona"
    substances = Substances([Substance(name.lower(), name) for name in names])
    assert [family_position(at, substances) for at in range(3)] == [0, 1, 1]
