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
from core.arrays import Bools
from core.models.checkpoints import Checkpoints
from core.models.common.storage import Columns
from core.models.hazards.features import HazardFeatures
from core.models.hazards.hazard_kinds import KINDS
from core.models.hazards.keyed_counts import ANY_HAZARD, EPOCH, food_key
from core.models.records.origin_references import OriginReferences
from core.vocabulary.foods import FOODS
from core.vocabulary.hazard_families import family_position

Key = TypeVar("Key")

REFERENCES = 3
RECENT_YEARS, EARLIER_YEARS = 2, 3
# Earlier sources leave out kinds of hazard or of decision, so a rise across this year may be false.
COMPARABLE_FROM = 2020
FULL_YEAR = 1000  # reports: a year with fewer does not move the two periods on
FEWEST_RISING, LEAST_RISE, FALSE_DISCOVERIES = 5, 2, 0.01


@dataclass(frozen=True, slots=True)
class FoodRecord:
    """Hazards are families, given by their positions in the vocabulary."""

    incidents: int
    origins: dict[str, int]  # notifications from each
    last_year: dict[int, int]
    from_origin: dict[tuple[int, str], int]
    references: dict[int, list[str]]  # the latest first
    origin_references: dict[tuple[int, str], list[str]]
    members: dict[int, Counter[int]]  # notifications that name each of a family's other members
    fraud: tuple[FraudReport, ...]
    not_rasff: Counter[int | None]  # incidents for each family, and under None all of them


@dataclass(frozen=True, slots=True)
class FoodHistory:
    years: tuple[YearCount, ...]
    origins: dict[str, int]  # commonest first


def food_record(food: int, models: Checkpoints, evidence: HazardFeatures) -> FoodRecord:
    """Return the record of the food at this position. A notification counts once in a family."""
    records, substances = models.records, models.substances
    names = sorted({origin for (origin,) in _rows(records.origins, food, "origin")})
    rows = evidence.entries([food_key(food, origin) for origin in ("", *names)])
    counts: Counter[tuple[int, str]] = Counter()
    last_year: dict[int, int] = {}
    for key, at, month, count in zip(*(each.tolist() for each in vars(rows).values()), strict=True):
        counts[at, names[key - 1] if key else ""] += count
        if at != ANY_HAZARD:
            last_year[at] = max(last_year.get(at, 0), EPOCH + month // 12)
    members: dict[int, Counter[int]] = {}
    for at, literature, count in _rows(records.reports, food, "substance", "literature", "count"):
        if not literature and (family := family_position(at, substances)) != at:
            members.setdefault(family, Counter())[at] += count
    references: dict[int, list[str]] = {}
    for at, reference in _rows(records.references, food, "substance", "reference"):
        references.setdefault(family_position(at, substances), []).append(reference)
    by_origin: dict[tuple[int, str], list[str]] = {}
    for table in (imported_references(models), models.model(OriginReferences.load).table):
        for at, origin, reference in _rows(table, food, "substance", "origin", "reference"):
            by_origin.setdefault((family_position(at, substances), origin), []).append(reference)
    not_rasff = _rows(not_rasff_counts(models), food, "substance", "count")
    return FoodRecord(
        counts[ANY_HAZARD, ""],
        {origin: counts[ANY_HAZARD, origin] for origin in names},
        last_year,
        {key: count for key, count in counts.items() if key[0] != ANY_HAZARD and key[1]},
        _joined([references]),
        _joined([by_origin]),
        members,
        _fraud(food, models, evidence),
        Counter({None if at == ANY_SUBSTANCE else at: count for at, count in not_rasff}),
    )


def _fraud(food: int, models: Checkpoints, evidence: HazardFeatures) -> tuple[FraudReport, ...]:
    """Each adulterant by itself, since Sudan I and Sudan IV have their own literature."""
    frauds, dyes = (
        set(evidence.hazards[evidence.kinds == KINDS.index(kind)].tolist())
        for kind in ("fraud", "illegal dye")
    )
    specific = set()
    counts: Counter[tuple[int, bool]] = Counter()
    last_year: dict[int, int] = {}
    for at, literature, year, count in _rows(
        models.records.reports, food, "substance", "literature", "year", "count"
    ):
        # Milk is notified as an allergen, which is no evidence of milk as an adulterant.
        family = family_position(at, models.substances)
        if literature or family in dyes:
            specific.add(at)
        if literature or family in dyes or family in frauds:
            counts[at, literature] += count
            last_year[at] = max(year, last_year.get(at, 0))
    reports = (
        FraudReport(
            models.substances[at], counts[at, True], counts[at, False], year, at in specific
        )
        for at, year in sorted(last_year.items())
    )
    return tuple(sorted(reports, key=lambda each: -each.literature - each.notifications))


def combined_record(records: Sequence[FoodRecord]) -> FoodRecord:
    """The record of a blend, as the sum of its foods' records; of no foods, an empty one."""
    if len(records) == 1:
        return records[0]
    origins: Counter[str] = Counter()
    from_origin: Counter[tuple[int, str]] = Counter()
    not_rasff: Counter[int | None] = Counter()
    last_year: dict[int, int] = {}
    members: dict[int, Counter[int]] = {}
    for each in records:
        members |= {at: own + members.get(at, Counter()) for at, own in each.members.items()}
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
        members,
        tuple(report for each in records for report in each.fraud),
        not_rasff,
    )


