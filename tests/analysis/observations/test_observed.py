"""Observations reach the answers for a food and for a list, and outlive the vocabulary."""

import copy
import io
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from core.analysis.analyst import Analyst
from core.analysis.food.describe_food import own_summary
from core.analysis.observations.describe_observations import own_finds
from core.analysis.screening import screen
from core.analysis.screening.report import report_bytes
from core.analysis.screening.workbook import workbook_bytes
from core.sources.materials import read_materials
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substances
from core.workspace.entries import Details, Entry

HONEY = Place("food", "honey")
NEW = Query("XJ-900", "A synthetic yellow azo dye that is used for wool and paper, and is toxic.")


def plan(analyst):
    materials = read_materials(b"material\nhoney\nrice\n", "list.csv")
    screening = screen("list", materials, analyst.models, analyst.encoder, analyst.database)
    return screening, {(x.row.food.id, x.finding.hazard.name): x for x in screening.plan}


def test_a_food_shows_its_own_results_beside_an_unchanged_prediction(analyst):
    before = analyst.food("honey")
    analyst.observe(NEW, HONEY)
    analyst.observe("melamine", HONEY, present=False)
    analyst.observe("lead", f"shelf: {before.food.shelf}")
    after = analyst.food("honey")
    assert replace(after, observed=(), found_on_shelf=()) == before
    assert [(x.substance.name, x.known, *x.counts[:2]) for x in after.observed] == [
        ("XJ-900", False, 1, 0),
        ("melamine", True, 0, 1),
    ]
    assert "XJ-900 (present in 1 of 1 observation" in own_summary(after)
    assert [each.substance.name for each in after.found_on_shelf] == ["lead"]
    assert analyst.food("rice").observed == ()


def test_a_find_enters_the_plan_and_both_reports_and_a_retraction_takes_it_out(analyst):
    _, before = plan(analyst)
    analyst.observe(NEW, HONEY)
    analyst.observe("Sudan IV", HONEY)
    screening, after = plan(analyst)
    assert after.keys() - before.keys() == {("honey", "XJ-900"), ("honey", "Sudan dyes")}
    new, dye = after["honey", "XJ-900"].finding, after["honey", "Sudan dyes"].finding
    assert (new.share, new.basis, dye.kind) == (None, ("observed",), "illegal dye")
    assert screening.plan[0].finding == dye
    assert dye.observed.startswith("Sudan IV: found")
    assert dye.observed in report_bytes(screening).decode()
    sheet = load_workbook(io.BytesIO(workbook_bytes(screening)))["Plan"]
    columns = {column[0]: column[1:] for column in zip(*sheet.values, strict=True)}
    assert dye.observed in columns["Your own results (observed)"]
    analyst.observations.retract([1, 2], "The blank was contaminated.")
    assert plan(analyst)[1] == before


def test_absences_are_shown_and_lower_no_rating(analyst):
    first = plan(analyst)[0].plan[0]
    place, hazard = Place("food", first.row.food.id), first.finding.hazard
    analyst.observations.add([Entry(hazard, place, False)] * 40)
    now = plan(analyst)[0].plan[0]
    assert (now.score, now.finding.hazard) == (first.score, hazard)
    assert now.finding.observed.startswith(f"{hazard.name}: absent in 40 lots")


@pytest.mark.parametrize("rows", [1, 1000])
def test_a_thousand_samples_of_one_lot_count_for_less_than_three_lots(analyst, rows):
    lot = Details(samples=1000 // rows, lot="L1")
    analyst.observations.add([Entry(Query("melamine"), HONEY, True, lot)] * rows)

    def share():
        return next(x.probability for x in analyst.substance("melamine").foods if x.id == "honey")

    one_lot = share()
    analyst.observations.retract(range(1, rows + 1), "For comparison.")
    analyst.observations.add([Entry(Query("melamine"), HONEY, True)] * 3)
    assert 0.99 * share() < one_lot < share() < 0.6


def test_a_food_follows_each_entry_of_another_process(analyst, models, encoder):
    other = Analyst(models, encoder=encoder).observations

    def seen():
        return [(x.substance.name, *x.counts[:2]) for x in analyst.food("honey").observed]

    other.add([Entry(Query(name), HONEY, False) for name in ("tin", "tartrazine", "E102")])
    assert seen() == [("tartrazine", 0, 2), ("tin", 0, 1)]
    other.record(Query("tin"), HONEY, present=True)
    assert seen() == [("tin", 1, 1), ("tartrazine", 0, 2)]
    other.add([Entry(Query("E102"), HONEY, True)] * 2)
    assert seen() == [("tartrazine", 2, 2), ("tin", 1, 1)]
    other.retract([1, 4], "Wrong.")
    assert seen() == [("tartrazine", 2, 2)]


def retrained(models, encoder, changes):
    """An analyst whose vocabulary has other words in some positions."""
    changed = copy.copy(models)
    changed.substances = Substances(
        [replace(each, **changes.get(each.name, {})) for each in models.substances]
    )
    return Analyst(changed, encoder=encoder)


def test_a_changed_vocabulary_orphans_nothing(analyst, models, encoder):
    for name in ("Sudan I", "Sudan II", "Sudan III", "Sudan IV", "melamine", "rhodamine B", NEW):
        analyst.observe(name, HONEY)
    gone = {"synonyms": (), "cas": None, "e_number": None}
    later = retrained(
        models,
        encoder,
        {
            "Sudan I": {**gone, "name": "first dye"},  # renamed under the same id
            "melamine": {"id": "m", "name": "triazine", "synonyms": ()},  # only the CAS is left
            "Sudan II": {**gone, "id": "x", "name": "x1"},  # merged into the next
            "Sudan III": {"synonyms": ("Sudan II",)},
            "rhodamine B": {**gone, "id": "y", "name": "y1"},  # dropped
            "Sudan IV": {"synonyms": ("XJ-900",)},  # newly known
        },
    )
    expected = {"first dye": 1, "triazine": 1, "Sudan III": 2, "rhodamine B": 1, "Sudan IV": 2}
    assert {name: later.substance(name).observed for name in expected} == expected
    assert {x.substance.name: x.counts.present for x in later.food("honey").found} == expected
    assert later.substance("Sudan I").subject.name == "first dye"


def test_an_entered_name_keeps_its_answer_when_a_near_one_becomes_known(analyst, models, encoder):
    name = "chlorzorbamide"
    analyst.observe(name, HONEY)
    later = retrained(models, encoder, {"melamine": {"name": "chlorzorbamine"}})
    answers = [later.substance(name), *later.substances([name, "chlorzorbamime"])]
    assert [(x.abstained, x.observed) for x in answers] == [(False, 1), (False, 1), (True, 0)]


def test_a_place_that_no_longer_exists_is_kept_and_named(analyst):
    before = analyst.substance("melamine")
    for place in (Place("food", "dodo"), Place("shelf", "potions")):
        after = analyst.observe("melamine", place)
    assert (after.foods, after.observed) == (before.foods, 2)
    assert [each.place.name for each in after.observations] == ["dodo", "potions"]
    assert "leaves out 2 observations" in own_finds(after)
