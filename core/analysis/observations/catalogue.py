"""Which of today's substances each stored observation is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import sqlalchemy as sa

from core.analysis.substance.identify import Subject, identity, recordable
from core.vocabulary.hazard_families import hazard_family
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance, Substances
from core.workspace import schema
from core.workspace.database import Database
from core.workspace.entries import digest, digest_of


@dataclass(frozen=True, slots=True)
class ObservedSubstance:
    """One substance, under all the names and descriptions that it was recorded with."""

    substance: Substance  # the vocabulary's, or else one made from its words
    known: bool
    stored: list[Query]

    @property
    def query(self) -> Query:
        """How to ask about it."""
        if self.known:
            return Query(self.substance.name)
        return max(self.stored, key=lambda each: len(each.text))


@dataclass(frozen=True, eq=False)
class Catalogue:
    substances: Substances
    by_identity: Mapping[tuple[str, str], ObservedSubstance]
    by_digest: Mapping[str, ObservedSubstance]

    def find(self, query: Query) -> ObservedSubstance | None:
        return self.by_identity.get(identity(query, self.substances))

    def stored(self, query: Query) -> Sequence[Query]:
        return found.stored if (found := self.find(query)) else ()

    def members(self, query: Query) -> Sequence[ObservedSubstance]:
        """The observed members of the hazard family that `query` names, if it names one."""
        return self._by_family.get(identity(query, self.substances), ()) if self._by_family else ()

    def stored_with_members(self, query: Query) -> Sequence[Query]:
        return [*self.stored(query), *(x for each in self.members(query) for x in each.stored)]

    @cached_property
    def _by_family(self) -> dict[tuple[str, str], list[ObservedSubstance]]:
        found: dict[tuple[str, str], list[ObservedSubstance]] = {}
        for each in {x.substance.id: x for x in self.by_digest.values() if x.known}.values():
            if (family := hazard_family(each.substance, self.substances)).id != each.substance.id:
                found.setdefault(("known", family.id), []).append(each)
        return found

    def today(self, stored: Query) -> ObservedSubstance:
        """What an observation's words stand for. Read the observation before the catalogue."""
        return self.by_digest[digest_of(stored)]

    def recalled(self, query: Query) -> Query:
        """Add the stored description to a new name, or map a dropped name to the current one."""
        found = self.find(query)
        if not found or self.substances.resolve(query.name):
            return query
        if found.known:
            return found.query
        return query if query.text else Query(query.name, found.query.text)


@dataclass(frozen=True, slots=True)
class _Version:
    """Substances are only ever added, so their number says whether a catalogue still holds."""

    workspace: str
    count: int
    last: str
    database: Database = field(compare=False)


def to_record(subject: Subject) -> Substance | Query:
    """A known substance is stored with its identifiers. What gets no answer is refused."""
    return subject.substance or recordable(subject)


def catalogue(database: Database, substances: Substances) -> Catalogue:
    if not database.exists():
        return Catalogue(substances, {}, {})
    count = sa.select(sa.func.count()).select_from(schema.substances).scalar_subquery()
    last = sa.select(sa.func.max(schema.substances.c.digest)).scalar_subquery()
    with database.reading() as connection:
        stamp = connection.execute(sa.select(count, last)).one()
    return _catalogue(_Version(str(database.location), stamp[0], stamp[1], database), substances)


@lru_cache(maxsize=8)
def _catalogue(version: _Version, substances: Substances) -> Catalogue:
    with version.database.reading() as connection:
        rows = connection.execute(sa.select(schema.substances).order_by("digest")).all()
    by_identity: dict[tuple[str, str], ObservedSubstance] = {}
    by_digest = {}
    for stored_digest, name, text, *identifiers in rows:
        stored = Query(name, text)
        as_written = key = identity(stored, substances)
        heirs = (substances.named(each) for each in identifiers if each)
        known = substances.named(key[1]) if key[0] == "known" else next(filter(None, heirs), None)
        if known:
            key = "known", known.id
        if key not in by_identity:
            by_identity[key] = _observed(stored, known, key)
        by_digest[stored_digest] = by_identity[key]
        by_identity.setdefault(as_written, by_identity[key])
        by_identity[key].stored.append(stored)
    return Catalogue(substances, by_identity, by_digest)


def _observed(stored: Query, known: Substance | None, key: tuple[str, str]) -> ObservedSubstance:
    made = known or Substance(f"observed-{digest(key)[:12]}", stored.title)
    return ObservedSubstance(made, bool(known), [])
