import random
from collections import Counter

import pytest

from core.analysis.incidents.browsing import browse, describe_undo
from core.errors import InputError
from core.workspace.incidents.store import ImportBatch

HEADER = "reference,date,hazard,product"
FIRST = ["1,2026-04-17,lead,turmeric", "2,2026-04-17,lead,cumin"]
SECOND = ["1,2026-09-01,Salmonella,turmeric", "2,2026-04-17,cadmium,cocoa"]


def preview(analyst, rows, repeats=None, header=HEADER):
    data = "\n".join([header, *rows]).encode()
    return analyst.importer.preview_file(data, "file.csv", repeats=repeats)


def add(analyst, rows, repeats=None, header=HEADER):
    return analyst.importer.commit(preview(analyst, rows, repeats, header))


def stored(analyst):
    found = browse("", analyst.shipped, analyst.incidents)
    return Counter((each.reference, str(each.date), each.wording) for each in found)


def test_two_tables_that_both_count_from_one_give_four_incidents(analyst):
    add(analyst, FIRST)
    assert add(analyst, SECOND).added == 2
    assert len(analyst.models.imported) == 4


@pytest.mark.parametrize("answer", [None, "new", "revision"])
def test_the_same_file_again_adds_nothing_and_is_not_recorded(analyst, answer):
    first = add(analyst, FIRST)
    again = add(analyst, [row.upper() for row in FIRST[::-1]], {None: answer})
    assert (again.unchanged, again.number, len(analyst.incidents.history())) == (2, None, 1)
    analyst.incidents.undo(first.number)
    assert analyst.models is analyst.shipped
    assert add(analyst, FIRST).added == 2


@pytest.mark.parametrize(
    ("row", "differences"),
    [
        ("1,2026-04-17,lead,turmeric", []),
        ("1,2026-04-18,lead,turmeric", ["date"]),
        ("1,2026-04-17,cadmium,turmeric", ["hazards"]),
        (",2026-04-17,lead,turmeric", ["reference"]),
    ],
)
def test_a_row_like_a_stored_one_is_shown_and_stops_the_import(analyst, row, differences):
    add(analyst, FIRST)
    before, asked = stored(analyst), preview(analyst, ["9,2026-05-01,lead,tea", row])
    assert [(each.row, list(each.differences)) for each in asked.open_repeats] == [(3, differences)]
    with pytest.raises(InputError, match="Nothing was stored"):
        analyst.importer.commit(asked)
    assert stored(analyst) == before


@pytest.mark.parametrize(
    ("answers", "counts", "total"),
    [
        ({None: "skip"}, (1, 0, 2), 3),
        ({None: "revision"}, (1, 1, 1), 3),
        ({None: "new"}, (3, 0, 0), 5),
        ({None: "skip", 3: "new"}, (2, 0, 1), 4),
    ],
)
def test_a_new_edition_of_a_table_follows_the_users_word(analyst, answers, counts, total):
    add(analyst, FIRST)
    report = add(analyst, [FIRST[0], "2,2026-05-02,tin,tea", "3,2026-05-03,lead,rice"], answers)
    assert (report.added, report.updated, report.unchanged) == counts
    assert stored(analyst).total() == total


def test_an_export_with_more_columns_fills_blanks_without_a_question(analyst):
    header, row = (
        "reference,subject,date,notifying_country",
        "2025.0010,Lead in tea,13-04-2025,Italy",
    )
    add(analyst, [row], header=header)
    assert add(analyst, [f"{row},India"], header=f"{header},origin").updated == 1
    assert [each.origins for each in analyst.models.imported] == [("India",)]


def test_an_undo_works_where_an_earlier_release_recorded_a_file_twice(analyst):
    matched, store = preview(analyst, FIRST).matched, analyst.incidents
    for part in (ImportBatch(2, 0, 0, []), ImportBatch(0, 0, 2, [])):
        store.add(("own_table", "a.csv"), part, matched, "", store.version())
    store.undo(1)
    assert analyst.models is analyst.shipped


def test_an_undo_names_the_import_that_holds_its_incidents_too(analyst):
    add(analyst, FIRST)
    add(analyst, [FIRST[0], "3,2026-05-03,lead,rice"], {None: "skip"})
    analyst.incidents.undo(1)
    assert sorted(reference for reference, *_ in stored(analyst)) == ["1", "3"]
    assert "import 2 holds 1 incident of it too" in describe_undo(1, analyst.incidents)


def test_undoing_any_imports_in_reverse_restores_each_earlier_state(analyst):
    chance, states = random.Random(0), []
    values = [["", "1", "2"], ["2026-04-17", "2026-04-18"], ["lead", "tin"], ["tea", "rice"]]
    for _ in range(25):
        rows = [",".join(map(chance.choice, values)) for _ in range(chance.randint(1, 3))]
        before, answer = stored(analyst), chance.choice(["skip", "new", "revision"])
        report = add(analyst, rows, {None: answer})
        assert stored(analyst).total() == before.total() + report.added
        assert answer == "revision" or not before - stored(analyst)
        if report.number:
            states.append((report.number, before))
    for number, before in reversed(states):
        analyst.incidents.undo(number)
        assert stored(analyst) == before
