import datetime

import numpy as np
import pandas as pd
import pytest

from core.models.hazards.evaluate.backtest import _ranks, replay
from core.models.hazards.evaluate.backtest_tables import LEAD, OURS, blocked_score, result
from core.models.hazards.evaluate.baselines import NEAREST, EarlierNotifications
from core.models.hazards.train import TemporalDataset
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
    history = EarlierNotifications(earlier + asked)
    leaders = {
        name: [hazards[scores.argmax()] for scores in both if scores is not None]
        for name, *both in history.baselines(np.arange(len(earlier)), [len(earlier)], hazards)
    }
    assert list(leaders.values()) == [[10], [20], [40], [40, 50]]


def test_ranks_split_ties_keep_to_their_pool_and_never_find_the_unseen():
    truth = pd.DataFrame({"at": 0, "column": [0, 2, 0], "seen": [True, True, False]})
    pools = {"all": np.ones((3, 4), bool), "some": np.tile([False, True, True, False], (3, 1))}
    ranks = _ranks(np.array([[0.9, 0.5, 0.1, 0.1]]), truth, pools)
    assert ranks["all"].tolist() == [1, 3.5, np.inf]
    assert ranks["some"][1] == 2


def test_intervals_resample_whole_months():
    index = pd.MultiIndex.from_product([range(4), range(500)], names=["month", "row"])
    score = blocked_score(pd.Series(np.repeat([0.0, 0.0, 1.0, 1.0], 500), index))
    assert score.value == 0.5
    assert score.high - score.low >= 0.5  # 2,000 independent items would give 0.04


def test_a_wave_is_missed_in_its_first_month_and_by_whoever_never_updates(
    context_of, usual, monkeypatch
):
    wave = [(2022, month, "peanuts", "novelty", "India") for month in (2, 3)] * 5
    spread = [(2022, 4, "peanuts", "mercury", "India")]
    context = context_of(usual(range(2020, 2023), 20) + wave + spread)
    past = TemporalDataset(context)
    ranks = replay(past, [2022], past.reader).ranks
    found = ranks[(ranks["family"] == 3) & ranks["method"].isin([OURS, NEAREST])]
    by_month = np.isfinite(found["rank"]).groupby([found["protocol"], found["month"]]).mean()
    assert by_month["monthly"].tolist() == [0, 1]
    assert by_month["frozen"].tolist() == [0, 0]
    new = ranks[ranks["new in food"]]
    assert set(new["date"]) == {datetime.date(2022, 4, 1)}

    notifications = [each for each in past.notifications if each.date.year == 2022]
    monkeypatch.setattr(
        "core.models.hazards.evaluate.backtest_tables.read_notifications", lambda _: notifications
    )
    context.data = None
    monthly, _, frozen, *_ = result(context, ranks, ()).tables
    for table, hits in ((monthly, 66), (frozen, 61)):
        scores = {row.name: row.scores["hit@10"].value for row in table.rows}
        assert scores[OURS] == scores[NEAREST] == pytest.approx(hits / 71)
        assert scores[LEAD] == 0
