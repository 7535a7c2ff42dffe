from itertools import islice

import pytest

from core.analysis import review
from core.analysis.reviews import describe_reviews
from core.analysis.reviews.agreement import HIGH, Rate, agreement
from core.analysis.reviews.evidence import dossier
from core.analysis.reviews.queue import leading_candidates, queue
from core.analysis.screening import record, screen
from core.errors import InputError
from core.sources.materials import Material, MaterialList
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.access.users import Role, User
from core.workspace.reviews.store import NamedSubstance, Prediction, Review

DYE = "A synthetic yellow azo dye that is used for wool, leather and paper, and is toxic."
SHARK = Place("food", "shark")


def expert(analyst, name):
    return analyst.as_user(User(name, frozenset([Role.REVIEWER])))


def titles(items, count):
    return [describe_reviews.title(item.prediction) for item in islice(items, count)]


def test_the_queue_is_high_ranked_unrecorded_and_varied(analyst, models, home):
    first = [item.prediction for item in islice(queue(analyst), 12)]
    known = [models.substances.named(each.substance.id) for each in first]
    assert len({each.family for each in known}) == len({each.place for each in first}) == 12
    for each in first:
        position = models.substances.position(each.substance.id)
        assert each.rank <= HIGH
        assert models.records.reported[position, each.place.position] == 0
    assert not home.exists()


def test_a_prediction_has_the_number_and_rank_of_its_page(analyst):
    by_food, by_substance = (
        review.predict(analyst, "lead", SHARK, s) for s in ("hazards", "places")
    )
    hazard = analyst.food("shark").hazards[by_food.rank - 1]
    food = analyst.substance("lead").foods[by_substance.rank - 1]
    assert (hazard.substance.name, hazard.probability) == ("lead", by_food.probability)
    assert (food.name, food.probability) == ("shark", by_substance.probability)


def test_the_queue_skips_the_judged_and_asks_others_until_it_is_settled(analyst):
    ann, bo, cy, di = (expert(analyst, name) for name in ("ann", "bo", "cy", "di"))
    prediction = next(queue(ann, place=SHARK)).prediction
    name = describe_reviews.title(prediction)
    mine = review.judge(ann, prediction, "plausible", "why")
    assert name not in titles(queue(ann, place=SHARK), 3)
    assert next(queue(bo)).why == "second opinion"
    review.judge(bo, prediction, "implausible", "why")
    assert titles(queue(cy, second_opinions=True), 3) == [name]
    review.judge(cy, prediction, "implausible", "why")
    assert name not in titles(queue(di, place=SHARK), 3)
    review.withdraw(ann, mine.id, "a slip")
    assert [each.state for each in review.log(ann, place=SHARK)] == [
        "withdrawal",
        "standing",
        "standing",
        "replaced",
    ]


def test_the_teams_substances_are_queued_with_their_results(analyst):
    analyst.observe(Query("XJ-900", DYE), "turmeric")
    ours = next(item for item in islice(queue(analyst), 3) if item.why == "observed").prediction
    assert (ours.substance.name, ours.records) == ("XJ-900", 0)
    assert ours.place.id != "turmeric"
    evidence = dict(describe_reviews.evidence(ours, dossier(analyst, ours)))
    assert evidence["Observed by your team"] == "turmeric (1 present, 0 absent)"


def test_the_evidence_gives_related_records(analyst, models):
    found = dossier(analyst, review.predict(analyst, "lead", SHARK, "places"))
    mercury = models.records.reported[models.substances.position("mercury"), SHARK.position]
    assert found.here["mercury"] == found.alike["mercury"] == mercury
    assert found.other_side.among == "hazards"


def test_a_new_food_can_be_reviewed(analyst):
    place = review.read_place(analyst, "Lionfish")
    prediction = next(queue(analyst, place=place)).prediction
    entry = review.judge(analyst, prediction, "plausible", "a predator")
    assert analyst.food("lionfish").reviews == {prediction.substance.id: (entry,)}
    assert review.read_place(analyst, "frozen yellowfin tuna loins") == Place("food", "tuna")


