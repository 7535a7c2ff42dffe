"""The verdicts that stand, matched to today's vocabulary. No prediction reads them."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from core.analysis.observations.catalogue import Catalogue
from core.vocabulary.foods import resolve_food
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.shelves import resolve_shelf
from core.workspace.database import Database
from core.workspace.reviews.store import NamedSubstance, Panel, Review, Reviews


class Pair(NamedTuple):
    """What a verdict is about, whichever side it was given from."""

    substance: str  # today's id
    place: Place


class Verdicts:
    """Reads only what is asked for, and each thing once: make one for each question or batch."""

    def __init__(self, database: Database, names: Catalogue) -> None:
        self._store, self._names = Reviews(database), names
        self._ids: dict[NamedSubstance, str | None] = {}
        self._by_place: dict[Place, Mapping[str, Panel]] = {}

    def of_substance(self, query: Query) -> Mapping[Place, Panel]:
        return {pair.place: panel for pair, panel in self.standing(self.entries(query)).items()}

    def of_place(self, place: Place) -> Mapping[str, Panel]:
        """By the substance's id."""
        if place not in self._by_place:
            panels = self.standing(self.entries(place=place))
            self._by_place[place] = {pair.substance: panel for pair, panel in panels.items()}
        return self._by_place[place]

    def entries(self, query: Query | None = None, place: Place | None = None) -> list[Review]:
        """Oldest first, replaced and withdrawn ones included: all, or those that match."""
        if query:
            stored = self._names.stored(query)
            found = self._store.of_substances(stored) if stored else []
        elif place:
            ids = self._reviewed_places.get(place)
            found = self._store.of_places(ids) if ids else []
        else:
            return self._store.every()
        return [each for each in found if place in (None, place_today(each.prediction.place))]

    def standing(self, entries: Iterable[Review]) -> dict[Pair, Panel]:
        """Each expert's last word on each prediction, unless it is a withdrawal."""
        latest: dict[Pair, dict[str, Review]] = {}
        for entry in entries:
            named, place = entry.prediction.substance, place_today(entry.prediction.place)
            if named not in self._ids:
                self._ids[named] = self.id_of(named.query)
            if key := self._ids[named]:  # unless it was first entered just now
                by_author = latest.setdefault(Pair(key, place), {})
                by_author.pop(entry.author, None)
                if entry.verdict != "withdrawn":
                    by_author[entry.author] = entry
        return {pair: tuple(own.values()) for pair, own in latest.items() if own}

    def id_of(self, query: Query) -> str | None:
        """None for a substance that has never been reviewed or observed."""
        found = self._names.find(query)
        return found.substance.id if found else None

    @cached_property
    def _reviewed_places(self) -> dict[Place, list[str]]:
        groups: dict[Place, list[str]] = {}
        for stored in self._store.places() if self._names.by_digest else ():
            for place in Place("food", stored), Place("shelf", stored):
                groups.setdefault(place_today(place), []).append(stored)
        return groups


@lru_cache(maxsize=4096)
def place_today(place: Place) -> Place:
    """A place that was new, or has since been merged, is looked up by its words."""
    if place.position is not None:
        return place
    if place.kind == "shelf":
        shelf = resolve_shelf(place.id)
        return Place("shelf", shelf.name) if shelf else place
    food = resolve_food(place.id)
    return Place("food", food.id) if food else place
