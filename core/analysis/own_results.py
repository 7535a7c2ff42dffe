"""What the team has found in a food, beside what is predicted for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from core.analysis.food_answer import FoodAnswer, OwnResult
from core.analysis.observed import Catalogue, catalogue
from core.vocabulary.places import Place
from core.vocabulary.substances import Substances
from core.workspace.database import Database
from core.workspace.observations import Observations, Version


@dataclass(frozen=True, slots=True)
class _Read:
    version: Version
    by_digest: Mapping[str, OwnResult]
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
    by_digest: dict[str, OwnResult] = {}
    after = 0
    if last and last.version.retracted == version.retracted and last.version < version:
        by_digest, after = dict(last.by_digest), last.version.latest
    for digest, counts in store.by_substance(place, after).items():
        if each := names.by_digest.get(digest):  # unless it was first entered just now
            by_digest[digest] = OwnResult(each.substance, each.known, counts)
    merged: dict[str, OwnResult] = {}
    for result in by_digest.values():
        if (same := merged.setdefault(result.substance.id, result)) is not result:
            merged[result.substance.id] = same._replace(counts=same.counts.plus(result.counts))
    by_name = sorted(merged.values(), key=lambda each: each.substance.name)
    ranked = sorted(by_name, key=lambda each: -each.counts.present_weight)
    return _Read(version, by_digest, tuple(ranked))
