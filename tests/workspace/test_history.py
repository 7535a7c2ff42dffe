import datetime

import pytest

from core.analysis.history import history
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.history import ACTIONS, QUERIES, Filter, authors
from core.workspace.observations.store import Observations
from core.workspace.schema import metadata

DAY, ONE = datetime.date(2026, 12, 31), datetime.timedelta(days=1)  # of the fixture's entries
TOLD = [
    "cai, review: lead in palm oil: verdict withdrawn. Its predicted rank was 4 (models "
    "993c1fc60b).",
    "ben, undoing: Import 2 (Own table site, revised.csv) no longer counts. An older file",
    "ben, retraction: Observation 9: lead absent in cumin (dated 2025-03-04; reference S1; file "
    "lab.csv). The wrong sample",
    "ana, lab file: 3 new results from lab.csv: observations 8 to 10.",
    "ben, correction: Observation 6 said: lead present in turmeric (0.3 mg/kg; 3 samples; dated "
    "2025-03-04; origin India; lot L-7; note “Épicé, “bright”\nyellow”). It is replaced by "
    "observation 7: lead present in turmeric (3 mg/kg; 3 samples; dated 2025-03-04; origin India; "
    "lot L-7). A slipped decimal point",
    "ben, screening: List “Spices”: 3 materials, with models 993c1fc60b and incidents up to "
    "2025-02-02.",
    "ben, decision: List “Spices”, melamine in Cumin (Turkey, Acme): rating set to high (computed: "
    "low). A customer's complaint",
    "ben, import: Import 1 (Own table site.csv): 2 incidents added, 0 updated and 0 unchanged.",
    "ana, observation: Observation 3: tartrazine present on the shelf candy.",
]


@pytest.fixture
def database(database, fill):
    return fill(database, "0007")


def test_every_signed_table_is_in_the_history():
    signed = {table for table in metadata.sorted_tables if "author" in table.c}
    assert {query.selected_columns.author.table for query in QUERIES.values()} == signed
    assert ACTIONS.keys() == QUERIES.keys()


def test_each_entry_is_told_once_newest_first(database):
    found = history(database)
    told = [
        f"{each.author}, {each.kind}: {each.what} {each.reason}".strip() for each in found.events
    ]
    assert len(set(told)) == found.total == 23
    assert [each for each in told if each in TOLD] == TOLD
    assert authors(database) == ["ana", "ben", "cai"]


def test_filters(database):
    every = history(database).total
    for wanted, total in [
        (Filter(kinds=("retraction",)), 2),
        (Filter(kinds=("retraction", "undoing"), author="ben"), 3),
        (Filter(author="Ben"), 0),
        (Filter(first_day=DAY, last_day=DAY), every),
        (Filter(first_day=DAY + ONE), 0),
        (Filter(last_day=DAY - ONE), 0),
        (Filter(words=("SUDAN", "honey")), 1),
        (Filter(words=("épicé",)), 2),
        (Filter(words=("palm", "oil")), 3),
        (Filter(words=("decimal",)), 1),
        (Filter(kinds=("lab file",)), 1),
        (Filter(kinds=("lab file",), words=("lab.csv",)), 3),
        (Filter(words=("%",)), 0),
    ]:
        found = history(database, wanted)
        assert (wanted, found.total, len(found.events)) == (wanted, total, total)


def test_pages_neither_skip_nor_repeat(database):
    whole = history(database)
    pages = [history(database, skip=skip, limit=4) for skip in range(0, whole.total + 5, 4)]
    assert [event for page in pages for event in page.events] == whole.events


def test_a_search_finds_what_is_shown_and_short_words_match_whole(database):
    for name in ("Sudan I", "Sudan IV"):
        Observations(database).record(Query(name), Place("food", "black-pepper"), present=True)

    def found(search):
        return history(database, Filter(words=tuple(search.split()))).events

    assert [each.what.split(": ")[1] for each in found("Sudan I black pepper")] == [
        "Sudan I present in black pepper."
    ]
    assert {each.kind for each in found("retracted")} == {"retraction"}
    for search in ("absent", "present", "2025-03-04"):
        assert found(search)
        assert all(search in each.what for each in found(search))
