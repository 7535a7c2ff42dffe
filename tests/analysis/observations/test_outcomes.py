"""A result's outcome, and what each outcome does to a substance's prediction."""

import pytest

from core.analysis.limits.importing import import_limits, preview_limits
from core.analysis.observations.describe_observations import own_finds
from core.analysis.observations.outcomes import judged
from core.analysis.observations.outlook import sampling_plan
from core.analysis.observations.planned_samples import planned_samples
from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry, is_plan_number
from core.workspace.observations.store import Search

COCOA, HONEY = Place("food", "cocoa"), Place("food", "honey")
CINNAMON = Place("food", "cinnamon")
PASS = Details(level=0.08, unit="mg/kg", limit=0.6)


def judge(analyst, substance, place, present=True, **details):
    saved, _ = analyst.observations.save(
        Entry(Query(substance), place, present, Details(**details))
    )
    return judged([saved], analyst.database, analyst.models)[0][2]


def shares(analyst, substance, view="foods"):
    return {row.name: row.probability for row in getattr(analyst.substance(substance), view)}


def test_a_result_is_judged_by_its_own_limit_and_verdict(analyst):
    mg = {"unit": "mg/kg"}
    for details, outcome, share in [
        ({"level": 0.5, "limit": 2, **mg}, "within", 0.25),
        ({"level": 2, "limit": 2}, "within", 1),
        ({"level": 2300, "limit": 2, **mg}, "breach", 1150),
        ({"level": 0.6, "limit": 600, "limit_unit": "µg/kg", **mg}, "within", 1),
        ({"level": 0.9, "limit": 600, "limit_unit": "ppb", **mg}, "breach", 1.5),
        ({"level": 4, "limit": 5, "unit": "log cfu/g"}, "within", 0.1),
        (
            {"level": 3.2, "unit": "log cfu/g", "limit": 1000, "limit_unit": "cfu/g"},
            "breach",
            1.585,
        ),
        ({"level": 500, "unit": "cfu/g", "limit": 2, "limit_unit": "log cfu/g"}, "breach", 5),
        ({"limit": 0}, "breach", None),
        ({"level": 0.5, "limit": 2, "verdict": "fail"}, "breach", 0.25),
        ({"level": 3, "limit": 2, "verdict": "pass"}, "breach", 1.5),
        ({"level": 0.6, "verdict": "pass"}, "within", None),
        ({"level": 1000, "at_least": True, "limit": 1000}, "breach", 1),
        # Nothing that cannot be compared is called a pass.
        ({"level": 1000, "at_least": True, "limit": 10_000}, "found", None),
        ({"level": 0.5, "limit": 2, "limit_unit": "mg/kg fat", **mg}, "found", None),
        ({"level": 0.5, "limit": 2, "limit_unit": "mg/l", **mg}, "found", None),
        ({"level": 0.5, "limit": 2, "limit_unit": "mg/kg"}, "found", None),
        ({"limit": 2, **mg}, "found", None),
        ({"level": 0.5, **mg}, "found", None),
    ]:
        judgement = judge(analyst, "tartrazine", HONEY, **details)
        assert (judgement.outcome, judgement.share) == (outcome, pytest.approx(share)), details


def test_the_results_own_limit_comes_first_then_a_later_specification_then_the_law(analyst):
    def outcomes():
        listed = analyst.observations.search(Search())[::-1]
        found = [x for _, _, x in judged(listed, analyst.database, analyst.models)]
        assert analyst.substance("lead").tallies[CINNAMON].breaches == sum(
            each.outcome == "breach" for each in found
        )
        assert analyst.food("cinnamon").observed[0].counts.within == sum(
            each.outcome == "within" for each in found
        )
        return [(each.outcome, each.source) for each in found]

    for details in (
        {"level": 900, "unit": "µg/kg"},
        {"level": 2.3, "unit": "mg/kg"},
        {"level": 0.9, "unit": "mg/kg", "limit": 1},
        {"level": 0.1, "unit": "mg/kg", "at_least": True},
        {"level": 0.1, "unit": "mg/kg", "limit": 1, "limit_unit": "mg/l"},
    ):
        analyst.observe("lead", CINNAMON, details=Details(**details))
    unchanged = [("found", ""), ("found", "file")]
    assert outcomes() == [("within", "law"), ("breach", "law"), ("within", "file"), *unchanged]
    table = b"food,substance,limit,unit\ncinnamon,lead,0.5,mg/kg"
    import_limits(
        preview_limits(table, "spec.csv", analyst.models, analyst.database), analyst.database
    )
    assert outcomes() == [("breach", "specification")] * 3 + unchanged


