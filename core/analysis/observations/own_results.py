"""What the team has found in a food, beside what is predicted for it."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from weakref import WeakKeyDictionary

from core.analysis.food.answer import FoodAnswer, OwnResult
from core.analysis.observations.catalogue import Catalogue, ObservedSubstance, catalogue
from core.vocabulary.places import Place
from core.vocabulary.substances import Substances
from core.workspace.database import Database
from core.workspace.observations.store import Observations, Version
from core.workspace.observations.tallies import Counts


@dataclass(frozen=True, slots=True)
class _Read:
    version: Version
    parts: Mapping[str, Mapping[str, Counts]]  # by substance, then by the digest of its words
    results: tuple[OwnResult, ...]


# A food may have been tested for thousands of substances, so only what is new is read again.
_last_read: WeakKeyDictionary[Catalogue, dict[Place, _Read]] = WeakKeyDictionary()


def with_own_results(
    answers: Sequence[FoodAnswer], database: Database, substances: Substances
) -> list[FoodAnswer]:
    """The answers, each with the observations of its food. No prediction is changed."""
    store = Observations(database)
    version = store.version()  # first, so that what is read after it is at least as new
    if not version.latest:
        return list(answers)
    names = catalogue(database, substances)
    reads = _last_read.setdefault(names, {})

    def results(place: Place) -> tuple[OwnResult, ...]:
        read = reads.get(place)
        if not read or read.version != version:
            read = reads[place] = _read(place, store, version, names, read)
        return read.results

    def on_shelf(shelf: str) -> tuple[OwnResult, ...]:
        return tuple(each for each in results(Place("shelf", shelf)) if each.counts.present)

    return [
        replace(
            answer, observed=results(Place("food", food.id)), found_on_shelf=on_shelf(food.shelf)
        )
        if (food := answer.food)
        else answer
        for answer in answers
    ]


def _read(
    place: Place, store: Observations, version: Version, names: Catalogue, last: _Read | None
) -> _Read:
    if not last or last.version.retracted != version.retracted or last.version > version:
        last = _Read(Version(0, 0), {}, ())
    parts, ranked = dict(last.parts), list(last.results)
    for digest, counts in store.by_substance(place, last.version.latest).items():
        if not (each := names.by_digest.get(digest)):  # it was first entered just now
            continue
        if before := parts.get(each.substance.id, {}):
            del ranked[bisect_left(ranked, _rank(_summed(each, before)), key=_rank)]
        parts[each.substance.id] = now = {**before, digest: counts}
        insort(ranked, _summed(each, now), key=_rank)
    return _Read(version, parts, tuple(ranked))


def _summed(observed: ObservedSubstance, parts: Mapping[str, Counts]) -> OwnResult:
    return OwnResult(observed.substance, observed.known, reduce(Counts.plus, parts.values()))


def _rank(result: OwnResult) -> tuple[int, str]:
    return -result.counts.present_weight, result.substance.id
