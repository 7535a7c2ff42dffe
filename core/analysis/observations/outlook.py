"""How sure a substance's prediction is after the team's results, and where to sample next."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.outcome_counts import count_outcomes
from core.analysis.observations.outcomes import Judge
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.refine import by_position, update_counts
from core.arrays import Floats, largest
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.refinement.posterior import PATIENCE, Posterior, next_samples, priority
from core.vocabulary.foods import FOODS, is_specific
from core.vocabulary.places import PLACES, Place, PlaceKind
from core.vocabulary.shelves import SHELVES
from core.workspace.database import Database
from core.workspace.observations.standing import StoredResult
from core.workspace.observations.store import Observations
from core.workspace.observations.tallies import ONE, Counts

MOST_SAMPLES = 50  # in one round
STEPS, MOST_TRACED = 5, 500  # of the curve; beyond so many observations it has only its ends


@dataclass(frozen=True, slots=True)
class Estimate:
    probability: float
    low: float  # the ends of its 90% range
    high: float


@dataclass(frozen=True, slots=True)
class PlaceOutlook:
    place: Place
    before: Estimate  # without the team's observations
    now: Estimate
    counts: Counts  # the team's observations there

    @property
    def present(self) -> int:
        return self.counts.present

    @property
    def absent(self) -> int:
        return self.counts.absent


@dataclass(frozen=True, slots=True)
class Outlook:
    kind: PlaceKind
    places: list[PlaceOutlook]  # all of them, likeliest first
    misplaced_before: float  # how much of the prediction is expected to be in the wrong place
    misplaced: float


@dataclass(frozen=True, slots=True)
class _PriorOfPlaces:
    places: list[Place]
    prior: Posterior
    foods: Floats  # the prediction that shares a shelf's results among its foods
    adulterant: bool

    @classmethod
    def of(cls, answer: SubstanceAnswer, kind: PlaceKind, models: Checkpoints) -> Self:
        if answer.abstained:
            raise InputError(answer.subject.reason)
        by_shelf = {row.name: row.before for row in answer.shelves}
        by_food = {row.id: row.before for row in answer.foods}
        foods = np.array([by_food[food.id] for food in FOODS])
        before = foods if kind == "food" else np.array([by_shelf[each.name] for each in SHELVES])
        prior = models.profiles[kind == "food"].prior(before, answer.subject.similarity(models))
        places = [place for place in PLACES if place.kind == kind]
        return cls(places, Posterior.before_results(prior), foods, answer.adulterant)

    def after(self, tallies: Mapping[Place, Counts]) -> Posterior:
        counts = update_counts(tallies, self.foods, adulterant=self.adulterant)
        is_food = self.places[0].kind == "food"
        return self.prior.after(*(counts.foods if is_food else counts.shelves))


def usual_kind(answer: SubstanceAnswer) -> PlaceKind:
    """What was last tested, or else what the answer leads with."""
    if answer.observations:
        return answer.observations[-1].place.kind
    return "food" if answer.adulterant else "shelf"


def outlook(answer: SubstanceAnswer, kind: PlaceKind, models: Checkpoints) -> Outlook:
    """Return each place's predicted share and 90% range, before and after the team's results.

    `kind` is "food" or "shelf". Shares run from 0 to 1, and the largest comes first.
    """
    start = _PriorOfPlaces.of(answer, kind, models)
    belief = start.after(answer.tallies)
    before = _estimates(start.prior)
    now = _estimates(belief) if answer.tallies else before
    places = [
        PlaceOutlook(place, before[at], now[at], answer.tallies.get(place, Counts()))
        for at in largest(belief.mean(), len(now)).tolist()
        for place in [start.places[at]]
    ]
    return Outlook(kind, places, start.prior.misplaced(), belief.misplaced())


def sampling_plan(
    answer: SubstanceAnswer, kind: PlaceKind, samples: int, models: Checkpoints
) -> list[Place]:
    """Return a food or shelf, by `kind`, for each of `samples` samples, in the order to take them.

    A longer plan begins with the shorter one. Places with a breach, or a find with no limit, are
    left out. A result within its limit lowers its place's priority, as an absence does.
    """
    if not 1 <= samples <= MOST_SAMPLES:
        raise InputError(f"A plan has from 1 to {MOST_SAMPLES} samples.")
    start = _PriorOfPlaces.of(answer, kind, models)
    belief = start.after(answer.tallies)
    open_ = belief.present == 0
    if kind == "food":  # a find on its shelf does not say which food, and 'other spices' is none
        found = by_position(answer.tallies, kind, lambda counts: counts.incidents) > 0
        open_ = np.array(list(map(is_specific, FOODS))) & ~found
    passes = by_position(answer.tallies, kind, lambda counts: counts.within_weight / ONE)
    chosen = next_samples(
        belief, open_, samples, lambda each: priority(each) + passes * np.log(PATIENCE)
    )
    return [start.places[at] for at in chosen]


def uncertainty_curve(
    answer: SubstanceAnswer, kind: PlaceKind, models: Checkpoints, database: Database
) -> dict[int, float]:
    """The misplaced part of the prediction after so many observations, between none and all."""
    names = catalogue(database, models.substances)
    if not 1 < answer.observed <= MOST_TRACED or names.members(answer.subject.query):
        return {}
    start, store = _PriorOfPlaces.of(answer, kind, models), Observations(database)
    stored = names.stored(answer.subject.query)
    results = list(map(StoredResult.of, store.of(stored)))[: answer.observed]
    judge = Judge(database, models)

    def misplaced_after(seen: int) -> float:
        by_place = defaultdict(list)
        for result in results[:seen]:
            by_place[Place(result.place_kind, result.place)].append(result)
        tallies = {place: count_outcomes(each, judge) for place, each in by_place.items()}
        return start.after(tallies).misplaced()

    steps = sorted({len(results) * step // STEPS for step in range(STEPS)} - {0})
    return {seen: misplaced_after(seen) for seen in steps}


def _estimates(belief: Posterior) -> list[Estimate]:
    mean, (low, high) = belief.mean(), belief.ranges()
    # A rare place's share is so skewed that its mean can lie above the upper end.
    return [Estimate(*row) for row in np.stack([mean, low, np.maximum(high, mean)], 1).tolist()]