def test_a_labs_limit_that_is_looser_than_the_law_makes_no_pass(analyst):
    passed = {"level": 0.5, "unit": "mg/kg", "limit": 2, "verdict": "pass"}
    lead = judge(analyst, "lead", HONEY, **passed)
    assert (lead.outcome, lead.source, lead.limit) == ("breach", "law", 0.1)
    assert "passed the lab's limit of 2 mg/kg" in lead.note
    low = {"level": 0.09, "unit": "µg/kg", "limit": 0.15}
    banned = judge(analyst, "chloramphenicol", HONEY, **low)
    assert (banned.outcome, banned.may_breach) == ("found", True)
    assert "but must be absent. The lab's limit may be the EU's reference point" in banned.note
    # The residue level held is old, and may have been raised since.
    assert judge(analyst, "chlorpyrifos", HONEY, **passed).label == "found, may be over a limit"


def test_a_result_stored_by_the_last_release_is_judged_in_the_form_that_its_lab_wrote(analyst):
    def outcome(food):
        written = f"deoxynivalenol | {food} | 700 ug/kg"
        details = {"level": 700, "unit": "ug/kg", "written": written}
        return judge(analyst, "deoxynivalenol", Place("food", "wheat"), **details).outcome

    assert [outcome("wheat"), outcome("wheat flour")] == ["within", "breach"]


def test_an_absence_says_when_its_test_could_not_see_the_limit(analyst):
    blind, sharp = (judge(analyst, "tin", HONEY, False, loq=loq, limit=1) for loq in (5, 0.5))
    assert (blind.outcome, sharp.outcome, sharp.note) == ("absent", "absent", "")
    assert "cannot detect" in blind.note


def test_passes_are_no_incidents_and_turn_the_plan_elsewhere(analyst):
    before = analyst.substance("cadmium")
    leader = before.foods[0].place
    analyst.observations.add(
        [Entry(Query("cadmium"), at, True, PASS) for at in (COCOA, leader)] * 12
    )
    after = analyst.substance("cadmium")
    assert [row.probability for row in after.foods] == [row.probability for row in before.foods]
    assert (after.tallies[COCOA].within, after.tallies[COCOA].incidents) == (12, 0)
    assert "Found in" not in own_finds(after)
    plans = [sampling_plan(each, "food", 5, analyst.models) for each in (before, after)]
    assert [leader in plan for plan in plans] == [True, False]
    (own,) = analyst.food("cocoa").observed
    assert (own.counts.within, own.counts.breaches) == (12, 0)


@pytest.mark.parametrize("place", [COCOA, Place("shelf", "candy")])
def test_one_find_moves_the_chart_and_forty_do_not_drain_the_others(analyst, place):
    view = "foods" if place.kind == "food" else "shelves"
    before = shares(analyst, "cadmium", view)
    analyst.observe("cadmium", place)
    one = shares(analyst, "cadmium", view)
    analyst.observations.add([Entry(Query("cadmium"), place, True)] * 39)
    forty = shares(analyst, "cadmium", view)
    assert before[place.name] + 0.05 < one[place.name] < forty[place.name]
    leader = next(iter(before))
    assert forty[leader] > 0.8 * before[leader]


