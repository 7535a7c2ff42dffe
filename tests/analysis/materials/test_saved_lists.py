import json
import random

import pytest

from core.analysis.materials.decisions import about, current_decisions, decide, withdrawal
from core.analysis.materials.identity import key_of
from core.analysis.materials.lists import archive_list, rename_list, saved_list, to_saved
from core.analysis.materials.lookup import saved_materials
from core.analysis.screening import record, screen
from core.analysis.screening.describe_lines import override_note
from core.analysis.screening.describe_screening import facts
from core.cli.main import main
from core.errors import InputError
from core.sources.materials import Material, MaterialList
from core.workspace.materials.store import Decision, MaterialLists

LOW = Decision("rating", "low", hazard="Salmonella", reason="Steam treated")


def rows(*lines):
    """Each line is `name,origin,supplier,code`."""
    return [Material(at, *line.split(",")) for at, line in enumerate(lines, start=2)]


@pytest.fixture
def save(analyst):
    """Save rows without planning for them."""

    def save(materials, name="Spices"):
        saved = [to_saved(each, "") for each in materials]
        about = {"source": "", "model_version": "", "cutoff": "", "digest": repr(saved)}
        MaterialLists(analyst.database).record(name, saved, [], **about)

    return save


@pytest.fixture
def run(analyst):
    def run(materials, *, keep=True):
        listed = MaterialList("a.csv", tuple(materials))
        screening = screen("Spices", listed, analyst.models, analyst.encoder, analyst.database)
        if keep:
            record(screening, analyst.database)
        return screening

    return run


@pytest.fixture
def take(analyst):
    return lambda *taken: decide("Spices", taken, analyst.models.substances, analyst.database)


@pytest.mark.parametrize(
    ("before", "after", "followed"),
    [
        (["Cumn,IN,Acme,R1"], ["Sage,,,R2", "Cumin,India,Acme Ltd,r1"], [3]),
        (["Cumin,IN,Acme,"], ["Cumin,IN,Acme,R1"], [2]),  # codes are added
        (["Cumin,IN,Acme,R1"], ["Cumin,IN,Acme,"], [2]),  # or dropped
        (["Cumin,IN,Acme,"], ["Cumin,IN,Beta,"], []),
        (["Cumin,IN,Acme,R1", "Cumin,IN,Acme,R2"], ["Cumin,IN,Acme,R2"], []),
        (["Cumin,IN,Acme,R1", "Cumin,IN,Beta,R1"], ["Cumin,IN,Beta,R1"], []),
        (["Cumn,IN,Acme,R1", "Cumn,IN,Beta,R1"], ["Cumin,IN,Beta,R1", "Cumin,IN,Acme,R1"], [3]),
        (["Cumin,IN,Acme,1", "Sage,IN,Acme,2"], ["Sage,IN,Acme,1", "Cumin,IN,Acme,2"], [3]),
        (["Cumin,IN,Acme,TBC"], ["Sage,IN,Acme,TBC"], []),
        (["Flour,GB,,R1"], ["Flour,GB,,R2", "Flour T55,GB,,R1"], [3]),
    ],
)
def test_a_decision_follows_its_material(analyst, save, take, before, after, followed):
    save(before := rows(*before))
    take(about(before[0], Decision("origin", "Egypt")))
    save(after := rows(*after))
    decisions = current_decisions("Spices", after, analyst.database)
    assert [each.row for each in after if decisions.find("origin", key_of(each))] == followed
    assert len(decisions.unmatched) == (0 if followed else 1)


def test_decisions_follow_codes_through_random_edits(analyst, save, take):
    chance = random.Random(1)
    materials = rows(*(f"name {at % 7},EU,supplier {at % 3},R{at}" for at in range(30)))
    save(materials)
    take(*(about(each, Decision("food", each.code)) for each in materials))
    for version in range(4):
        kept = chance.sample(materials, len(materials) - 2)
        materials = [
            Material(at, each.name + chance.choice(["", f" v{version}"]), "EU", "", each.code)
            for at, each in enumerate(kept)
        ]
        save(materials)
        decisions = current_decisions("Spices", materials, analyst.database)
        assert all(decisions.value("food", key_of(each)) == each.code for each in materials)
        assert len(decisions.unmatched) == 30 - len(materials)


