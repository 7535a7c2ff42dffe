"""Saved lists, their decisions and imported incidents outlive a retraining that renames things."""

import copy
from dataclasses import replace

import pytest

from core.analysis.analyst import Analyst
from core.analysis.materials.decisions import about, decide
from core.analysis.screening import record, saved_list, screen
from core.sources.materials import Material, MaterialList
from core.vocabulary.substances import Substances
from core.workspace.materials.store import Decision

CUMIN = Material(2, "Cumin", "Turkey", "Acme")
KNOWN, NEW = "rhodamine B", "zorbamycin"
NAME = "basic violet dye"


def retrained(models, changes):
    """The same weights, with one substance under other words."""
    at = models.substances.position(models.substances.named(KNOWN).id)
    changed = list(models.substances)
    changed[at] = replace(changed[at], **{"synonyms": (), "cas": None} | changes)
    later = copy.copy(models)
    later.substances = Substances(changed)
    later.manifest = replace(models.manifest, files={"retrained": "0"})
    return later


def opened(models, encoder, database):
    analyst = Analyst(models, encoder=encoder)
    analyst.database = database
    return analyst


@pytest.mark.parametrize(
    ("hazard", "changes", "now"),
    [
        (KNOWN, {"id": "other"}, KNOWN),
        (KNOWN, {"name": NAME}, NAME),
        (KNOWN, {"id": "other", "name": NAME, "synonyms": (KNOWN,)}, NAME),
        (KNOWN, {"id": "other", "name": NAME}, KNOWN),
        (NEW, {"id": "other", "name": NAME, "synonyms": (NEW,)}, NAME),
    ],
    ids=["new id", "new name", "kept as a synonym", "dropped", "newly known"],
)
def test_nothing_is_orphaned(database, models, encoder, hazard, changes, now):
    before = opened(models, encoder, database)
    table = f"date,hazard,product\n2025-02-01,{hazard},cumin".encode()
    before.importer.commit(before.importer.preview_file(table, "a.csv"))
    override = about(CUMIN, Decision("rating", "high", hazard=hazard, reason="A complaint"))
    decide("Spices", [override], before.models.substances, database)
    materials = MaterialList("a.csv", (CUMIN,))
    record(screen("Spices", materials, before.models, encoder, database), database)

    after = opened(retrained(models, changes), encoder, database).models
    [incident] = after.imported
    assert [after.substances[at].name for at in incident.substances] == [now]
    screening = screen("Spices", saved_list("Spices", database), after, encoder, database)
    assert [line.finding.hazard.name for line in screening.plan if line.override] == [now]
    assert [each.state for each in screening.log] == ["in force"]
    assert {each.what for each in screening.changes if each.hazard in (hazard, now)} <= {
        "score changed"
    }
