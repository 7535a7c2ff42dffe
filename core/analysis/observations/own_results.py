"""What the team has found in a food, beside what is predicted for it."""

from bisect import bisect_left, insort
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from weakref import WeakKeyDictionary

from core.analysis.food.answer import FoodAnswer, OwnResult
from core.analysis.observations.catalogue import Catalogue, ObservedSubstance, catalogue
from core.analysis.observations.outcome_counts import with_outcomes
from core.analysis.observations.outcomes import judging_version
from core.models.checkpoints import Checkpoints
from core.vocabulary.places import Place
from core.workspace.database import Database
from core.workspace.observations.store import Observations
from core.workspace.observations.tallies import Counts


@dataclass(frozen=True, slots=True)
class _PlaceResults:
    latest: int  # the number of the last observation that was stored when they were read
    revision: Hashable  # changes with a retraction, and with the team's limits
    parts: Mapping[str, Mapping[str, Counts]]  # by substance, then by the digest of its words
    ranked: tuple[OwnResult, ...]


# A food may have been tested for thousands of substances, so only what is new is read again.
_last_read: WeakKeyDictionary[Catalogue, dict[Place, _PlaceResults]] = WeakKeyDictionary()


def with_own_results(
    answers: Sequence[FoodAnswer], database: Database, models: Checkpoints
) -> list[FoodAnswer]:
    """The answers, each with the outcomes observed in its food. No prediction is changed."""
    store = Observations(database)
    latest, retracted = store.version()  # first, so that what is read after it is at least as new
    if not latest:
        return list(answers)
    revision: Hashable = retracted, judging_version(database)
    names = catalogue(database, models.substances)
    cache = _last_read.setdefault(names, {})

    def results(place: Place) -> tuple[OwnResult, ...]:
        read = cache.get(place)
        if not read or read.revision != revision or read.latest > latest:
            read = _PlaceResults(0, revision, {}, ())
        if read.latest != latest:
            new = with_outcomes(store.tallies_in(place, read.latest), database, models)
            by_digest = {digest: counts for (digest, _), counts in new.items()}
            read = cache[place] = replace(_updated(read, by_digest, names), latest=latest)
        return read.ranked

    def on_shelf(shelf: str) -> tuple[OwnResult, ...]:
        return tuple(each for each in results(Place("shelf", shelf)) if each.counts.incidents)

    return [
        replace(
            answer, observed=results(Place("food", food.id)), found_on_shelf=on_shelf(food.shelf)
        )
        if (food := answer.food)
        else answer
        for answer in answers
    ]


def _updated(read: _PlaceResults, new: Mapping[str, Counts], names: Catalogue) -> _PlaceResults:
    parts, ranked = dict(read.parts), list(read.ranked)
    for digest, counts in new.items():
        if not (each := names.by_digest.get(digest)):  # it was first entered just now
            continue
        if before := parts.get(each.substance.id, {}):
            del ranked[bisect_left(ranked, _rank(_summed(each, before)), key=_rank)]
        parts[each.substance.id] = now = {**before, digest: counts}
        insort(ranked, _summed(each, now), key=_rank)
    return replace(read, parts=parts, ranked=tuple(ranked))


def _summed(observed: ObservedSubstance, parts: Mapping[str, Counts]) -> OwnResult:
    return OwnResult(observed.substance, observed.known, reduce(Counts.plus, parts.values()))


def _rank(result: OwnResult) -> tuple[int, int, int, str]:
    """Breaches come first, then finds with no limit, then passes, then absences."""
    counts = result.counts
    return -counts.breaches, -counts.incident_weight, -counts.within_weight, result.substance.id
