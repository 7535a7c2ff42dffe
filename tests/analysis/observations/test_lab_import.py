import pytest

from core.analysis.observations.lab_import import commit_results, preview_results
from core.analysis.observations.lab_reading import Answers
from core.errors import RoleError
from core.sources.lab.results import read_lab_file
from core.workspace.access.users import Role, User
from core.workspace.entries import Entry
from core.workspace.observations.store import Search

HEADER = "sample id,substance,food,result,level,date\n"


def preview(analyst, *rows, answers=None, header=HEADER):
    text = header + "".join(f"{row},2025-04-30\n" for row in rows)
    file = read_lab_file(text.encode(), "lab.csv")
    return preview_results(
        file, "lab.csv", answers or Answers(), analyst.models, analyst.encoder, analyst.database
    )


def load(analyst, *rows, **options):
    report = commit_results(preview(analyst, *rows, **options), analyst.database)
    return report.added, report.updated, report.unchanged, len(report.rejected)


def standing(analyst):
    found = analyst.observations.search(Search())[::-1]
    return [(x.substance.name, x.place.name, x.present, x.details.level) for x in found]


def test_what_is_unclear_is_asked_and_never_guessed(analyst, home):
    rows = ",melamin,honey,ND,", ",lead,turmerik,ND,", ",lead,tea,trace,", ",Sudan V,tea,Trace,"
    asked = {x.written: x for x in preview(analyst, *rows).report.questions}
    assert {text: (x.topic, x.results) for text, x in asked.items()} == {
        "trace": ("result", 2),
        "melamin": ("substance", 1),
        "turmerik": ("food", 1),
        "Sudan V": ("substance", 1),
    }
    assert (asked["melamin"].suggestions[0], asked["turmerik"].suggestions) == (
        "melamine",
        ("turmeric",),
    )
    assert load(analyst, *rows) == (0, 0, 0, 4)
    assert not home.exists()
    given = {
        ("substance", "Melamin"): "melamine",
        ("substance", "Sudan V"): "Sudan V",
        ("food", "turmerik"): "skip",
        ("result", "trace"): "present",
    }
    assert load(analyst, *rows, answers=Answers(given)) == (3, 0, 0, 1)
    assert standing(analyst) == [
        ("melamine", "honey", False, None),
        ("lead", "tea", True, None),
        ("Sudan V", "tea", True, None),
    ]
    assert [each.written for each in preview(analyst, *rows).report.questions] == ["turmerik"]


def test_a_food_within_a_name_is_taken_only_when_asked_for(analyst):
    row = ",lead,Acme hot chilli flakes 50 g,ND,"
    assert load(analyst, row) == (0, 0, 0, 1)
    assert load(analyst, row, answers=Answers(foods_in_names=True)) == (1, 0, 0, 0)
    assert standing(analyst)[0][1] == "chilli"
    namesake = ",lead,dried sea cucumber,ND,"
    assert load(analyst, namesake, answers=Answers(foods_in_names=True)) == (0, 0, 0, 1)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("detected,0.5", [(True, 0.5)]),
        ("detected,<LOQ", [(True, None)]),
        (",0.5", [(True, 0.5)]),
        ("pass,0.02", [(True, 0.02)]),
        ("pass,<0.01", [(False, None)]),
        ("1,", [(True, None)]),
        ("pass,", []),
        ("invalid,0.5", []),
        ("ND,0.5", []),
    ],
)
def test_a_result_and_a_level_are_read_together(analyst, cells, expected):
    load(analyst, f",lead,tea,{cells}")
    assert [each[2:] for each in standing(analyst)] == expected


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("LOQ (mg/kg)", "0.004,0.01", "a level below the stated limit"),
        ("Reporting limit", "0.01,<0.01", "a level at the stated limit"),
        ("LOQ", "0.4,0.01", 0.4),
        ("LOQ", "detected,10", None),
        ("Flag", "0.01,ND", False),
        ("Lab qualifier", "0.01,U", "Lab qualifier: U"),
        ("Qualifier", "0.4,=", 0.4),
        ("Detected", "0.01,N", False),
        ("Positive", "0.01,no", False),
        ("detect_flag", "0.4,Y", 0.4),
        ("<LOQ", "0.01,yes", "<LOQ: yes"),
        ("Result type", "0.01,LOQ", "Result type: LOQ"),
        ("Comment", "0.01,<LOQ", "Comment: <LOQ"),
        ("Status", "0,not tested", "0, Status: not tested"),
        ("QC", "0.4,matrix spike", "QC: matrix spike"),
        ("Status", "0.4,final", 0.4),
        ("Specification", "0.4,ND", 0.4),
        ("Limit operator", "0.4,<", 0.4),
        ("Organic", "0.4,No", 0.4),
        ("No.", "0.4,17", 0.4),
    ],
)
def test_a_number_is_a_find_only_if_the_rest_of_its_row_agrees(analyst, heading, cells, expected):
    seen = preview(analyst, f"lead,tea,{cells}", header=f"substance,food,result,{heading},date\n")
    read = [entry.present and entry.details.level for _, entry in seen.read.values()]
    assert [*read, *(each.written for each in seen.report.questions)] == [expected]


