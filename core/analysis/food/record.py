"""What has been reported in a food: counts, references, fraud and what is rising."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from core.analysis.food.answer import FraudReport
from core.analysis.food.imports import ANY_SUBSTANCE, imported_references, not_rasff_counts
from core.analysis.substance.evidence import YearCount
from core.arrays import Bools, Floats, Ints
from core.models.checkpoints import Checkpoints
from core.models.common.storage import Columns
from core.models.hazards.features import HazardFeatures
from core.models.hazards.hazard_kinds import KINDS
from core.models.hazards.keyed_counts import EPOCH, food_key
from core.models.records.origin_references import OriginReferences
from core.vocabulary.foods import FOODS

Key = TypeVar("Key")

REFERENCES = 3
RECENT_YEARS, EARLIER_YEARS = 2, 3
# Earlier sources leave out kinds of hazard or of decision, so a rise across this year may be false.
COMPARABLE_FROM = 2020
FULL_YEAR = 1000  # reports: a year with fewer does not move the two periods on
FEWEST_RISING, LEAST_RISE, FALSE_DISCOVERIES = 5, 2, 0.01
_FRAUD = [KINDS.index("fraud"), KINDS.index("illegal dye")]


@dataclass(frozen=True, slots=True)
class FoodRecord:
    """Substances are given by position."""

    incidents: int
    origins: dict[str, int]  # notifications from each
    last_year: dict[int, int]
    from_origin: dict[tuple[int, str], int]
    references: dict[int, list[str]]  # the latest first
    origin_references: dict[tuple[int, str], list[str]]
    fraud: tuple[FraudReport, ...]
    not_rasff: Counter[int | None]  # incidents for each substance, and under None all of them


@dataclass(frozen=True, slots=True)
class FoodHistory:
    years: tuple[YearCount, ...]
    origins: dict[str, int]  # commonest first


def food_record(food: int, models: Checkpoints, evidence: HazardFeatures) -> FoodRecord:
    records = models.records
    last_year: dict[tuple[int, bool], int] = {}
    counts: Counter[tuple[int, bool]] = Counter()
    for substance, literature, year, count in _rows(
        records.reports, food, "substance", "literature", "year", "count"
    ):
        counts[substance, literature] += count
        last_year[substance, literature] = max(year, last_year.get((substance, literature), 0))
    from_origin: Counter[tuple[int, str]] = Counter()
    for substance, origin, count in _rows(records.origins, food, "substance", "origin", "count"):
        from_origin[substance, origin] += count
    references: dict[int, list[str]] = {}
    for substance, reference in _rows(records.references, food, "substance", "reference"):
        references.setdefault(substance, []).append(reference)
    origin_references: dict[tuple[int, str], list[str]] = {}
    for table in (imported_references(models), models.model(OriginReferences.load).table):
        for substance, origin, reference in _rows(table, food, "substance", "origin", "reference"):
            origin_references.setdefault((substance, origin), []).append(reference)
    not_rasff = _rows(not_rasff_counts(models), food, "substance", "count")
    frauds = set(evidence.hazards[np.isin(evidence.kinds, _FRAUD)].tolist())
    fraud = [
        FraudReport(
            models.substances[at],
            counts[at, True],
            # Milk is notified as an allergen, which is no evidence of milk as an adulterant.
            counts[at, False] if at in frauds else 0,
            max(last_year.get((at, True), 0), last_year.get((at, False), 0) if at in frauds else 0),
        )
        for at in sorted({at for at, literature in counts if literature or at in frauds})
    ]
    origins = sorted({origin for _, origin in from_origin})
    keys = [food_key(food, origin) for origin in ("", *origins)]
    incidents, *by_origin = evidence.totals(keys, np.ones((1, 256)))[0].astype(int).tolist()
    return FoodRecord(
        incidents,
        dict(zip(origins, by_origin, strict=True)),
        {at: year for (at, literature), year in last_year.items() if not literature},
        from_origin,
        references,
        origin_references,
        tuple(sorted(fraud, key=lambda each: -each.literature - each.notifications)),
        Counter({None if at == ANY_SUBSTANCE else at: count for at, count in not_rasff}),
    )


def combined_record(records: Sequence[FoodRecord]) -> FoodRecord:
    """The record of a blend, as the sum of its foods' records; of no foods, an empty one."""
    if len(records) == 1:
        return records[0]
    origins: Counter[str] = Counter()
    from_origin: Counter[tuple[int, str]] = Counter()
    not_rasff: Counter[int | None] = Counter()
    last_year: dict[int, int] = {}
    for each in records:
        origins.update(each.origins)
        from_origin.update(each.from_origin)
        not_rasff.update(each.not_rasff)
        last_year |= {at: max(year, last_year.get(at, 0)) for at, year in each.last_year.items()}
    return FoodRecord(
        sum(each.incidents for each in records),
        origins,
        last_year,
        from_origin,
        _joined([each.references for each in records]),
        _joined([each.origin_references for each in records]),
        tuple(report for each in records for report in each.fraud),
        not_rasff,
    )