def test_an_override_stored_without_its_code_survives_tidied_text(run, take):
    run(rows("Black pepper whole,Brazil,Acme,R1"))
    take(about(Material(2, "Black pepper whole", "Brazil", "Acme"), LOW))
    screening = run(rows("Black pepper,Brazil,Beta,R1"))
    (line,) = (line for line in screening.plan if line.override)
    assert "(Brazil, Acme): review this" in override_note(line)
    assert {"row edited", "rating lowered"} == {each.what for each in screening.changes}


def test_a_name_corrected_without_its_code_survives_tidied_text(analyst, save, take):
    save(rows("XB 40,India,Acme,R1"))
    take(Decision("food", "cumin", material="XB 40"))
    (tidied,) = rows("XB-40 ground,India,Acme,R1")
    decisions = current_decisions("Spices", [tidied], analyst.database)
    assert decisions.value("food", key_of(tidied)) == "cumin"


def test_a_decision_that_matches_nothing_heads_the_report_until_withdrawn(run, take):
    take(about(Material(2, "Nutmeg"), LOW))
    screening = run(rows("Cumin"))
    assert "Salmonella in Nutmeg" in dict(facts(screening))["Needs attention"]
    take(withdrawal(screening.standing.unmatched[0]))
    assert "Needs attention" not in dict(facts(run(rows("Cumin"))))


def test_correcting_one_origin_changes_one_row(run, take):
    materials = rows("Ground cumin 25kg,EU", "Sage,EU", "Thyme,EU")
    take(about(materials[0], Decision("origin", "Spain")))
    read = run(materials).rows
    assert [row.origins for row in read] == [("Spain",), (), ()]
    assert read[0].status == "corrected"


def test_changes_are_counted_from_the_last_different_list(run):
    assert run(rows("Cumin")).since is None
    assert run(rows("Cumin"), keep=False).since is None
    for lines in (["Cumin", "Sage"], ["Cumin", "Sage"], ["Sage", "Cumin"]):
        changes = run(rows(*lines)).changes
        assert [(each.what, each.material) for each in changes] == [("material added", "Sage")]


def test_a_row_is_left_out_with_a_reason(run, take):
    materials = rows("Cumin", "TOTAL")
    with pytest.raises(InputError, match="reason"):
        take(about(materials[0], Decision("left out", "yes")))
    take(*(about(each, Decision("left out", "yes", reason="Delisted")) for each in materials))
    screening = run(materials)
    assert not screening.plan
    assert [(row.status, row.flagged) for row in screening.rows] == [("left out", False)] * 2


def test_a_renamed_list_keeps_its_work_and_frees_its_name(analyst, save, take):
    database, lists = analyst.database, MaterialLists(analyst.database)
    save(rows("Cumin"))
    take(Decision("hazards", "3"))
    rename_list("spices", "Site A", database)
    save(rows("Sage"))
    assert lists.names() == ["Spices", "Site A"]
    assert saved_list("site a", database).materials[0].name == "Cumin"
    assert (lists.decisions("Site A")[0].value, lists.decisions("Spices")) == ("3", [])
    with pytest.raises(InputError, match="Another list"):
        rename_list("Site A", "SPICES", database)


def test_look_up_by_code_or_name(analyst, save, take):
    save(materials := rows("Jeera 40,IN,Acme,R1", "Jeera 40,TR,Beta,R2"))
    save(materials, "Copy")
    archive_list("Copy", analyst.database)
    take(about(materials[0], Decision("food", "cumin")))
    find = saved_materials(analyst.database).find
    assert [(each.list_name, each.food_name) for each in find(" r1")] == [("Spices", "cumin")]
    assert [each.code for each in find("JEERA40")] == ["R1", "R2"]
    assert [each.code for each in find("Jeera 40", "beta")] == ["R2"]
    assert find("") == find("R3") == ()


def test_the_command_line_manages_lists(save, capsys):
    def printed(*words):
        capsys.readouterr()
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    save(rows("Cumin,,,R1", "TOTAL"))
    assert main(["lists", "rename", "Spices", "Site A"]) == 0
    assert main(["lists", "leave-out", "Site A", "total", "--reason", "A sum"]) == 0
    assert printed("screen", "--list", "Site A")["materials"][1]["status"] == "left out"
    assert main(["lists", "archive", "Site A"]) == 0
    assert printed("lists")["lists"] == []
    assert [(x["name"], x["screening"]) for x in printed("lists", "--archived")["lists"]] == [
        ("Site A", 1)
    ]
