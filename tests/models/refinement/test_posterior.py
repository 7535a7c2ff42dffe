import numpy as np
import pytest

from core.arrays import shares, softmax
from core.models.refinement.model import Mixture
from core.models.refinement.posterior import Posterior, next_samples

PREDICTION = np.array([0.4, 0.3, 0.15, 0.1, 0.05])
PROFILES = np.random.default_rng(0).dirichlet(10 * PREDICTION, 8)
PRIOR = Mixture.around(PREDICTION, PROFILES, np.ones(8))
START = Posterior.before_results(PRIOR)
PRESENT, ABSENT = np.array([2.5, 0, 1, 0, 0]), np.array([0, 3, 1, 0, 0.5])


def test_its_mean_is_the_refined_prediction_in_any_order():
    expected = PRIOR.posterior(PRESENT, ABSENT)
    assert START.after(PRESENT, ABSENT).mean() == pytest.approx(expected)
    assert START.after(0 * ABSENT, ABSENT).after(PRESENT, 0 * ABSENT).mean() == pytest.approx(
        expected
    )


def test_its_ranges_and_misplaced_part_agree_with_draws():
    belief, random = START.after(PRESENT, ABSENT), np.random.default_rng(0)
    drawn = random.choice(len(belief.shapes), 20_000, p=softmax(belief.log_weights))
    truths = shares(random.gamma(belief.shapes[drawn]) / belief.rates[drawn])
    assert belief.ranges() == pytest.approx(np.quantile(truths, [0.05, 0.95], axis=0), abs=0.04)
    misplaced = np.abs(truths - belief.mean()).sum(axis=1).mean() / 2
    assert belief.misplaced() == pytest.approx(misplaced, rel=0.1)


def test_uncertainty_shrinks_with_results():
    misplaced = [START.after(n * PREDICTION, 0 * ABSENT).misplaced() for n in (0, 5, 50, 5000)]
    assert misplaced == sorted(misplaced, reverse=True)
    assert misplaced[-1] < 0.02


def test_a_plan_spreads_over_open_places_and_leaves_one_that_gave_nothing():
    open_ = np.array([False, True, True, True, True])
    plan = next_samples(START, open_, 12)
    assert (plan[0], set(plan)) == (1, {1, 2, 3, 4})
    assert next_samples(START.after(0 * ABSENT, ABSENT), open_, 1) != [1]
    assert next_samples(START, np.zeros(5, bool), 3) == []
