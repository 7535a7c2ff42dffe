import datetime
from dataclasses import replace

import numpy as np
import pytest

from core.errors import InputError, RoleError
from core.workspace.access.users import Role, User
from core.workspace.incidents.store import ImportBatch, IncidentEntry, IncidentMatch, Incidents
from core.workspace.incidents.summaries import cached_summary

DAY = datetime.date(2025, 2, 1)
MATCH = IncidentMatch("food", "tea", "tea", None, ["lead"], ["né\0"], [], " tea 100% zestTM ")


def entry(identity, product="tea"):
    return IncidentEntry(identity, "own", False, DAY, identity, "", "", product, "", "lead", "", "")


def add(store, *entries):
    part = ImportBatch(len(entries), 0, 0, [(2, "“x\0” is no date")], DAY)
    matched = dict.fromkeys(entries, MATCH)
    return store.add(("own_table", "a.csv"), part, matched, "v1", store.version())


@pytest.fixture
def store(database):
    return Incidents(database)


def test_everything_comes_back_as_it_was_given(store):
    add(store, odd := entry("a", "t\0ea"))
    store.add_vectors({"né": b"\0\xff"}, "encoder")
    assert store.standing("v1") == [(odd, MATCH)]
    assert store.history()[0].parts == [ImportBatch(1, 0, 0, [[2, "“x\0” is no date"]], DAY)]
    assert store.vectors("encoder") == {"né": b"\0\xff"}


def test_the_order_does_not_depend_on_the_servers_language(store):
    add(store, *map(entry, ["B", "a", "é", "z"]), replace(entry("0"), date=DAY.replace(day=2)))
    assert [each.identity for each, _ in store.standing("v1")] == ["0", "é", "z", "a", "B"]


def test_search_ignores_case_and_knows_no_wildcards(store):
    add(store, entry("a"))
    found = {word: len(store.standing("v1", [word])) for word in ("zesttm", "100%", "t_a", "t%a")}
    assert found == {"zesttm": 1, "100%": 1, "t_a": 0, "t%a": 0}


def test_more_identities_than_a_statement_takes_parameters(store):
    add(store, entry("69999"))
    assert store.current([str(n) for n in range(70_000)]) == {"69999": entry("69999")}


def test_undoing_is_signed_once_with_its_reason(store, database):
    add(store, entry("a"))
    number = add(store, entry("a", "rice"))
    with pytest.raises(RoleError):
        Incidents(database.as_user(User("vic", frozenset([Role.VIEWER])))).undo(number)
    for reason in ("an older file", "a double click"):
        store.undo(number, reason)
    assert [each.undone_because for each in store.history()] == ["an older file", None]
    assert store.unmatched("v2") == [entry("a")]
    with pytest.raises(InputError, match="no import number"):
        store.undo(10**20)


def test_an_import_that_was_previewed_before_another_is_not_stored(store):
    add(store, entry("a"))
    assert store.add(("own_table", "b.csv"), ImportBatch(0, 0, 0, []), {}, "v1", version=0) is None


def test_imports_that_share_incidents_are_found(store):
    first, second = add(store, entry("a"), entry("b")), add(store, entry("b", "rice"))
    assert (store.imports_listing(1), store.listed_by(second)) == ([second], [entry("b", "rice")])
    assert store.own_entries() == [(first, entry("a")), (second, entry("b", "rice"))]
    assert store.still_listed(first) == {second: 1}


def test_a_summary_is_worked_out_once_for_each_state(database):
    def summary(state, value):
        return cached_summary(database, "n", state, lambda: {"x": np.array([value])})["x"].item()

    assert [summary("1", "a"), summary("1", "b"), summary("2", "c")] == ["a", "a", "c"]