def test_a_reviewed_description_changes_no_later_prediction(analyst):
    name = "glimmer yellow dye"
    before = analyst.substance(name)
    prediction = next(queue(analyst, Query(name, DYE))).prediction
    entry = review.judge(expert(analyst, "ann"), prediction, "plausible", "why")
    after = analyst.substance(name)
    assert (after.foods, after.reviews) == (before.foods, {prediction.place: (entry,)})
    assert next(queue(analyst, second_opinions=True)).prediction == prediction


@pytest.mark.parametrize(
    ("name", "place", "reason", "cause"),
    [
        ("qwrtzp xkcdvb", "honey", "why", "no prediction to review"),
        ("tartrazene", "honey", "why", "did you mean tartrazine"),
        ("lead", "hony", "why", "honey"),
        ("lead", "shelf: the moon", "why", "No shelf or food"),
        ("lead", "honey", " - ", "give a reason"),
        ("lead", "honey", "a\x00b", "not text"),
        ("lead", "honey", "why" * 400, "limit"),
    ],
)
def test_what_cannot_be_understood_is_not_recorded(analyst, home, name, place, reason, cause):
    def give():
        prediction = review.predict(analyst, name, review.read_place(analyst, place))
        review.judge(analyst, prediction, "plausible", reason)

    with pytest.raises(InputError, match=cause):
        give()
    assert not home.exists()


def test_only_its_author_withdraws_a_verdict_and_only_once(analyst):
    ann = expert(analyst, "ann")
    entry = review.judge(ann, review.predict(ann, "lead", SHARK), "plausible", "why")
    with pytest.raises(InputError, match="Only ann"):
        review.withdraw(expert(analyst, "bo"), entry.id, "why")
    review.withdraw(ann, entry.id, "why")
    with pytest.raises(InputError, match="No standing verdict"):
        review.withdraw(ann, entry.id, "why")


def panel(*verdicts, rank=1, records=0):
    prediction = Prediction(NamedSubstance("x"), SHARK, "places", 0.1, rank, records, "v1")
    return tuple(Review(0, prediction, v, "", f"e{at}", None) for at, v in enumerate(verdicts))


def test_agreement_counts_each_high_ranked_prediction_once():
    yes, no, unsure = "plausible", "implausible", "unsure"
    disputed = panel(yes, yes, no), panel(yes, no, rank=HIGH)
    others = panel(no, unsure), panel(unsure), panel(yes, yes, rank=HIGH + 1), panel(yes, records=2)
    found = agreement([*disputed, *others])
    assert found.with_model == Rate(plausible=1, implausible=1, unsure=1, split=1)
    assert [rate.plausible for rate in found.by_band.values()] == [1, 0, 1, 1]
    assert found.by_expert["e0"] == Rate(2, 1, 1, 0)
    assert (found.compared, found.disputed) == (3, disputed)


@pytest.mark.parametrize(
    ("yes", "size", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718)), (0, 0, None)],
)
def test_the_interval_is_wilsons(yes, size, interval):
    assert Rate(yes, size - yes, 5, 5).interval == pytest.approx(interval, abs=1e-4)


def test_the_foods_of_a_saved_list_come_first(analyst):
    foods = "octopus", "cuttlefish", "sardine", "hake"
    listed = MaterialList("a.csv", tuple(Material(at, x) for at, x in enumerate(foods, 2)))
    record(
        screen("Fish", listed, analyst.models, analyst.encoder, analyst.database), analyst.database
    )
    first = [(x.prediction.place.id in foods, x.why) for x in islice(queue(analyst), 4)]
    assert first == [(True, "listed")] * 4


def test_no_hazard_is_queued_for_sharing_a_word_with_a_food(analyst):
    candidates = leading_candidates(analyst.models, analyst.encoder)
    in_sweets = {each.substance.name for each in candidates if each.place.id == "sweets"}
    assert "formetanate" not in in_sweets
