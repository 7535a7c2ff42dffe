from datetime import date

from core.analysis.control_plan.surveys import SurveyFindings, screen_samples
from core.analysis.food.names import read_foods
from core.analysis.monitoring.answer import BreachRate
from core.sources.materials import Material


def screen_of(screening):
    return next(x for x in screening.schedule.entries if x.test.name.startswith("Pesticide"))


def test_surveyed_breaches_give_a_line_and_its_samples(plan):
    entry = screen_of(plan(Material(2, "okra", origin="India")))
    (finding,) = (line.finding for line in entry.lines)
    assert "monitored" in finding.basis
    assert "40 of 192 samples of okra from India" in finding.evidence
    assert entry.samples == 13  # 1 - (152/192)^13 is the first to pass 95%
    assert "Monitored: 40 of 192" in entry.why


def test_a_predicted_rate_sets_samples_but_is_not_called_monitored(plan):
    entry = screen_of(plan(Material(2, "pomelo", origin="China")))
    assert "Predicted:" in entry.why
    assert entry.samples
    assert not any("monitored" in line.finding.basis for line in entry.lines)


def test_a_rate_of_zero_or_one_gives_a_usable_number():
    assert [screen_samples(BreachRate(x, "pear", None), 0.95)[0] for x in (0, 1)] == [299, 1]


def test_a_back_test_sees_no_later_survey(models):
    query = read_foods(["okra"], models)[0], "India"
    assert SurveyFindings([query], models).offered(query)
    assert not SurveyFindings([query], models, date(2022, 1, 1)).offered(query)