def _joined(tables: Sequence[Mapping[Key, list[str]]]) -> dict[Key, list[str]]:
    """Merge the lists of references. A reference begins with its year, so the latest lead."""
    keys = {key for table in tables for key in table}
    return {
        key: sorted({each for table in tables for each in table.get(key, ())}, reverse=True)
        for key in keys
    }


def food_history(
    food: int, family: int | None, models: Checkpoints, evidence: HazardFeatures
) -> FoodHistory:
    """Notifications by year and by origin: all of the food's, or those that name one family."""
    rows, record = evidence.entries([food_key(food)]), food_record(food, models, evidence)
    own = rows.family == (ANY_HAZARD if family is None else family)
    by_year = enumerate(np.bincount(rows.month[own] // 12, rows.count[own]).tolist(), EPOCH)
    origins = Counter(record.origins)
    if family is not None:
        origins = Counter({each: record.from_origin.get((family, each), 0) for each in origins})
    return FoodHistory(
        tuple(YearCount(year, "notifications", int(count)) for year, count in by_year if count),
        dict((+origins).most_common()),
    )


def rising_periods(reports: Columns) -> tuple[int, int]:
    """The first years of the earlier period and of the recent one."""
    volume = np.bincount(reports["year"], reports["count"])
    full = np.flatnonzero(volume >= min(FULL_YEAR, volume.max()))
    recent = int(full[-1]) - RECENT_YEARS + 1
    return max(recent - EARLIER_YEARS, COMPARABLE_FROM), recent


def rising_pairs(reports: Columns) -> set[tuple[int, int]]:
    """Foods and hazard families whose share of all reports has grown by more than chance explains.

    Benjamini and Hochberg's rule allows for the number of pairs.
    """
    first, recent = rising_periods(reports)
    period = (reports["year"] >= first).astype(int) + (reports["year"] >= recent)
    _, before, after = np.bincount(period, reports["count"], minlength=3).tolist()
    if not before or first >= recent:
        return set()
    pairs, rows = np.unique(
        reports["substance"] * len(FOODS) + reports["food"], return_inverse=True
    )
    counts = np.bincount(rows * 3 + period, reports["count"], 3 * len(pairs)).reshape(-1, 3)[:, 1:]
    grown: Bools = counts[:, 1] / after >= LEAST_RISE * counts[:, 0] / before
    chances = np.ones(len(counts))
    for at in np.flatnonzero(grown & (counts[:, 1] >= FEWEST_RISING)):
        chances[at] = _at_least(int(counts[at, 1]), int(counts[at].sum()), after / (before + after))
    ordered = np.sort(chances)
    tested = int(np.count_nonzero(counts.sum(axis=1) >= FEWEST_RISING))
    limits = FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1) / max(tested, 1)
    passing = ordered[(ordered <= limits) & (ordered < 1)]
    flagged = pairs[chances <= passing.max(initial=-1)].tolist()
    return {(pair % len(FOODS), pair // len(FOODS)) for pair in flagged}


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
