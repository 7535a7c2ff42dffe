import datetime

import numpy as np
import pandas as pd

from core.models.hazards.evaluate.backtest import _ranks
from core.models.hazards.evaluate.baselines import baselines
from core.models.records.model import ImportedIncident


def incident(product, substance, year=2020, category=0, origin="Peru"):
    date = datetime.date(year, 1, 1)
    return ImportedIncident("rasff", "", date, product, 0, category, (substance,), (origin,))


def test_each_baseline_uses_what_its_name_says():
    earlier = [
        *[incident("tuna", 10, category=1)] * 9,
        *[incident("almonds", 20)] * 6,
        *[incident("dried figs", 30, year=2010)] * 3,
        *[incident("dried figs", 40)] * 2,
        incident("dried figs", 50, origin="Iran"),
    ]
    hazards = np.array([10, 20, 30, 40, 50])
    asked = [incident("Dried Figs", 10, 2021, origin="Iran")]
    leaders = {
        name: [hazards[scores.argmax()] for scores in both if scores is not None]
        for name, *both in baselines(earlier, asked, hazards)
    }
    assert list(leaders.values()) == [[10], [20], [30], [40, 50]]


def test_ranks_split_ties_keep_to_their_pool_and_never_find_the_unseen():
    truth = pd.DataFrame({"row": 0, "column": [0, 2, 0], "seen": [True, True, False]})
    pools = {"all": np.ones((3, 4), bool), "some": np.tile([False, True, True, False], (3, 1))}
    ranks = _ranks(np.array([[0.9, 0.5, 0.1, 0.1]]), truth, pools)
    assert ranks["all"].tolist() == [1, 3.5, np.inf]
    assert ranks["some"][1] == 2