def test_a_food_counts_by_its_rate_and_a_find_never_leaves_it_below_its_prediction(analyst):
    before = shares(analyst, "melamine")["honey"]
    seen = [analyst.observe("melamine", HONEY).foods]
    for entry in (
        Entry(Query("melamine"), HONEY, True, PASS),
        Entry(Query("melamine"), HONEY, False),
    ):
        analyst.observations.add([entry] * 20)
        seen.append(analyst.substance("melamine").foods)
    honey = [next(row.probability for row in rows if row.id == "honey") for rows in seen]
    assert honey[0] > honey[1] > honey[2] > before


def test_an_ingredient_seen_on_a_shelf_counts_in_full_as_in_the_thesis(analyst):
    shelf = analyst.substance("tartrazine").shelves[-1].place
    analyst.observations.add([Entry(Query("tartrazine"), shelf, True)] * 40)
    assert shares(analyst, "tartrazine", "shelves")[shelf.name] > 0.8


def test_a_corrected_level_changes_the_outcome_in_every_answer(analyst):
    analyst.observe("cadmium", COCOA, details=PASS)
    assert analyst.food("cocoa").observed[0].counts.breaches == 0
    over = Entry(Query("cadmium"), COCOA, True, Details(level=0.8, unit="mg/kg", limit=0.6))
    analyst.observations.correct(1, over, "A slip.")
    assert analyst.food("cocoa").observed[0].counts.breaches == 1
    assert "cocoa (1 breach)" in own_finds(analyst.substance("cadmium"))


def test_sample_numbers_hold_within_a_round_and_differ_between_rounds(analyst):
    def plan(samples, name="Sudan I"):
        answer = analyst.substance(name)
        return planned_samples(answer, "food", samples, analyst.models, analyst.database)

    first = plan(10)
    assert plan(4) == first[:4] == plan(10, "sudan 1")[:4]
    assert all(is_plan_number(each.number) for each in first)
    entry = Entry(Query("Sudan I"), first[0].place, False, Details(reference=first[0].number))
    analyst.observations.add([entry])
    with pytest.raises(InputError, match="already has a result, observation 1"):
        analyst.observations.save(entry)
    second = plan(10)
    analyst.observations.retract(1, "Spilt.")
    rounds = first, second, plan(10), plan(10, "melamine")
    assert len({each.number for samples in rounds for each in samples}) == 40


def test_a_log_count_is_judged_by_a_limit_in_plain_counts(analyst):
    specification = b"Food,Substance,Limit,Unit\ncocoa,Bacillus cereus,1000,cfu/g\n"
    preview = preview_limits(specification, "a.csv", analyst.models, analyst.database)
    import_limits(preview, analyst.database)
    for level, outcome in (2.9, "within"), (3, "within"), (3.2, "breach"):
        judgement = judge(analyst, "Bacillus cereus", COCOA, level=level, unit="log cfu/g")
        assert judgement.outcome == outcome


def test_a_family_has_its_members_results_and_a_panel_weighs_as_one_test(analyst):
    shrimp, before = Place("food", "shrimp"), shares(analyst, "nitrofurans")
    judge(analyst, "furazolidone", shrimp, level=1.8, limit=0.5)
    for member in "furazolidone", "nitrofurazone", "furaltadone":
        judge(analyst, member, HONEY, present=False, lot="A")
    family, member = analyst.substance("nitrofurans"), analyst.substance("nitrofurazone")
    assert own_finds(family).startswith("Found in shrimp (1 breach)")
    assert (family.observed, len(family.observations), member.observed) == (4, 4, 1)
    assert family.tallies[HONEY].absent_weight == member.tallies[HONEY].absent_weight
    assert shares(analyst, "nitrofurans")["shrimp"] > before["shrimp"]


def test_a_specification_holds_for_its_code_exported_with_a_decimal_point(analyst):
    table = b"Item code,Substance,Limit,Unit\n10013.0,lead,0.1,mg/kg\n"
    import_limits(
        preview_limits(table, "a.csv", analyst.models, analyst.database), analyst.database
    )
    judgement = judge(analyst, "lead", COCOA, level=0.2, unit="mg/kg", code="10013")
    assert (judgement.outcome, judgement.source) == ("breach", "specification")
