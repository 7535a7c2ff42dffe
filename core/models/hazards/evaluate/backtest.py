"""Would the Food page have named each month's hazards, knowing only the months before?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.models.common.metrics import calibration
from core.models.common.results import Result
from core.models.food_reader.lexicon import NameSource
from core.models.food_reader.model import FoodReader
from core.models.food_reader.tokens import key_words
from core.models.gate.model import TopicGate
from core.models.hazards.evaluate.backtest_tables import OURS, TEST_YEARS, UNGATED, result
from core.models.hazards.evaluate.baselines import EarlierNotifications
from core.models.hazards.features import HazardFeatures, Product
from core.models.hazards.hazard_kinds import KINDS, kinds_of
from core.models.hazards.products import Abstention, products_of
from core.models.hazards.train import TemporalDataset
from core.models.records.model import ImportedIncident
from core.models.training_context import TrainingContext

_LEAST_CALIBRATED = 0.001  # smaller predictions are left out of the calibration plot


@dataclass(frozen=True)
class MonthlyBacktest:
    """What every method would have answered for the notifications of the test years."""

    # A row for each method, protocol ("monthly", "origin" or "frozen") and notified family.
    ranks: pd.DataFrame
    predicted: Floats  # our probabilities from the name alone, with monthly cut-offs
    observed: Bools  # whether the notification named the family


@dataclass(frozen=True)
class _Questions:
    """One month's notifications, as the product reads them."""

    rows: Ints  # in `EarlierNotifications`
    products: list[Product]  # without their origins
    sure: Bools
    answered: Bools


def run(context: TrainingContext) -> Result:
    past = TemporalDataset(context)
    found = replay(past, TEST_YEARS, reader_before(past, TEST_YEARS[0]))
    return result(context, found.ranks, calibration(found.predicted, found.observed))


def reader_before(past: TemporalDataset, year: int) -> FoodReader:
    """Return the reader less any model-written name that notifications first used from `year`."""
    phrases: dict[bool, set[str]] = {False: set(), True: set()}
    for product, later in {(n.product, n.date.year >= year) for n in past.notifications}:
        words = key_words(product)
        ends = range(len(words) + 1)
        phrases[later].update(" ".join(words[start:end]) for end in ends for start in range(end))
    lexicon = past.reader.lexicon
    written = {each.key for each in lexicon.entries if each.sources == NameSource.MODEL_WRITTEN}
    return replace(past.reader, lexicon=lexicon.without(written & (phrases[True] - phrases[False])))


def replay(past: TemporalDataset, years: Sequence[int], reader: FoodReader) -> MonthlyBacktest:
    """Train on each 1 January, then ask about each month with the months before it imported.

    The frozen protocol asks the same questions of the counts as they stood on 1 January.
    """
    examples, history = cache(past.examples), EarlierNotifications(past.notifications)
    frames: list[pd.DataFrame] = []
    predicted, observed = [], []
    for year in years:
        ranker = past.ranker([examples(trained_on) for trained_on in past.training_years(year)])
        frozen = None
        for evidence, rows in past.months(year):
            frozen = frozen or evidence
            asked = _questions(past, rows, evidence, reader)
            alone = ranker.shares(evidence, asked.products)
            with_origin = ranker.shares(evidence, _with_origins(asked, past.notifications))
            frames += _scored(
                past, history, asked, evidence, {"monthly": alone, "origin": with_origin}
            )
            stale = ranker.shares(frozen, asked.products)
            frames += _scored(past, history, asked, frozen, {"frozen": stale})
            shown = (alone >= _LEAST_CALIBRATED) & asked.answered[:, None]
            predicted.append(alone[shown])
            observed.append(history.named[rows][:, evidence.hazards].toarray()[shown] > 0)
    ranks = pd.concat(frames, ignore_index=True)
    return MonthlyBacktest(ranks, np.concatenate(predicted), np.concatenate(observed))