def _joined(tables: Sequence[Mapping[Key, list[str]]]) -> dict[Key, list[str]]:
    keys = {key for table in tables for key in table}
    return {key: [each for table in tables for each in table.get(key, ())] for key in keys}


def food_history(
    food: int, substance: int | None, models: Checkpoints, evidence: HazardFeatures
) -> FoodHistory:
    """Notifications by year and by origin: all of the food's, or those that name one hazard."""
    years: Counter[int] = Counter()
    origins: Counter[str] = Counter()
    for at, origin, count in _rows(models.records.origins, food, "substance", "origin", "count"):
        origins[origin] += count * (at == substance)
    for at, year, count in _rows(evidence.reports, food, "substance", "year", "count"):
        years[year] += count * (at == substance)
    if substance is None:  # a notification that names three hazards is still one
        by_year = evidence.totals([food_key(food)], np.eye(256))[:, 0]
        years = Counter(dict(enumerate(by_year.astype(int).tolist(), EPOCH)))
        origins = Counter(food_record(food, models, evidence).origins)
    return FoodHistory(
        tuple(YearCount(year, "notifications", count) for year, count in sorted((+years).items())),
        dict((+origins).most_common()),
    )


def rising_periods(reports: Columns) -> tuple[int, int]:
    """The first years of the earlier period and of the recent one."""
    volume = np.bincount(reports["year"], reports["count"])
    full = np.flatnonzero(volume >= min(FULL_YEAR, volume.max()))
    recent = int(full[-1]) - RECENT_YEARS + 1
    return max(recent - EARLIER_YEARS, COMPARABLE_FROM), recent


def rising_pairs(reports: Columns, families: Ints) -> set[tuple[int, int]]:
    """Foods and substances whose share of all reports has grown by more than chance explains.

    Benjamini and Hochberg's rule allows for the number of pairs. The hazard's family must have
    grown too, since authorities drift between wordings such as aflatoxins and aflatoxin B1.
    """
    first, recent = rising_periods(reports)
    period = (reports["year"] >= first).astype(int) + (reports["year"] >= recent)
    _, before, after = np.bincount(period, reports["count"], minlength=3).tolist()
    if not before or first >= recent:
        return set()

    def counted(groups: Ints) -> tuple[Ints, Floats]:
        keys, rows = np.unique(groups * len(FOODS) + reports["food"], return_inverse=True)
        counts = np.zeros((len(keys), 3))
        np.add.at(counts, (rows, period), reports["count"])
        return rows, counts[:, 1:]

    def grown(counts: Floats) -> Bools:
        return counts[:, 1] / after >= LEAST_RISE * counts[:, 0] / before

    rows, counts = counted(reports["substance"])
    chances = np.ones(len(counts))
    for at in np.flatnonzero(grown(counts) & (counts[:, 1] >= FEWEST_RISING)):
        chances[at] = _at_least(int(counts[at, 1]), int(counts[at].sum()), after / (before + after))
    ordered = np.sort(chances)
    tested = int(np.count_nonzero(counts.sum(axis=1) >= FEWEST_RISING))
    limits = FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1) / max(tested, 1)
    passing = ordered[(ordered <= limits) & (ordered < 1)]
    family_rows, family_counts = counted(families[reports["substance"]])
    flagged = (chances <= passing.max(initial=-1))[rows] & grown(family_counts)[family_rows]
    return set(zip(*(reports[key][flagged].tolist() for key in ("food", "substance")), strict=True))


def _at_least(successes: int, trials: int, chance: float) -> float:
    """The upper tail of a binomial distribution, without waiting for scipy."""
    return sum(
        math.exp(
            math.lgamma(trials + 1)
            - math.lgamma(k + 1)
            - math.lgamma(trials - k + 1)
            + k * math.log(chance)
            + (trials - k) * math.log1p(-chance)
        )
        for k in range(successes, trials + 1)
    )


def _rows(table: Columns, food: int, *columns: str) -> list[tuple[Any, ...]]:
    own = np.flatnonzero(table["food"] == food)
    return list(zip(*(table[column][own].tolist() for column in columns), strict=True))
