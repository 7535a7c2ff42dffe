"""Would the Food page have named each year's hazards, knowing only the years before?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from core.analysis.foods.reading import understand
from core.arrays import Bools, Floats, Ints
from core.evaluation.backtest_baselines import baselines, naming
from core.evaluation.metrics import calibration, mean_score
from core.evaluation.results import Miss, Result, Row, Score, Table, Target
from core.models.glossary import Glossary
from core.models.hazard_evidence import Evidence, Product
from core.models.hazard_kinds import KINDS, kinds_of
from core.models.hazard_ranker import BATCH, Ranker, features
from core.models.records import Imported, Records
from core.models.topic_gate import TopicGate
from core.sources.rasff import read_notifications
from core.training.hazard_model import Past
from core.training.work import Work
from core.vocabulary.foods import FOODS
from core.vocabulary.substances import Substances

TEST_YEARS = (2022, 2023, 2024)
OURS, UNGATED = "foodrisk", "foodrisk, never abstaining"
TOP, TOP_SHARE = 10, 0.05
_MISSES = 12

EXPLANATION = (
    "For each RASFF notification in food of 2022, 2023 and 2024, the product's name is put to a "
    "model built from earlier years alone, with settings chosen on 2021 and before. Hit@10 is the "
    "share of notifications with a hazard among the first ten, and MRR the mean of one over the "
    "best such rank. “Each hazard” is stricter: it counts every hazard of a notification apart. "
    "Hazards are the vocabulary's substances for every method, so each Salmonella serotype is its "
    "own, and aflatoxin B1 is not aflatoxins. An abstention counts as a miss. The tables of foods "
    "and substances were written with all years in view, which favours foodrisk a little."
)


@dataclass(frozen=True)
class _Then:
    """What reading a name relies on, as it stood before a year."""

    substances: Substances
    records: Records
    meaning: Floats
    gate: TopicGate
    glossary: Glossary
    imported: Sequence[Imported] = ()


def run(work: Work) -> Result:
    past = Past(work)
    examples = cache(past.examples)
    trials, predicted, observed = [], [], []
    for year in TEST_YEARS:
        ranker = past.ranker([examples(taught) for taught in past.taught_years(year)])
        ranks, probabilities, named = _trial(past, year, ranker)
        trials.append(ranks)
        predicted.append(probabilities)
        observed.append(named)
    ranks = pd.concat(trials)
    alone, with_origin = ranks[~ranks["origin"]], ranks[ranks["origin"]]
    tables = [
        _table("From the product's name alone", alone, "rank", _coverage(work, alone)),
        _table("From the name and the origin", with_origin, "rank", "The first origin is given."),
        _by_year(alone),
        _table(
            "Without pathogens and aflatoxins",
            alone[~alone["easy"]],
            "hard rank",
            "Name alone. Both are taken out of the lists and of the notifications.",
        ),
        _table(
            "Hazards never reported in that food before",
            alone[alone["new in food"] & alone["seen"]],
            "new in food rank",
            "Name alone, ranked among the hazards that the food had not had.",
        ),
        _first_times(alone),
        _table(
            "Hazards never reported in any food before",
            alone[~alone["seen"]],
            "rank",
            "No method lists a hazard before its first report. These are misses in the first "
            "four tables.",
        ),
    ]
    hits = {row.name: row.scores["hit@10"].value for row in tables[0].rows}
    best = max(row.scores["hit@10"].value for row in tables[0].rows if row.role == "baseline")
    first_times = next(row for row in tables[5].rows if row.name == OURS)
    return Result(
        "Food to hazards, on later years",
        EXPLANATION,
        tables,
        (
            Target("Hit@10 from the name alone", 0.76, hits[OURS]),
            Target("Hit@10 above the best baseline", 0.05, hits[OURS] - best),
            Target("First-time pairs in the top 5%", 0.5, first_times.scores["top 5%"].value),
        ),
        calibration(np.concatenate(predicted), np.concatenate(observed)),
        _misses(alone, work.substances),
    )


def _trial(past: Past, year: int, ranker: Ranker) -> tuple[pd.DataFrame, Floats, Bools]:
    """A row for each method, way of asking and reported hazard; and our leading probabilities."""
    work, evidence, asked = past.work, past.evidence(year), past.of_year(year)
    earlier = [each for each in past.notifications if each.date.year < year]
    records = replace(work.records, reports=past.reports(year))
    then = _Then(
        work.substances,
        records,
        work.meaning,
        TopicGate.load(work.folder),
        Glossary.load(work.folder),
    )
    read = understand([each.product for each in asked], then, evidence, work.encoder)
    answered = np.array([read[each.product].reason is None for each in asked])
    products = [
        each
        if read[each.name].reason
        else replace(each, food=read[each.name].food, vector=read[each.name].vector)
        for each in past.products(asked, [True] * len(asked))
    ]
    alone = _predict(ranker, evidence, [replace(each, origin=None) for each in products])
    with_origin = _predict(ranker, evidence, products)
    truth, pools = _truth(earlier, asked, evidence, work)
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
        pd.concat(frames).assign(answered=lambda t: answered[t["row"]]),
        alone[shown],
        named[shown],
    )


def _predict(ranker: Ranker, evidence: Evidence, products: list[Product]) -> Floats:
    batches = (products[at : at + BATCH] for at in range(0, len(products), BATCH))
    return np.concatenate(
        [ranker.predict(features(evidence, b, evidence.sides(b))) for b in batches]
    )


def _truth(
    earlier: list[Imported], asked: list[Imported], evidence: Evidence, work: Work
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
        kinds = kinds_of(substances, evidence.basis.kinds, work.meaning)
        names = [work.substances[at].name.lower() for at in substances]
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


def _rows(scores: dict[str, dict[str, Score]]) -> list[Row]:
    return [
        Row(name, "ours" if name == OURS else "variant" if name == UNGATED else "baseline", own)
        for name, own in scores.items()
    ]


def _best(ranks: pd.DataFrame, column: str) -> Floats:
    return ranks.groupby(["year", "row"])[column].min().to_numpy()


def _table(title: str, ranks: pd.DataFrame, column: str, note: str) -> Table:
    scores = {
        str(method): {
            "hit@10": mean_score(_best(own, column) <= TOP),
            "MRR": mean_score(1 / _best(own, column)),
            "hit@10, each hazard": mean_score(own[column].to_numpy() <= TOP),
        }
        for method, own in ranks.groupby("method", sort=False)
    }
    ours = ranks[ranks["method"] == OURS]
    size = f"{len(_best(ours, column)):,} notifications, naming {len(ours):,} hazards."
    return Table(title, _rows(scores), f"{size} {note}")


def _by_year(ranks: pd.DataFrame) -> Table:
    scores = {
        str(method): {
            f"hit@10 in {year}": mean_score(_best(of_year, "rank") <= TOP)
            for year, of_year in own.groupby("year")
        }
        for method, own in ranks.groupby("method", sort=False)
    }
    return Table("Year by year", _rows(scores), "From the name alone.")


def _first_times(ranks: pd.DataFrame) -> Table:
    first = ranks[ranks["first in category"]]
    near = first["new in category rank"] <= TOP_SHARE * first["candidates"]
    scores = {
        str(method): {"top 5%": mean_score(own.to_numpy())}
        for method, own in near.groupby(first["method"].to_numpy(), sort=False)
    }
    return Table(
        "A hazard's first report in a category",
        _rows(scores),
        f"{(first['method'] == OURS).sum():,} pairs, each at its first notification, from the name "
        "alone. Candidates are the hazards reported before, but never in that category.",
    )


def _coverage(work: Work, ranks: pd.DataFrame) -> str:
    total = sum(each.date.year in TEST_YEARS for each in read_notifications(work.data))
    rows = work.incidents[work.incidents["year"].isin(TEST_YEARS)]
    known = rows.loc[rows["source"] == "rasff", "incident"].nunique()
    asked = ranks[ranks["method"] == OURS].drop_duplicates(["year", "row"])
    return (
        f"Of {total:,} notifications in these years, {total - known:,} name no hazard that the "
        f"vocabulary knows, even in their subject, and {known - len(asked):,} are not about food "
        "or name no product. Neither kind is scored for any method. foodrisk abstained on "
        f"{1 - asked['answered'].mean():.1%}. Category frequency, and the same product's history "
        "when it runs out, are told the notification's category; foodrisk is not."
    )


def _misses(ranks: pd.DataFrame, substances: Substances) -> tuple[Miss, ...]:
    """The pairs of food and hazard that fell outside the first ten most often."""
    missed = ranks[(ranks["method"] == UNGATED) & (ranks["rank"] > TOP)]
    pairs = missed.groupby(["food", "substance"])["leader"].agg(["size", "first"])
    return tuple(
        Miss(FOODS[food].name, substances[leader].name, substances[substance].name)
        for food, substance, _, leader in pairs.nlargest(_MISSES, "size").reset_index().to_numpy()
    )
