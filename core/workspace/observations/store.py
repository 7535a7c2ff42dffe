"""Recording, correcting, retracting and reading the team's own results."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import (
    DETAILS,
    FORM_SEPARATOR,
    Details,
    Entry,
    Observation,
    Retraction,
    checked_text,
    digest,
    digest_of,
    is_plan_number,
)
from core.workspace.observations.standing import StoredResult, SubstanceInPlace, standing_results
from core.workspace.observations.tallies import Counts
from core.workspace.observations.writes import ObservationChange, stored_tokens, write
from core.workspace.schema import DAY, STANDING, observations, retractions, substances, tallies
from core.workspace.statements import chunks

_LARGEST_ID = 2**31 - 1
_later = observations.alias("later")
_WHOLE = sa.select(
    observations,
    substances.c.name,
    substances.c.text,
    *(column.label(f"retraction_{column.name}") for column in retractions.c),
    _later.c.id.label("replacement"),
).select_from(
    observations.join(substances)
    .outerjoin(retractions)
    .outerjoin(_later, _later.c.replaces == observations.c.id)
)


class Version(NamedTuple):
    """Changes with every entry, whichever process makes it."""

    latest: int  # the number of the last observation
    retracted: int


@dataclass(frozen=True, slots=True)
class Search:
    substances: Collection[Query] | None = None  # as they are stored; None for any
    place: Place | None = None
    present: bool | None = None
    since: datetime.date | None = None
    words: str = ""  # in any of its details that are text, or its author
    history: bool = False  # include the corrected and the retracted
    numbers: tuple[int, ...] | None = None  # only these observations


class Observations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        substance: Query | Substance,
        place: Place,
        *,
        present: bool,
        details: Details | None = None,
        token: str | None = None,
    ) -> bool:
        """False if the same result was already recorded with this `token`."""
        return self.save(Entry(substance, place, present, details or Details()), token)[1]

    def save(self, entry: Entry, token: str | None = None) -> tuple[Observation, bool]:
        """Store one entry, unless the same result was already stored with this `token`.

        Returns the stored observation, and whether it is new.
        """
        key = digest(token, entry.stored, entry.place, entry.present) if token else None
        row = observations.c
        with self._database.writing(Role.ANALYST) as connection:
            if key and (earlier := connection.scalar(sa.select(row.id).where(row.token == key))):
                return _one(connection, earlier), False
            _refuse_repeated_samples(connection, [entry])
            change = ObservationChange(replace(entry, token=key))
            write(connection, [change], self._database.signature())
            return _one(connection, connection.scalar(sa.select(sa.func.max(row.id))) or 0), True

    def add(self, entries: Sequence[Entry]) -> int:
        """All of them or none. Returns how many were new."""
        with self._database.writing(Role.ANALYST) as connection:
            seen = stored_tokens(connection, [entry.token for entry in entries])
            new = [ObservationChange(entry) for entry in entries if entry.token not in seen]
            _refuse_repeated_samples(connection, [each.entry for each in new if each.entry])
            write(connection, new, self._database.signature())
        return len(new)

    def correct(self, observation: int, entry: Entry, reason: str) -> int:
        """Replace an observation, which stays in the history. Returns the new one's number."""
        if not (reason := checked_text(reason, "reason")):
            raise InputError("Give a reason for the correction.")
        with self._database.writing(Role.ANALYST) as connection:
            old = _one(connection, observation)
            if not old.retraction:
                if _same_result(old, entry):
                    raise InputError("The correction changes nothing.")
                write(
                    connection,
                    [ObservationChange(entry, old.id, reason)],
                    self._database.signature(),
                )
                old = _one(connection, observation)
            assert old.retraction
            new = old.retraction.replacement
            if new and _same_result(
                _one(connection, new), entry
            ):  # as it does after a double click
                return new
            now = f": it is now number {new}" if new else ""
            raise InputError(
                f"Observation {old.id} was already {old.state} by {old.retraction.author}{now}."
            )

    def retract(self, observation: int | Sequence[int], reason: str = "") -> int:
        """Stop counting observations, which stay in the history. Returns how many had stood."""
        numbers = [observation] if isinstance(observation, int) else sorted(set(observation))
        reason = checked_text(reason, "reason")
        with self._database.writing(Role.ANALYST) as connection:
            changes = []
            for old in _numbered(connection, numbers):
                if not old.retraction:
                    changes.append(ObservationChange(None, old.id, reason))
                elif new := old.retraction.replacement:
                    raise InputError(f"Observation {old.id} was corrected: it is now number {new}.")
            write(connection, changes, self._database.signature())
        return len(changes)

    def get(self, observation: int) -> Observation:
        if not self._database.exists():
            raise InputError(f"There is no observation number {observation}.")
        with self._database.reading() as connection:
            return _one(connection, observation)

    def version(self) -> Version:
        retracted = sa.select(sa.func.count()).select_from(retractions).scalar_subquery()
        latest = sa.select(sa.func.max(observations.c.id)).scalar_subquery()
        both = sa.select(latest.label("latest"), retracted.label("retracted"))
        rows = self._database.rows(both)
        return Version(rows[0].latest or 0, rows[0].retracted) if rows else Version(0, 0)

    def substances(self) -> list[Query]:
        """Everything with a standing observation, as it was named or described, latest first."""
        observed = sa.exists().where(tallies.c.substance == substances.c.digest)
        own = observations.c.substance == substances.c.digest
        latest = sa.select(sa.func.max(observations.c.id)).where(own).scalar_subquery()
        rows = self._database.rows(sa.select(substances).where(observed).order_by(latest.desc()))
        return [Query(row.name, row.text) for row in rows]

    def of(self, stored: Collection[Query], latest: int | None = None) -> list[Observation]:
        """The standing observations of some of `substances()`, or the latest few, oldest first."""
        # One at a time, so that the database can walk its index and stop early.
        found = [each for one in stored for each in self.search(Search([one]), latest)]
        return sorted(found, key=lambda each: each.id)[-(latest or 0) :]

    def search(self, search: Search, limit: int | None = None) -> list[Observation]:
        """Latest first."""
        wanted = _WHOLE.where(*_conditions(search)).order_by(observations.c.id.desc()).limit(limit)
        return list(map(_observation, self._database.rows(wanted)))

    def results(self, search: Search) -> list[StoredResult]:
        """The standing observations that match, as flat rows, oldest first."""
        return standing_results(self._database, *_conditions(search))

    def count(self, search: Search) -> int:
        wanted = sa.select(sa.func.count()).select_from(observations).where(*_conditions(search))
        return sum(row[0] for row in self._database.rows(wanted))

    def by_place(self, stored: Collection[Query]) -> dict[Place, Counts]:
        """Finds and absences in each place, summed over these stored words. None is judged."""
        found: dict[Place, Counts] = {}
        for (_, place), counts in self.tallies(stored).items():
            found[place] = found[place].plus(counts) if place in found else counts
        return found

    def tallies(self, stored: Collection[Query]) -> dict[SubstanceInPlace, Counts]:
        """The tallies of some of `substances()`, in every place."""
        return self._tallies(tallies.c.substance.in_(map(digest_of, stored))) if stored else {}

    def tallies_in(self, place: Place, after: int = 0) -> dict[SubstanceInPlace, Counts]:
        """A place's tallies, for the substances observed since observation number `after`."""
        wanted = (tallies.c.place_kind == place.kind) & (tallies.c.place == place.id)
        if after:
            recent = sa.select(observations.c.substance).where(observations.c.id > after)
            wanted &= tallies.c.substance.in_(recent)
        return self._tallies(wanted)

    def _tallies(self, wanted: sa.ColumnElement[bool]) -> dict[SubstanceInPlace, Counts]:
        rows = self._database.rows(sa.select(tallies).where(wanted))
        return {(row[2], Place(row[0], row[1])): Counts(*row[3:]) for row in rows}


