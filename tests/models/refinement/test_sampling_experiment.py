import numpy as np

from core.models.refinement.evaluate.sampling import (
    BUDGET,
    Case,
    down_the_ranking,
    row,
    simulate,
    suggested,
)
from core.models.refinement.model import Mixture
from core.models.refinement.posterior import Posterior

RANKING = np.array([0.5, 0.25, 0.15, 0.1])
PRIOR = Posterior.before_results(Mixture.around(RANKING, RANKING[None], np.ones(1)))
CASE = Case(np.array([1, 60, 0, 39]), lambda: PRIOR, seed=0)


def test_only_affected_shelves_are_found_and_every_sample_counts():
    assert simulate(CASE, down_the_ranking(RANKING), 1).tolist() == [2, 4]
    assert simulate(CASE, down_the_ranking(-RANKING), 1).tolist() == [1, 3]


def test_a_search_that_finds_nothing_costs_the_whole_budget():
    scores = row("", "ours", [simulate(CASE, suggested(0.7, 10), 0)]).scores
    assert [score.value for score in scores.values()] == [BUDGET, BUDGET, BUDGET, 0]
