"""Opening, renaming and archiving saved lists."""

from dataclasses import fields

from core.errors import InputError
from core.sources.materials import Material, MaterialList
from core.sources.tables import tidy
from core.workspace.database import Database
from core.workspace.materials.store import Decision, MaterialLists, SavedMaterial, SavedScreening

MAX_LIST_NAME = 100


def list_name(name: str) -> str:
    """The name without stray spaces. An empty or overlong one is an InputError."""
    if not 0 < len(name := tidy(name)) <= MAX_LIST_NAME:
        raise InputError(f"Give the list a name of at most {MAX_LIST_NAME} characters.")
    return name


def latest_screening(name: str, database: Database) -> SavedScreening:
    if not (saved := MaterialLists(database).screenings(list_name(name))):
        raise InputError(f"No saved list is called “{name}”.")
    return saved[0]


def saved_list(name: str, database: Database) -> MaterialList:
    """Return the materials of the list called `name`, as they were last saved."""
    latest = latest_screening(name, database)
    rows = MaterialLists(database).materials(latest.id)
    return MaterialList(latest.source, tuple(map(_material, rows)))


def rename_list(name: str, new_name: str, database: Database) -> None:
    """The list keeps its screenings and decisions, and its old name becomes free."""
    latest_screening(name, database)
    MaterialLists(database).rename(list_name(name), list_name(new_name))


def archive_list(name: str, database: Database, *, archived: bool = True) -> None:
    """Hide a list from the choice of lists and from look-ups, or bring it back."""
    latest_screening(name, database)
    decision = Decision("archived", "yes" if archived else "")
    MaterialLists(database).decide(list_name(name), [decision])


def to_saved(material: Material, read_as: str) -> SavedMaterial:
    cells = {name: getattr(material, name) for name in _CELLS}
    return SavedMaterial(row_number=material.row, read_as=read_as, **cells)


def _material(row: SavedMaterial) -> Material:
    return Material(row.row_number, **{name: getattr(row, name) for name in _CELLS})


_CELLS = [field.name for field in fields(Material) if field.name in SavedMaterial._fields]