def read_observations(
    connection: sa.Connection, wanted: sa.ColumnElement[bool]
) -> list[Observation]:
    """The observations that meet a condition, standing or not, oldest first."""
    rows = connection.execute(_WHOLE.where(wanted).order_by(observations.c.id))
    return list(map(_observation, rows))


def _conditions(search: Search) -> Iterator[sa.ColumnElement[bool]]:
    row = observations.c
    if search.substances is not None:
        yield row.substance.in_(map(digest_of, search.substances))
    if search.place:
        yield (row.place_kind == search.place.kind) & (row.place == search.place.id)
    if search.present is not None:
        yield row.present == search.present
    if search.since:
        yield sa.type_coerce(DAY, sa.Date) >= search.since
    if words := checked_text(search.words, "search"):
        texts = row[
            "lot", "origin", "note", "reference", "source", "author", "supplier", "code", "material"
        ]
        yield sa.or_(*(text.icontains(words, autoescape=True) for text in texts))
    if search.numbers is not None:  # written into the statement, which takes only so many values
        yield row.id.in_(sa.bindparam(None, list(map(int, search.numbers)), literal_execute=True))
    if not search.history:
        yield STANDING


def _numbered(connection: sa.Connection, numbers: Sequence[int]) -> list[Observation]:
    found = {
        row.id: _observation(row)
        for chunk in chunks([number for number in numbers if 0 < number <= _LARGEST_ID])
        for row in connection.execute(_WHOLE.where(observations.c.id.in_(chunk)))
    }
    if missing := [number for number in numbers if number not in found]:
        raise InputError(f"There is no observation number {missing[0]}.")
    return list(found.values())


def _one(connection: sa.Connection, number: int) -> Observation:
    return _numbered(connection, [number])[0]


def _same_result(old: Observation, new: Entry) -> bool:
    """A date that only spells out the day of recording is no change."""
    before = old.substance, old.place, old.present, replace(old.details, date=old.date)
    details = replace(new.details, date=new.details.date or old.recorded_at.date())
    return before == (new.stored, new.place, new.present, details)


def _refuse_repeated_samples(connection: sa.Connection, entries: Sequence[Entry]) -> None:
    """A sampling plan's sample has one result for its substance, which can only be corrected."""
    row = observations.c
    for entry in entries:
        if is_plan_number(reference := entry.details.reference):
            numbered = (row.reference == reference) | row.reference.startswith(f"{reference}-")
            same = (row.substance == digest_of(entry.stored)) & numbered
            if number := connection.scalar(sa.select(row.id).where(same, STANDING).limit(1)):
                raise InputError(
                    f"Nothing was recorded: sample {reference} already has a result, observation "
                    f"{number}. Correct that one instead."
                )


def _observation(row: sa.Row[Any]) -> Observation:
    cells = row._mapping
    details = {name: cells[name] for name in DETAILS}
    details["forms"] = tuple(filter(None, row.forms.split(FORM_SEPARATOR)))
    retraction = None
    if retracted := row.retraction_recorded_at:
        at = retracted.replace(tzinfo=datetime.UTC)
        retraction = Retraction(row.retraction_author, at, row.retraction_reason, row.replacement)
    return Observation(
        row.id,
        Place(row.place_kind, row.place),
        row.present,
        row.author,
        row.recorded_at.replace(tzinfo=datetime.UTC),
        Query(row.name, row.text),
        Details(**details),
        row.replaces,
        row.reason,
        retraction,
    )
