import pytest
from scipy.stats import binomtest

from core.analysis.food.names import read_foods
from core.analysis.monitoring import describe_monitoring as wording
from core.analysis.monitoring.answer import wilson_interval
from core.analysis.monitoring.book import SurveyBook
from core.errors import InputError
from core.models.monitoring.model import Monitoring
from core.vocabulary.foods import FOOD_BY_ID


@pytest.fixture
def rates(models):
    book = SurveyBook(models)
    return lambda name, *rest, **named: book.rates(read_foods([name], models)[0], *rest, **named)


@pytest.mark.parametrize(("positive", "samples"), [(0, 10), (1, 24), (40, 192), (35, 35)])
def test_the_interval_is_wilsons(positive, samples):
    expected = binomtest(positive, samples).proportion_ci(0.9, "wilson")
    assert wilson_interval(positive, samples) == pytest.approx(tuple(expected))


def test_a_surveyed_origin_gets_counts_and_no_prediction(rates):
    answer = rates("okra", "India")
    assert answer.predicted is None
    assert (answer.monitored.origin, answer.monitored.samples) == ("India", 192)
    flonicamid = next(x for x in answer.monitored.residues if x.substance.name == "flonicamid")
    assert (flonicamid.found, flonicamid.samples, flonicamid.over_limit) == (40, 192, 31)


def test_residues_come_commonest_first_and_add_up_over_programmes(rates):
    both, uk, us = (rates("strawberries", None, x).monitored for x in (None, "UK", "US"))
    shares = [each.rate for each in both.residues]
    assert shares == sorted(shares, reverse=True)
    assert both.samples == uk.samples + us.samples
    assert len({each.samples for each in both.residues}) > 1
    assert rates("strawberries", top=3).monitored.residues == both.residues[:3]


def test_an_unsurveyed_origin_is_predicted_apart_from_the_counts(rates):
    answer = rates("apples", "Bolivia")
    assert answer.monitored == rates("apples").monitored
    assert "too few came from Bolivia" in wording.monitored_headline(answer, answer.monitored)
    assert wording.rates_json(answer)["predicted_residues"]["origin"] == "Bolivia"


def test_an_unsurveyed_food_leans_on_its_relatives(rates):
    answer = rates("quince")
    assert wording.rates_json(answer)["monitored"] == []
    assert {food.id for food in answer.predicted.leans_on[:2]} == {"apple", "pear"}
    names = {substance.name for substance, _ in answer.predicted.residues}
    assert "captan" in names
    assert "captan and folpet" not in names  # a definition that was dropped after 2016
    assert all(0 <= x.low <= x.rate <= x.high <= 1 for _, x in answer.predicted.residues)


@pytest.mark.parametrize(
    "name", ["sugar", "tea", "almond oil", "beef liver", "whey", "pizza", "cardboard box", "xqzv"]
)
def test_with_no_surveyed_relative_there_is_no_figure(rates, name):
    answer = rates(name)
    assert (answer.monitored, answer.predicted) == (None, None)
    assert answer.reason


@pytest.mark.parametrize(
    ("name", "form", "survey"),
    [
        ("canned tomatoes", "canned", "Tomatoes, Canned"),
        ("frozen strawberries", "", "Strawberries"),
        ("ground cumin", "", "Spices"),
        ("olives", "canned", "Olives, Canned"),
        ("basil", "fresh", "Basil"),
        ("sugar snap peas", "with pods", "Snap Peas"),
    ],
)
def test_each_form_gets_its_own_surveys(rates, name, form, survey):
    answer = rates(name)
    assert answer.form == form
    assert survey in {name for each in answer.monitored.surveys for name in each.names}


@pytest.mark.parametrize("name", ["dried basil", "ground ginger", "dried mango"])
def test_fresh_samples_never_stand_for_a_dried_food(rates, name):
    assert rates(name).monitored is None


def test_every_well_surveyed_food_is_found_by_its_name(rates, models):
    counts = models.model(Monitoring.load).counts
    sizes = zip(counts.strata, counts.samples, strict=True)
    foods = {each.food for each, size in sizes if size >= 10 and not (each.form or each.organic)}
    names = [FOOD_BY_ID[food].name for food in foods]
    assert [name for name in (*names, "grapes") if not rates(name).monitored] == []


def test_organic_samples_are_counted_apart(rates):
    organic, others = rates("organic apples").monitored, rates("apples").monitored
    assert (organic.organic, others.organic) == (True, False)
    assert organic.samples < others.samples


def test_an_unknown_programme_is_refused(rates):
    with pytest.raises(InputError, match="UK or US"):
        rates("apples", None, "EU")
