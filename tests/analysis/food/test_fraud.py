import pytest

from core.analysis.food import answer_food
from core.analysis.food.describe_food import fraud_summary
from core.analysis.food.fraud import ranked_fraud
from core.analysis.food.ranking import record_of
from core.vocabulary.foods import FOODS, resolve_food


def test_known_adulterants_lead_and_unspecified_notifications_stay_unattributed(models):
    answer = answer_food("beef", None, models, None)
    horse = next(each for each in answer.fraud[:3] if each.substance.name == "horse meat")
    assert (horse.literature, horse.notifications, horse.press) == (1, 0, 1)
    assert (answer.fraud[-1].substance.name, answer.fraud[-1].notifications) == ("adulteration", 26)
    assert "horse meat" in fraud_summary(answer)
    assert fraud_summary(answer).endswith("The adulterant is not named in 26 notifications.")


def test_one_meat_under_two_names_is_one_row(models):
    pork = [x for x in answer_food("beef", None, models, None).fraud if "pork" in x.substance.name]
    assert [each.literature for each in pork] == [3]


def test_a_blend_lists_an_adulterant_once(models):
    foods = [resolve_food("paprika"), resolve_food("turmeric")]
    reports = [each for food in foods for each in record_of(food, models).fraud]
    apart = [each.notifications for each in reports if each.substance.name == "Sudan I"]
    merged = [x for x in ranked_fraud(reports, foods, models) if x.substance.name == "Sudan I"]
    assert len(apart) == 2
    assert [each.notifications for each in merged] == [sum(apart)]


@pytest.mark.parametrize("food", FOODS[::40], ids=lambda food: food.id)
def test_papers_never_hide_an_adulterant_and_no_report_is_lost(models, food):
    reports = record_of(food, models).fraud
    ranked = ranked_fraud(reports, [food], models)
    named = [each.specific and not each.unspecified for each in ranked]
    assert named == sorted(named, reverse=True)
    for count in ("literature", "notifications"):
        assert sum(getattr(x, count) for x in ranked) == sum(getattr(x, count) for x in reports)
