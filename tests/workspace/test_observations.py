import datetime
import random

import pytest
import sqlalchemy as sa
from alembic import command, config

from core.errors import InputError, RoleError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.access.users import Role, User
from core.workspace.entries import Details, Entry, digest_of
from core.workspace.observations.store import Observations, Search
from core.workspace.observations.tallies import Counts, rebuild_tallies
from core.workspace.schema import tallies

DYE, HONEY, TEA = Query("dye"), Place("food", "honey"), Place("food", "tea")
DAY = datetime.date(2025, 4, 30)
RICH = Details(DAY, 5, 0.1 + 0.2, "µg/kg", "Peru", "L_1", "Two\nlines", "S1", "0,3", "lab.csv")


@pytest.fixture
def store(database):
    return Observations(database)


def test_a_correction_and_a_retraction_keep_who_when_and_why(database, store):
    store.record(DYE, HONEY, present=True, details=RICH)
    ann = Observations(database.as_user(User("ann", frozenset([Role.ANALYST]))))
    numbers = [ann.correct(1, Entry(DYE, TEA, True, RICH), "Wrong jar.") for _ in range(2)]
    assert numbers == [2, 2]
    assert store.by_place([DYE]) == {TEA: Counts(1, 0, 2142, 0, DAY)}
    for attempt in (lambda: store.correct(1, Entry(DYE, TEA, False), "x"), lambda: ann.retract(1)):
        with pytest.raises(InputError, match="now number 2"):
            attempt()
    assert [ann.retract(2, "Spilt.") for _ in range(2)] == [1, 0]
    new, old = store.search(Search(history=True))
    assert (old.state, old.place, old.details) == ("corrected", HONEY, RICH)
    assert (old.retraction.author, old.retraction.reason) == ("ann", "Wrong jar.")
    assert old.recorded_at <= old.retraction.recorded_at == new.recorded_at
    assert (new.state, new.replaces, new.retraction.reason) == ("retracted", 1, "Spilt.")
    assert store.by_place([DYE]) == {}
    assert store.search(Search()) == store.substances() == []


def test_a_refused_change_leaves_nothing(database, store):
    store.record(DYE, HONEY, present=True)
    viewer = Observations(database.as_user(User("vic", frozenset([Role.VIEWER]))))
    for error, attempt in (
        (InputError, lambda: store.correct(1, Entry(DYE, TEA, True), " ")),
        (InputError, lambda: store.correct(1, Entry(DYE, HONEY, True), "No change.")),
        (InputError, lambda: store.retract([1, 10**30], "One is missing.")),
        (RoleError, lambda: viewer.retract(1, "Not mine.")),
        (RoleError, lambda: viewer.correct(1, Entry(DYE, TEA, True), "Not mine.")),
    ):
        with pytest.raises(error):
            attempt()
    assert store.version() == (1, 0)


@pytest.mark.parametrize(
    ("present", "details"),
    [
        (True, {"samples": 0}),
        (True, {"level": float("nan")}),
        (True, {"level": -1}),
        (False, {"level": 0.5}),
        (True, {"date": datetime.date(2999, 1, 1)}),
        (True, {"lot": "a\x00b"}),
        (True, {"note": "x" * 2001}),
    ],
)
def test_impossible_details_are_refused(present, details):
    with pytest.raises(InputError):
        Entry(DYE, HONEY, present, Details(**details))


def test_a_token_records_once_and_deliberate_repeats_record_twice(store):
    recorded = [
        store.record(DYE, place, present=True, token=token)
        for place, token in [
            (HONEY, "a"),
            (HONEY, "a"),
            (HONEY, "b"),
            (TEA, "a"),
            *[(TEA, None)] * 2,
        ]
    ]
    assert recorded == [True, False, True, True, True, True]
    store.retract(1, "Wrong.")
    assert not store.record(DYE, HONEY, present=True, token="a")
    assert store.count(Search()) == 4


def test_rows_of_the_first_release_open_whole(database, store):
    settings = config.Config()
    settings.set_main_option("script_location", "core.workspace:migrations")
    with database.backend.connect() as connection:
        database.backend.begin(connection, write=True)
        settings.attributes["connection"] = connection
        command.upgrade(settings, "0001")
        dye, when = digest_of(DYE), "2025-04-30 23:59:00.000000"
        connection.exec_driver_sql(f"INSERT INTO substances VALUES ('{dye}', 'dye', '')")
        for present in ("true", "true", "false"):
            connection.exec_driver_sql(
                "INSERT INTO observations (substance, place_kind, place, present, author, "
                f"recorded_at) VALUES ('{dye}', 'food', 'tea', {present}, 'ann', '{when}')"
            )
        connection.exec_driver_sql(f"INSERT INTO retractions VALUES (1, 'bob', '{when}')")
        connection.commit()
    found = store.search(Search(history=True))
    assert {(each.date, each.author, each.details) for each in found} == {(DAY, "ann", Details())}
    assert [each.state for each in found] == ["standing", "standing", "retracted"]
    expected = {TEA: Counts(1, 1, 1000, 1000, DAY)}
    assert store.by_place([DYE]) == expected


def test_searching(store):
    store.add([Entry(DYE, HONEY, True, RICH), Entry(Query("tin"), TEA, False, Details(lot="LX1"))])
    for search, numbers in (
        (Search(), [2, 1]),
        (Search([DYE]), [1]),
        (Search([]), []),
        (Search(place=TEA), [2]),
        (Search(present=False), [2]),
        (Search(since=DAY), [2, 1]),
        (Search(since=DAY + datetime.timedelta(days=1)), [2]),
        (Search(words="l_1"), [1]),
    ):
        assert [each.id for each in store.search(search)] == numbers
        assert store.count(search) == len(numbers)


def test_tallies_follow_every_change_and_can_be_rebuilt(database, store):
    chance = random.Random(0)

    def entry():
        details = Details(DAY, chance.choice([1, 2, 1000]), lot=chance.choice(["", "a", "A", "b"]))
        substance = chance.choice([DYE, Query("tin")])
        return Entry(substance, chance.choice([HONEY, TEA]), chance.random() < 0.5, details)

    store.add([entry() for _ in range(40)])
    store.retract(range(1, 15), "Wrong.")
    for number in range(15, 20):
        store.correct(number, Entry(DYE, TEA, True, Details(lot="c")), "Wrong.")
    lots = {}
    for each in store.search(Search([DYE], TEA, present=True)):
        lot = each.details.lot.lower() or each.id
        lots[lot] = lots.get(lot, 0) + each.details.samples
    counts = store.by_place([DYE])[TEA]
    assert counts.present_weight == sum(3000 * n // (n + 2) for n in lots.values())
    assert counts.absent == store.count(Search([DYE], TEA, present=False))
    with database.writing(Role.ANALYST) as connection:
        kept = set(connection.execute(sa.select(tallies)))
        connection.execute(tallies.update().values(present=99))
        rebuild_tallies(connection)
        assert set(connection.execute(sa.select(tallies))) == kept
