import pytest

from core.analysis.food.names import (
    forget_reading,
    read_foods,
    read_statement,
    reading_named,
    remember_reading,
)
from core.analysis.history import history
from core.errors import InputError, RoleError
from core.workspace.access.users import Role, User
from core.workspace.database import open_database
from core.workspace.transfer import export_workspace, restore_workspace


def read(analyst, name, database=None):
    return read_foods([name], analyst.models, database or analyst.database)[0]


def remember(analyst, name, meant):
    remember_reading(name, reading_named(meant, analyst.models), analyst.database)


@pytest.mark.parametrize(
    "meant", ["roasted hazelnut paste", "E330", "cumin and peanut blend", "glass jar", "not a food"]
)
def test_a_correction_holds_for_any_spelling_of_the_name(analyst, meant):
    remember(analyst, "Nocc. TGL 11/13", meant)
    found, wanted = read(analyst, " NOCC TGL 11-13"), reading_named(meant, analyst.models)
    assert found.status == "corrected"
    assert (found.name, found.kind, found.terms) == (wanted.name, wanted.kind, wanted.terms)


def test_changes_are_signed_entries_and_a_repeat_adds_none(analyst):
    for meant in ("rye", "rye", "wheat"):
        remember(analyst, "tuna", meant)
    assert read(analyst, "tuna").name == "wheat"
    forget_reading("Tuna", analyst.database)
    assert read(analyst, "tuna").name == "tuna"
    assert [each.kind for each in history(analyst.database).events] == ["food name"] * 3


def test_corrections_survive_export_and_restore(analyst, tmp_path):
    remember(analyst, "RM 12", "rye flour")
    export_workspace(analyst.database, tmp_path / "export.zip")
    restored = open_database(tmp_path / "other")
    restore_workspace(restored, tmp_path / "export.zip")
    assert read(analyst, "RM 12", restored).name == "rye flour"


def test_a_viewer_cannot_correct_and_a_guess_cannot_be_stored(analyst):
    with pytest.raises(RoleError):
        remember(analyst.as_user(User("Vi", frozenset({Role.VIEWER}))), "RM 12", "rye")
    with pytest.raises(InputError, match="Choose"):
        remember_reading("qzxv", read(analyst, "qzxv"), analyst.database)


def test_a_statement_is_read_part_by_part_without_its_traces(models):
    parts = read_statement("Sugar, almonds 33%, lecithin. May contain peanuts.", models)
    assert [each.food.id for each in parts] == ["sugar", "almond", "lecithin"]


def test_a_chemical_named_after_a_food_is_no_food(analyst):
    assert read(analyst, "butter yellow").name == "not a food"
