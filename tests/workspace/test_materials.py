from core.workspace.access.users import Role, User
from core.workspace.materials.store import Decision, MaterialLists, SavedLine, SavedMaterial

MATERIALS = [SavedMaterial(row, "cumin", "", "", "", "", "cumin") for row in (2, 3)]
LINES = [SavedLine(row, "lead", "lead", "high", 60) for row in (2, 3)]


def record(lists, name, digest):
    about = {"source": "a.csv", "model_version": "v1", "cutoff": "2024-12-31", "digest": digest}
    lists.record(name, MATERIALS[::-1], LINES[::-1], **about)


def test_screenings_come_back_in_order_and_a_repeat_is_kept_once(database):
    lists = MaterialLists(database)
    for name, digest in [("Épices", "1"), ("Nuts", "1"), ("ÉPICES", "2"), ("épices", "2")]:
        record(lists, name, digest)
    latest, _ = lists.screenings("épices")
    assert lists.names() == ["ÉPICES", "Nuts"]
    assert (lists.materials(latest.id), lists.lines(latest.id)) == (MATERIALS, LINES)


def test_a_double_click_decides_once_but_a_second_person_or_a_change_back_counts(database):
    three, five = (
        [Decision("hazards", "3"), Decision("confidence", "0.9")],
        [Decision("hazards", "5")],
    )
    for name, taken in [
        ("ana", three),
        ("ana", three),
        ("ben", three),
        ("ben", five),
        ("ben", three),
    ]:
        MaterialLists(database.as_user(User(name, frozenset(Role)))).decide("Spices", taken)
    assert MaterialLists(database).decisions("spices") == [*three, *three, *five, *three]


def test_renaming_archiving_and_past_rows(database):
    lists = MaterialLists(database)
    record(lists, "Spices", "1")
    lists.rename("spices", "Site A")
    record(lists, "Site A", "2")
    assert lists.past_rows("site a") == [("cumin", "", "", "", 1, 2)]
    lists.decide("Site A", [Decision("archived", "yes")])
    assert (lists.names(), lists.names(archived=True)) == ([], ["Site A"])
    record(lists, "Site A", "2")
    assert (lists.names(), lists.screenings("Spices")) == (["Site A"], [])