def _questions(
    past: TemporalDataset, rows: Ints, evidence: HazardFeatures, reader: FoodReader
) -> _Questions:
    context, asked = past.context, [past.notifications[row] for row in rows]
    records = replace(context.records, reports=past.reports(asked[0].date.year))
    gate = TopicGate.load(context.folder)
    abstention = Abstention(context.substances, records, context.text_embeddings, gate, evidence)
    readings = reader.read([each.product for each in asked])
    products = [own[0] for own in products_of(readings, context.texts["foods"], context.encoder)]
    answered = [
        reading.kind != "packaging" and not abstention.reason(reading, product)
        for reading, product in zip(readings, products, strict=True)
    ]
    return _Questions(rows, products, np.array([x.sure for x in readings]), np.array(answered))


def _with_origins(asked: _Questions, notifications: Sequence[ImportedIncident]) -> list[Product]:
    return [
        replace(product, origin=next(iter(notifications[row].origins), None))
        for product, row in zip(asked.products, asked.rows, strict=True)
    ]


def _scored(
    past: TemporalDataset,
    history: EarlierNotifications,
    asked: _Questions,
    evidence: HazardFeatures,
    ours: dict[str, Floats],
) -> Iterator[pd.DataFrame]:
    """Yield each method's ranks. The baselines get the very months that `evidence` counts."""
    earlier = np.flatnonzero(history.month <= evidence.reports["month"].max())
    truth, pools = _truth(past, history, asked, earlier, evidence)
    by_name = next(iter(ours))
    truth["leader"] = evidence.hazards[ours[by_name].argmax(axis=1)][truth["at"]]
    for method, *both in history.baselines(earlier, asked.rows, evidence.hazards):
        for protocol, scores in zip(ours, both, strict=False):
            if scores is not None:
                yield truth.assign(method=method, protocol=protocol, **_ranks(scores, truth, pools))
    for protocol, scores in ours.items():
        ranks = _ranks(scores, truth, pools)
        yield truth.assign(method=UNGATED, protocol=protocol, **ranks)
        gated = {name: np.where(truth["answered"], own, np.inf) for name, own in ranks.items()}
        yield truth.assign(method=OURS, protocol=protocol, **gated)


def _truth(
    past: TemporalDataset,
    history: EarlierNotifications,
    asked: _Questions,
    earlier: Ints,
    evidence: HazardFeatures,
) -> tuple[pd.DataFrame, dict[str, Bools]]:
    """Return a row for each notified family, and the families that each measure ranks it among."""
    context, hazards = past.context, evidence.hazards
    at, family = history.named[asked.rows].nonzero()
    rows, seen = asked.rows[at], np.isin(family, hazards)
    column = np.searchsorted(hazards, family) * seen

    def easy(families: Ints) -> Bools:
        kinds = kinds_of(families, evidence.basis.kinds, context.text_embeddings)
        names = [context.substances[each].name.lower() for each in families]
        return (kinds == KINDS.index("pathogen")) | ["aflatoxin" in name for name in names]

    shape, own = (len(rows), len(hazards)), (np.arange(len(rows)), column)
    pools = {
        "rank": np.ones(shape, dtype=bool),
        "hard rank": np.broadcast_to(~easy(hazards), shape),
        "new in food rank": history.counts(history.food, earlier, rows, hazards) == 0,
        "new in category rank": history.counts(history.category, earlier, rows, hazards) == 0,
    }
    truth = {
        "at": at,  # among the month's questions
        "row": rows,
        "month": history.month[rows],
        "date": [past.notifications[row].date for row in rows],
        "food": history.food[rows],
        "category": history.category[rows],
        "family": family,
        "column": column,
        "seen": seen,
        "easy": easy(family),
        "sure": asked.sure[at],
        "answered": asked.answered[at],
        "new in food": pools["new in food rank"][own] & seen,
        "new in category": pools["new in category rank"][own] & seen,
        "candidates": pools["new in category rank"].sum(axis=1),
    }
    return pd.DataFrame(truth), pools


def _ranks(scores: Floats, truth: pd.DataFrame, pools: dict[str, Bools]) -> dict[str, Floats]:
    """A tie takes the middle of its ranks, and a family that was never reported has none."""
    rows = scores[truth["at"]]
    own = rows[np.arange(len(truth)), truth["column"]][:, None]
    above, level = rows > own, rows == own
    return {
        name: np.where(
            truth["seen"], (above & pool).sum(axis=1) + ((level & pool).sum(axis=1) + 1) / 2, np.inf
        )
        for name, pool in pools.items()
    }
