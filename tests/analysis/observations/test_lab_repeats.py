"""Nothing stored is merged, replaced or dropped on a resemblance, and an import can be undone."""

import datetime
from dataclasses import replace
from pathlib import Path

import pytest

from core.analysis.history import history
from core.analysis.observations.lab_import import commit_results, preview_results
from core.analysis.observations.lab_questions import LabAnswers
from core.analysis.observations.outlook import outlook
from core.analysis.observations.planned_samples import planned_samples, recorded_numbers
from core.analysis.observations.tables import plan_rows
from core.errors import InputError
from core.sources.lab.results import read_lab_file
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry
from core.workspace.lab_imports.store import LabImports
from core.workspace.observations.store import Search

FILES = Path(__file__).parents[2] / "sources/lab/files"
HEADER = "sample id,substance,food,result,date,lot\n"
TEA, DAY = Place("food", "tea"), datetime.date(2025, 4, 30)


def preview(analyst, text, repeats=None, name="lab.csv", again=False):
    data = (FILES / (name := text)).read_bytes() if text.endswith(".csv") else text.encode()
    answers = LabAnswers(
        again=again, repeats={None: repeats} if isinstance(repeats, str) else repeats or {}
    )
    file = read_lab_file(data, name)
    return preview_results(file, name, answers, analyst.models, analyst.encoder, analyst.database)


def load(analyst, *words, **options):
    """Added, revised, already there, and left out."""
    report = commit_results(preview(analyst, *words, **options), analyst.database)
    return report.added, report.updated, report.unchanged, len(report.rejected)


def table(*rows):
    return HEADER + "\n".join(rows)


def levels(analyst):
    return [x.present and x.details.level for x in analyst.observations.search(Search())[::-1]]


@pytest.mark.parametrize(
    "saved",
    [
        "Lab report 12\n\nLOT;Matrix;Analyte;Result;Sampling date;Sample No.\n"
        "8;Tea;Lead;< 0,010;30.04.2025;S2\n\n7;Tea;Lead;0,50;30.04.2025;S1\n",
        "sample,date,analyte,product,,result,batch\n"
        "S1,30/04/2025,lead,tea,,0.5,7\nS2,30/04/2025,lead,tea,<,0.01,8\n",
        "Sample,Date,Food,Lot,Lead,Tin\nS1,30 Apr 2025,tea,7,0.5,\nS2,30 Apr 2025,tea,8,<0.01,\n",
    ],
)
def test_the_same_file_however_saved_adds_nothing_and_is_not_recorded(analyst, saved):
    load(analyst, table("S1,lead,tea,0.5,2025-04-30,007", "S2,lead,tea,<0.01,2025-04-30,8"))
    assert load(analyst, saved, "new", name="copy.csv") == (0, 0, 2, 0)
    assert len(LabImports(analyst.database).history()) == 1


def test_a_find_in_the_next_month_is_not_dropped_as_a_repeat(analyst):
    load(analyst, "lab-january.csv")
    assert load(analyst, "lab-february.csv") == (1, 0, 0, 2)
    assert load(analyst, "lab-february.csv", "new") == (2, 0, 1, 0)
    assert load(analyst, "lab-february.csv", "new") == (0, 0, 3, 0)
    assert len(levels(analyst)) == 5


def test_undated_results_under_another_name_are_not_the_same_file(analyst):
    load(analyst, table(",lead,tea,ND,,"), name="march.csv")
    assert load(analyst, table(",lead,tea,ND,,"), name="march.txt") == (0, 0, 1, 0)
    assert load(analyst, table(",lead,tea,ND,,"), name="april.csv") == (0, 0, 0, 1)


@pytest.mark.parametrize(
    ("word", "expected"),
    [(None, [0.9]), ("skip", [0.9]), ("new", [0.9, False]), ("revision", [False])],
)
def test_an_absence_replaces_a_find_only_on_the_users_word(analyst, word, expected):
    load(analyst, "lab-repeat-a.csv")
    [shown] = preview(analyst, "lab-repeat-b.csv").report.repeats
    assert shown.stored == "0.9 in rice, sample 1, dated 2025-04-17, from lab-repeat-a.csv"
    load(analyst, "lab-repeat-b.csv", word)
    assert levels(analyst) == expected


