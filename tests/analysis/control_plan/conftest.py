import pytest

from core.analysis.materials.decisions import decide
from core.analysis.screening import screen
from core.sources.materials import Material, MaterialList


@pytest.fixture
def plan(analyst):
    """Screen these materials, each a Material or just a name."""

    def plan(*rows):
        materials = [Material(at, x) if isinstance(x, str) else x for at, x in enumerate(rows, 2)]
        listed = MaterialList("a.csv", tuple(materials))
        return screen("List", listed, analyst.models, analyst.encoder, analyst.database)

    return plan


@pytest.fixture
def lines(plan):
    """The lines of one material's plan, by the name of their hazard."""
    return lambda row: {line.finding.hazard.name: line for line in plan(row).plan}


@pytest.fixture
def take(analyst):
    return lambda *taken: decide("List", taken, analyst.models.substances, analyst.database)
