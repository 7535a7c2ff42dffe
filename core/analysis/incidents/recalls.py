"""What recalls, import refusals and press reports outside RASFF say about a food.

The sources count different things, so their counts are never added up.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.recalls.model import ANY_HAZARD, MonthlyCount, Recalls, SourceCoverage
from core.models.recalls.sources import MARKETS, SOURCES, RecallSource
from core.vocabulary.foods import FOOD_BY_ID, Food
from core.vocabulary.substances import Substance


@dataclass(frozen=True, slots=True)
class RecallCount:
    """How many of one source's events for one food named one hazard."""

    source: str  # a key of SOURCES
    food: str  # its id
    hazard: Substance  # with an empty id if the vocabulary lacks it
    kind: str  # allergen, foreign body, microbiological, chemical, fraud or other
    events: int
    food_events: int  # all the source's events for the food, in the same period
    last: datetime.date  # the first day of the last month with an event
    origins: Mapping[str, int]  # events by country; only refusals have one
    references: tuple[str, ...]  # the latest few, newest first


@dataclass(frozen=True, slots=True)
class SourceCounts:
    """One source's record of one food."""

    id: str
    source: RecallSource
    coverage: SourceCoverage
    food: Food
    events: int
    hazards: tuple[RecallCount, ...]  # commonest first


def recall_counts(
    foods: Iterable[str],
    models: Checkpoints,
    since: datetime.date | None = None,
    before: datetime.date | None = None,
    market: str | None = None,
) -> dict[str, tuple[RecallCount, ...]]:
    """Return, for each food id, the counts of hazards in the vocabulary, commonest first.

    Only whole months from `since` up to `before` count, so no later event leaks into a back-test.
    `market` keeps that market's sources and the worldwide press reports.
    """
    sources = _sources(market)
    return {
        food: tuple(
            each
            for each in _counts(food, models, since, before)
            if each.source in sources and each.hazard.id
        )
        for food in foods
    }


def food_recalls(
    foods: Iterable[str], models: Checkpoints, market: str | None = None
) -> tuple[SourceCounts, ...]:
    """Return each source's record of each food id, leaving out the sources that have none."""
    coverage, foods = models.model(Recalls.load).coverage, list(dict.fromkeys(foods))
    found = []
    for source in _sources(market):
        for food in foods:
            own = [each for each in _counts(food, models, None, None) if each.source == source]
            if own:
                about = source, SOURCES[source], coverage[source], FOOD_BY_ID[food]
                found.append(SourceCounts(*about, own[0].food_events, tuple(own)))
    return tuple(found)


def _sources(market: str | None) -> list[str]:
    if market and market not in MARKETS:
        raise InputError(f"The market must be one of {', '.join(MARKETS)}.")
    return [key for key, each in SOURCES.items() if not market or each.market in (market, None)]


@lru_cache(maxsize=4096)
def _counts(
    food: str, models: Checkpoints, since: datetime.date | None, before: datetime.date | None
) -> tuple[RecallCount, ...]:
    groups: defaultdict[tuple[str, str], list[MonthlyCount]] = defaultdict(list)
    for row in models.model(Recalls.load).of_food(food):
        if (not since or row.month >= since) and (not before or row.month < before.replace(day=1)):
            groups[row.source, row.hazard].append(row)
    counts = [
        _total(rows, groups[source, ANY_HAZARD], models)
        for (source, hazard), rows in groups.items()
        if hazard != ANY_HAZARD
    ]
    return tuple(sorted(counts, key=lambda each: (-each.events, each.hazard.name)))


def _total(
    rows: Sequence[MonthlyCount], of_food: Sequence[MonthlyCount], models: Checkpoints
) -> RecallCount:
    last, origins = rows[-1], Counter[str]()
    for row in rows:
        if row.origin:
            origins[row.origin] += row.events
    return RecallCount(
        last.source,
        last.food,
        models.substances.named(last.hazard) or Substance("", last.hazard),
        last.kind,
        sum(row.events for row in rows),
        sum(row.events for row in of_food),
        last.month,
        dict(origins.most_common()),
        tuple(reference for row in rows for reference in row.references)[::-1],
    )