@pytest.mark.parametrize(
    ("first", "second", "is_asked"),
    [
        ("1,lead,tea,0.5,2025-04-30,A", "1,lead,tea,ND,2025-04-30,B", False),
        ("1,lead,tea,0.5,2025-04-30,", "1,lead,tea,0.5,2025-05-30,", False),
        ("1,lead,tea,0.5,2025-04-30,", "2,lead,tea,0.5,2025-04-30,", False),
        ("1,lead,tea,0.5,2025-04-30,", "1,tin,tea,0.5,2025-04-30,", False),
        (",lead,tea,0.5,2025-04-30,", ",lead,tea,0.6,2025-04-30,A", True),
        (",lead,tea,0.5,,A", "1,Blei,tea,0.5,2025-04-30,A", True),
        ("25-0417,lead,tea,0.5,2025-04-30,A", "25-0417,lead,rice,0.5,2025-04-29,B", True),
    ],
)
def test_which_rows_are_asked_about(analyst, first, second, is_asked):
    load(analyst, table(first))
    assert load(analyst, table(second)) == (not is_asked, 0, 0, is_asked)


def test_a_growing_file_is_answered_once_or_row_by_row(analyst):
    same, old, new = (
        "1,lead,tea,ND,2025-04-30,",
        "2,lead,tea,0.5,2025-04-30,",
        "2,lead,tea,0.7,2025-04-30,",
    )
    assert load(analyst, table(same, same, old)) == (3, 0, 0, 0)
    grown = table(same, same, same, new)
    assert preview(analyst, grown, {5: "new", None: "skip"}).report.added == 2
    assert load(analyst, grown, "revision") == (1, 1, 2, 0)
    assert levels(analyst) == [False, False, False, 0.7]


def test_a_result_stored_since_the_preview_is_not_settled_unseen(analyst):
    seen = preview(analyst, table("1,lead,tea,ND,2025-04-30,"), "revision")
    load(analyst, table("1,lead,tea,0.5,2025-04-30,"))
    assert (commit_results(seen, analyst.database).updated, levels(analyst)) == (0, [0.5])


def test_a_preview_that_is_committed_twice_stores_once(analyst):
    seen = preview(analyst, table(",lead,tea,ND,,"))
    reports = [commit_results(seen, analyst.database) for _ in range(2)]
    assert [(x.added, x.unchanged, x.number) for x in reports] == [(1, 0, "L1"), (0, 1, None)]


def test_nothing_retracted_or_corrected_comes_back_unasked(analyst):
    rows = "S1,lead,tea,0.5,2025-04-30,", "S2,lead,tea,0.7,2025-04-30,"
    load(analyst, table(*rows))
    analyst.observations.retract(1, "Wrong jar.")
    old = analyst.observations.get(2)
    corrected = Entry(old.substance, TEA, True, replace(old.details, level=0.07))
    analyst.observations.correct(2, corrected, "A slip.")
    assert load(analyst, table(*rows)) == (0, 0, 2, 0)
    assert load(analyst, table(*rows, "S3,tin,tea,ND,,"), "revision") == (1, 0, 2, 0)
    assert [load(analyst, table(*rows), again=True)[0] for _ in range(2)] == [1, 0]
    assert levels(analyst) == [0.07, False, 0.5]


def test_a_plans_sample_numbers_state_which_results_are_one(analyst):
    def plan(code, *cells):
        return table(*(f"FR-{code}-0{n},lead,tea,{x}" for n, x in enumerate(cells, 1)))

    on_screen = Details(lot="A", reference="FR-7K2QD9-01")
    analyst.observations.add([Entry(Query("lead"), TEA, True, on_screen)])
    assert load(analyst, plan("7K2QD9", "detected,,", "ND,,")) == (1, 0, 1, 0)
    assert load(analyst, plan("7K2QD9", "detected,,", "ND,,B")) == (0, 1, 1, 0)
    changed = plan("7K2QD9", "0.5,2025-04-30,", "0.2,2025-04-30,B")
    assert load(analyst, changed) == (0, 1, 0, 1)  # a level is added, but an absence contradicted
    assert load(analyst, changed, "revision") == (0, 1, 1, 0)
    assert [x.details.lot for x in analyst.observations.search(Search())] == ["B", "A"]
    assert load(analyst, plan("AAAAAA", "0.5,2025-04-30,", "0.2,2025-04-30,B")) == (2, 0, 0, 0)
    # The first round's sheet, used again on another day.
    assert load(analyst, plan("7K2QD9", "ND,2025-06-30,", "ND,2025-06-30,")) == (0, 0, 0, 2)


