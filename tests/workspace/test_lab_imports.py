from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.access.users import Role
from core.workspace.entries import Details, Entry, digest_of
from core.workspace.lab_imports.store import (
    LabImports,
    imported_rows,
    record_import,
    stored_results,
    unrecorded_files,
)
from core.workspace.observations.store import Observations, Search

LEAD, TEA = Query("lead"), Place("food", "tea")


def test_an_import_is_found_again_and_undone(database):
    def found(fingerprint):
        with database.reading() as connection:
            others = stored_results(connection, [digest_of(LEAD)], "new.csv", fingerprint)
            assert unrecorded_files(connection) == {"old.csv": 1}
            return imported_rows(connection, fingerprint), [x.observation.id for x in others]

    Observations(database).add([Entry(LEAD, TEA, True, Details(source="old.csv"), "token")])
    changes = [
        (Entry(LEAD, TEA, False, sample_key=key), old) for key, old in (("a", 1), ("b", None))
    ]
    with database.writing(Role.ANALYST) as connection:
        assert record_import(connection, database, "new.csv", "same", changes) == "L1"
    assert found("same") == ({"a": False, "b": False}, [])
    assert found("another") == ({}, [2, 3])

    LabImports(database).undo("L1", "The wrong site.")
    [undone] = LabImports(database).history()
    assert (undone.added, undone.updated, undone.undone_because) == (1, 1, "The wrong site.")
    assert [(x.id, x.present) for x in Observations(database).search(Search())] == [(4, True)]
    assert found("same") == ({}, [4])