def test_one_answer_serves_every_row_with_that_flag_and_keeps_its_level(analyst):
    rows = "lead,tea,0.1,U", "tin,tea,0.2,U", "lead,rice,0.3,J"
    given = {("result", "flag: U"): "absent", ("result", "flag: J"): "present"}
    load(analyst, *rows, answers=Answers(given), header="substance,food,result,flag,date\n")
    assert [each[2:] for each in standing(analyst)] == [(False, None), (False, None), (True, 0.3)]


def test_the_same_sample_number_in_another_lot_revises_nothing(analyst):
    header = "id,lot,substance,food,result,date\n"
    load(analyst, "1,A,lead,tea,0.5", header=header)
    assert load(analyst, "1,B,lead,tea,ND", header=header) == (1, 0, 0, 0)


def test_a_heading_that_is_no_known_substance_is_asked_about(analyst):
    found = preview(analyst, "tea,ND,250", header="food,lead,Zorbite scarlet,date\n").report
    assert (found.added, [each.written for each in found.questions]) == (1, ["Zorbite scarlet"])


def test_identical_rows_are_two_results_and_an_extended_file_adds_only_the_rest(analyst):
    row = ",lead,tea,ND,"
    assert load(analyst, row, row) == (2, 0, 0, 0)
    assert load(analyst, row, row) == (0, 0, 2, 0)
    assert load(analyst, ",tin,tea,ND,", row, row, row) == (2, 0, 2, 0)


def test_a_preview_that_is_committed_twice_stores_once(analyst):
    seen = preview(analyst, ",lead,tea,ND,")
    reports = [commit_results(seen, analyst.database) for _ in range(2)]
    assert [(each.added, each.unchanged) for each in reports] == [(1, 0), (0, 1)]


def test_nothing_retracted_or_corrected_comes_back(analyst):
    rows = "S1,lead,tea,0.5,", "S2,lead,tea,0.7,"
    load(analyst, *rows)
    analyst.observations.retract(1, "Wrong jar.")
    old = analyst.observations.get(2)
    analyst.observations.correct(2, Entry(old.substance, old.place, False), "Retested.")
    assert load(analyst, *rows) == (0, 0, 2, 0)
    assert load(analyst, "S2,lead,tea,0.8,") == (0, 0, 0, 1)
    assert standing(analyst) == [("lead", "tea", False, None)]


def test_a_file_that_was_taken_back_can_be_imported_again_once(analyst):
    row = "S1,lead,tea,trace,"
    for number, answer in enumerate(("absent", "present", "absent"), start=1):
        answers = Answers({("result", "trace"): answer}, again=True)
        assert [load(analyst, row, answers=answers)[0] for _ in range(2)] == [1, 0]
        assert [each[2] for each in standing(analyst)] == [answer == "present"]
        analyst.observations.retract(number, "A wrong answer.")
        assert load(analyst, row) == (0, 0, 1, 0)


def test_a_joiner_in_a_note_is_text(analyst):
    header = "substance,food,result,note,date\n"
    assert load(analyst, "lead,tea,ND,نمونه\u200cها", header=header) == (1, 0, 0, 0)


def test_a_revised_result_corrects_its_sample_and_a_repeat_test_does_not(analyst):
    first, revised = "S1,lead,tea,0.5,", "S1,lead,tea,ND,"
    load(analyst, first)
    assert load(analyst, revised) == (0, 1, 0, 0)
    assert load(analyst, first) == (0, 0, 1, 0)
    assert load(analyst, revised, "S1,lead,tea,0.2,") == (1, 0, 1, 0)
    assert [each[2:] for each in standing(analyst)] == [(False, None), (True, 0.2)]
    assert analyst.observations.get(1).retraction.reason == "Revised in lab.csv."


def test_a_viewer_may_not_import(analyst):
    with pytest.raises(RoleError):
        load(analyst.as_user(User("vic", frozenset([Role.VIEWER]))), ",lead,tea,ND,")