def test_each_download_of_a_plan_gives_its_own_results_and_shares_the_forms(analyst):
    models, database, answer = analyst.models, analyst.database, analyst.substance("lead")
    plan = planned_samples(answer, "food", 2, models, database)

    def filled_in():
        rows = plan_rows(answer, plan, outlook(answer, "food", models))
        return table(*(f"{x['sample number']},lead,{x['place']},ND,," for x in rows))

    first, second = filled_in(), filled_in()
    on_form = [Entry(Query("lead"), x.place, False, Details(reference=x.number)) for x in plan]
    analyst.observations.add(on_form[:1])
    assert load(analyst, first) == (1, 1, 0, 0)
    assert load(analyst, second) == (2, 0, 0, 0)
    assert load(analyst, first) == load(analyst, second) == (0, 0, 2, 0)
    assert recorded_numbers(plan[0].round, database) == {each.number for each in plan}
    with pytest.raises(InputError, match="already has a result"):
        analyst.observations.add(on_form[1:])
    assert len(levels(analyst)) == 4


@pytest.mark.parametrize("second", ["ND", "0.7"])
def test_two_copies_of_a_plan_never_overwrite_one_another(analyst, second):
    def plan(substance, result):
        return table(f"FR-7K2QD9-01,{substance},tea,{result},2025-04-30,")

    load(analyst, plan("lead", "0.5"))
    assert load(analyst, plan("tin", second)) == (1, 0, 0, 0)
    assert load(analyst, plan("lead", second)) == (0, 0, 0, 1)
    assert load(analyst, plan("lead", second), "new") == (1, 0, 0, 0)
    assert levels(analyst) == [0.5, *[second != "ND" and 0.7] * 2]


def test_a_file_from_before_imports_were_recorded_does_not_double(analyst):
    def as_stored_then(name, level, token):
        written = f"{name} | tea | {level}"
        details = Details(DAY, level=level, reference="S1", written=written, source="old.csv")
        return Entry(Query(name), TEA, True, details, token)

    analyst.observations.add([as_stored_then("Blei", 0.5, "a"), as_stored_then("tin", 2.5, "b")])
    text = (
        "sample id;substance;food;result;date\n"
        "S1;Blei;tea;0,5;30.04.2025\nS1;tin;tea;2.500;30.04.2025"
    )
    assert load(analyst, text) == (
        0,
        0,
        1,
        1,
    )  # the level that was misread is offered as a revision
    assert load(analyst, text, {3: "revision"}) == (0, 1, 1, 0)
    assert levels(analyst) == [0.5, 2500]
    assert load(analyst, text)[:2] == (0, 0)


@pytest.mark.parametrize("order", ["L3 L2 L1", "L1 L2 L3", "L2 L3 L1", "L2 L1 L3"])
def test_undoing_leaves_what_the_other_imports_alone_would_give(analyst, order):
    analyst.observe("lead", "tea", details=Details(DAY, level=9, reference="S1"))
    before = analyst.substance("lead").foods
    files = {
        f"L{n}": table(f"S1,lead,tea,0.{n},2025-04-30,", f"T{n},lead,rice,ND,,") for n in (1, 2, 3)
    }
    for text in files.values():
        load(analyst, text, "revision")
    imports, left = LabImports(analyst.database), sorted(files)
    for number in order.split():
        imports.undo(number, "The wrong site.")
        left.remove(number)
        latest = int(left[-1][1]) / 10 if left else 9
        assert sorted(levels(analyst)) == [False] * len(left) + [latest]
    assert analyst.substance("lead").foods == before
    assert load(analyst, files["L1"], "revision") == (1, 1, 0, 0)


def test_an_undoing_is_recorded_once(analyst):
    load(analyst, table(",lead,tea,ND,,", ",tin,tea,ND,,"))
    for _ in range(2):
        LabImports(analyst.database).undo("l1", "The wrong site.")
    events = [(x.kind, x.reason) for x in history(analyst.database).events]
    assert events.count(("lab undoing", "The wrong site.")) == 1
    with pytest.raises(InputError, match="no import number L2"):
        LabImports(analyst.database).undo("L2")
