from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import betabinom

from core.models.common.fitting import TrainingOptions
from core.models.food_catalogue.model import FoodCatalogue
from core.models.monitoring.counts import Stratum, SurveyCounts
from core.models.monitoring.evaluate.rates import TEST_FOLD, covered_counts, held_out_foods
from core.models.monitoring.features import SurveyEvidence
from core.models.monitoring.joins import residue_name, surveyed_food
from core.models.monitoring.model import Monitoring, predict_rates
from core.models.monitoring.train_networks import fit_networks
from core.vocabulary.foods import FOOD_BY_ID


@pytest.fixture
def counts(models):
    return models.model(Monitoring.load).counts


@pytest.fixture
def catalogue(models):
    return models.model(FoodCatalogue.load)


@pytest.mark.parametrize(
    ("programme", "survey", "description", "expected"),
    [
        ("US", "Peaches, Canned", "", ("peach", "canned")),
        ("US", "Peaches, Frozen", "", ("peach", "")),
        ("US", "Baby Food - Peaches", "", ("baby-food", "")),
        ("US", "Sweet Potatoes", "", ("sweet-potato", "")),
        ("UK", "Apricots", "Dried: Soft apricots", ("dried-apricot", "")),
        ("UK", "Wheat", "Wheat: Plain Flour", ("wheat-flour", "")),
        ("UK", "Beans", "Speciality Beans: Yard Long Beans", ("yardlong-bean", "")),
        ("UK", "Beans", "Speciality Beans: Guar Beans", None),
        ("UK", "Non-dairy milk", "Almond Milk: Original", ("plant-milk", "")),
        ("UK", "Chinese cabbage", "Pak Choi: Pak Choi", None),
    ],
)
def test_commodities(programme, survey, description, expected):
    assert surveyed_food(programme, survey, description) == expected


def test_residues_are_joined_by_identity():
    assert residue_name("Carbendazim (MBC)") == residue_name("carbendazim (sum)") == "carbendazim"
    assert residue_name("DCPA") == residue_name("chlorthal-dimethyl")
    near = "Chlorpyrifos", "Chlorpyrifos methyl", "Dimethoate", "Omethoate", "Imidacloprid urea"
    assert len(set(map(residue_name, near))) == len(near)


def test_the_shipped_counts_are_consistent(counts):
    assert {each.food for each in counts.strata} <= set(FOOD_BY_ID)
    assert len(set(counts.strata)) == len(counts.strata)
    assert (counts.no_tolerance <= counts.over_limit).all()
    assert (counts.over_limit <= counts.found).all()
    assert (counts.found <= counts.tested).all()
    assert (counts.tested <= counts.samples[:, None]).all()
    assert counts.samples.all()


@pytest.mark.parametrize(
    ("unseen", "changed", "matters"),
    [
        (False, lambda each: each.year >= 2019, False),
        (False, lambda each: each.organic, False),
        (True, lambda each: each.food in ("apple", "apple-juice"), False),
        (False, lambda each: each.food == "apple", True),
        (True, lambda each: each.food == "pear", True),
    ],
)
def test_features_see_only_what_they_may(counts, catalogue, unseen, changed, matters):
    rows = np.array([[changed(each)] for each in counts.strata])
    altered = replace(counts, found=np.where(rows, counts.tested, counts.found))
    targets = [Stratum("UK", 2019, "apple", "", "France")]
    before, after = (
        SurveyEvidence(each, catalogue).residue_features(targets, unseen=unseen).values
        for each in (counts, altered)
    )
    assert np.array_equal(before, after) != matters


def test_a_food_is_held_out_with_what_is_made_of_it(counts, catalogue):
    split = held_out_foods(TEST_FOLD, catalogue)
    for stratum in counts.strata:
        assert not (split.test(stratum) and (split.trained(stratum) or split.validation(stratum)))
        if raw := FOOD_BY_ID[stratum.food].raw:
            assert split.test(stratum) == split.test(stratum._replace(food=raw))


def test_coverage_agrees_with_the_quantiles():
    random = np.random.default_rng(0)
    trials, (alpha, beta) = random.integers(1, 80, 200), random.uniform(0.1, 9, (2, 200))
    hits = random.binomial(trials, random.random(200))
    low, high = betabinom.interval(0.9, trials, alpha, beta)
    assert (covered_counts(hits, trials, alpha, beta) == (low <= hits) & (hits <= high)).all()


def test_training_learns_a_relatives_rate(catalogue):
    rates = {"apple": 0.6, "pear": 0.6, "carrot": 0.02, "potato": 0.02}
    strata = [Stratum("UK", year, food, "", "") for food in rates for year in range(2012, 2020)]
    tested = np.full((len(strata), 2), 100)
    found = np.random.default_rng(0).binomial(100, [[rates[x.food]] for x in strata]).repeat(2, 1)
    counts = SurveyCounts(strata, [[]] * 32, ["", "captan"], tested, found, 0 * found, 0 * found)
    evidence = SurveyEvidence(counts, catalogue)
    network, _ = fit_networks(evidence, TrainingOptions())
    targets = [Stratum("UK", 2020, food, "", "") for food in ("quince", "parsnip")]
    quince, parsnip = predict_rates(network, evidence.residue_features(targets)).mean[:, 1]
    assert quince == pytest.approx(0.6, abs=0.15)
    assert parsnip < 0.1
