"""Would the Food page have named each year's hazards, knowing only the years before?"""

from dataclasses import replace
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
from core.models.hazards.evaluate.baselines import baselines, naming
from core.models.hazards.features import HazardFeatures, Product
from core.models.hazards.hazard_kinds import KINDS, kinds_of
from core.models.hazards.model import BATCH, Ranker, features
from core.models.hazards.products import Abstention, products_of
from core.models.hazards.train import TemporalDataset
from core.models.records.model import ImportedIncident
from core.models.training_context import TrainingContext


def run(context: TrainingContext) -> Result:
    past = TemporalDataset(context)
    examples, reader = cache(past.examples), _without_later_names(past)
    trials, predicted, observed = [], [], []
    for year in TEST_YEARS:
        ranker = past.ranker([examples(trained_on) for trained_on in past.training_years(year)])
        ranks, probabilities, named = _trial(past, year, ranker, reader)
        trials.append(ranks)
        predicted.append(probabilities)
        observed.append(named)
    bins = calibration(np.concatenate(predicted), np.concatenate(observed))
    return result(context, pd.concat(trials), bins)


def _without_later_names(past: TemporalDataset) -> FoodReader:
    """The reader, less any model-written name that notifications first used in the test years."""
    phrases: dict[bool, set[str]] = {False: set(), True: set()}
    for product, later in {(n.product, n.date.year >= TEST_YEARS[0]) for n in past.notifications}:
        words = key_words(product)
        ends = range(len(words) + 1)
        phrases[later].update(" ".join(words[start:end]) for end in ends for start in range(end))
    lexicon = past.reader.lexicon
    written = {each.key for each in lexicon.entries if each.sources == NameSource.MODEL_WRITTEN}
    return replace(past.reader, lexicon=lexicon.without(written & (phrases[True] - phrases[False])))


def _trial(
    past: TemporalDataset, year: int, ranker: Ranker, reader: FoodReader
) -> tuple[pd.DataFrame, Floats, Bools]:
    """A row for each method, way of asking and reported hazard; and our leading probabilities."""
    context, evidence, asked = past.context, past.evidence(year), past.of_year(year)
    earlier = [each for each in past.notifications if each.date.year < year]
    records = replace(context.records, reports=past.reports(year))
    gate = TopicGate.load(context.folder)
    abstention = Abstention(context.substances, records, context.text_embeddings, gate, evidence)
    readings = reader.read([each.product for each in asked])
    products = [
        replace(own[0], origin=next(iter(each.origins), None))
        for own, each in zip(
            products_of(readings, context.texts["foods"], context.encoder), asked, strict=True
        )
    ]
    answered = np.array(
        [
            reading.kind != "packaging" and not abstention.reason(reading, product)
            for reading, product in zip(readings, products, strict=True)
        ]
    )
    sure = np.array([reading.sure for reading in readings])
    alone = _predict(ranker, evidence, [replace(each, origin=None) for each in products])
    with_origin = _predict(ranker, evidence, products)
    truth, pools = _truth(earlier, asked, evidence, context)
    truth = truth.assign(year=year, leader=evidence.hazards[alone.argmax(axis=1)][truth["row"]])
    methods = [*baselines(earlier, asked, evidence.hazards), (UNGATED, alone, with_origin)]
    frames = [
        truth.assign(method=method, origin=origin, **_ranks(scores, truth, pools))
        for method, *both in methods
        for origin, scores in zip((False, True), both, strict=True)
        if scores is not None
    ]
    for frame in frames[-2:]:
        silent = {name: frame[name].where(answered[frame["row"]], np.inf) for name in pools}
        frames.append(frame.assign(method=OURS, **silent))
    named = np.array([np.isin(evidence.hazards, each.substances) for each in asked])
    shown = (alone >= 0.001) & answered[:, None]
    return (
        pd.concat(frames).assign(
            answered=lambda t: answered[t["row"]], sure=lambda t: sure[t["row"]]
        ),
        alone[shown],
        named[shown],
    )


def _predict(ranker: Ranker, evidence: HazardFeatures, products: list[Product]) -> Floats:
    batches = (products[at : at + BATCH] for at in range(0, len(products), BATCH))
    return np.concatenate(
        [ranker.predict(features(evidence, b, evidence.sides(b))) for b in batches]
    )


def _truth(
    earlier: list[ImportedIncident],
    asked: list[ImportedIncident],
    evidence: HazardFeatures,
    context: TrainingContext,
) -> tuple[pd.DataFrame, dict[str, Bools]]:
    """A row for each reported hazard, and the hazards that each measure ranks it among."""
    hazards = evidence.hazards
    truth = pd.DataFrame(
        [
            (row, each.date, each.food, each.category, substance)
            for row, each in enumerate(asked)
            for substance in each.substances
        ],
        columns=["row", "date", "food", "category", "substance"],
    )

    def easy(substances: Ints) -> Bools:
        kinds = kinds_of(substances, evidence.basis.kinds, context.text_embeddings)
        names = [context.substances[at].name.lower() for at in substances]
        return (kinds == KINDS.index("pathogen")) | ["aflatoxin" in name for name in names]

    def unreported(place: str) -> Bools:
        places = np.array([getattr(each, place) for each in earlier])
        named = naming(earlier, hazards)
        counts = {at: named[np.flatnonzero(places == at)].sum(axis=0) for at in set(truth[place])}
        return np.array([counts[at] == 0 for at in truth[place]])

    truth["seen"] = np.isin(truth["substance"], hazards)
    truth["column"] = np.searchsorted(hazards, truth["substance"]) * truth["seen"]
    truth["easy"] = easy(truth["substance"].to_numpy())
    shape, own = (len(truth), len(hazards)), (truth.index, truth["column"])
    pools = {
        "rank": np.ones(shape, dtype=bool),
        "hard rank": np.broadcast_to(~easy(hazards), shape),
        "new in food rank": unreported("food"),
        "new in category rank": unreported("category"),
    }
    truth["new in food"] = pools["new in food rank"][own]
    repeated = truth.sort_values("date", kind="stable").duplicated(["category", "substance"])
    truth["first in category"] = pools["new in category rank"][own] & truth["seen"] & ~repeated
    truth["candidates"] = pools["new in category rank"].sum(axis=1)
    return truth, pools


def _ranks(scores: Floats, truth: pd.DataFrame, pools: dict[str, Bools]) -> dict[str, Floats]:
    """A tie takes the middle of its ranks."""
    rows = scores[truth["row"]]
    own = rows[np.arange(len(truth)), truth["column"]][:, None]
    above, level = rows > own, rows == own
    return {
        name: np.where(
            truth["seen"], (above & pool).sum(axis=1) + ((level & pool).sum(axis=1) + 1) / 2, np.inf
        )
        for name, pool in pools.items()
    }
