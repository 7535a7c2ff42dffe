"""Standing observations as flat rows, for answers that read many thousands of them."""

import datetime
from collections.abc import Collection
from itertools import chain
from operator import itemgetter
from typing import NamedTuple, Self

import sqlalchemy as sa

from core.vocabulary.places import Place, PlaceKind
from core.workspace.database import Database
from core.workspace.entries import FORM_SEPARATOR, Entry, LabVerdict, Observation, digest_of
from core.workspace.schema import DAY, STANDING, observations
from core.workspace.statements import chunks

SubstanceInPlace = tuple[str, Place]  # the digest of a stored substance, and where it was tested


class StoredResult(NamedTuple):
    """The parts of an `Observation` that decide its outcome and its material."""

    id: int
    substance: str  # the digest of its stored words
    place_kind: PlaceKind
    place: str
    present: bool
    date: datetime.date  # of sampling, or else of recording
    forms: str  # joined by FORM_SEPARATOR
    samples: int
    level: float | None
    at_least: bool
    unit: str
    loq: float | None
    limit: float | None
    limit_unit: str
    verdict: LabVerdict
    material: str
    code: str
    supplier: str
    origin: str
    lot: str
    written: str

    @classmethod
    def of(cls, observation: Observation) -> Self:
        return cls(
            observation.id,
            digest_of(observation.substance),
            observation.place.kind,
            observation.place.id,
            observation.present,
            observation.date,
            FORM_SEPARATOR.join(observation.details.forms),
            *(getattr(observation.details, name) for name in _COPIED),
        )

    @classmethod
    def of_entry(cls, entry: Entry) -> Self:
        """A result that is not stored yet. It has no id, and no digest of its substance."""
        details = entry.details
        date = details.date or datetime.datetime.now(datetime.UTC).date()
        place, forms = entry.place, FORM_SEPARATOR.join(details.forms)
        copied = (getattr(details, name) for name in _COPIED)
        return cls(0, "", place.kind, place.id, entry.present, date, forms, *copied)


_COPIED = StoredResult._fields[StoredResult._fields.index("samples") :]
_ITEM = "place", "forms", "material", "code", "supplier", "origin"
item_key = itemgetter(*map(StoredResult._fields.index, _ITEM))
"""The fields of a `StoredResult` that say which item was tested, as a tuple."""
_row = observations.c
_STANDING_RESULTS = sa.select(
    *_row["id", "substance", "place_kind", "place", "present"],
    sa.type_coerce(DAY, sa.Date),
    _row.forms,
    *_row[_COPIED],
).where(STANDING)


def food_results(database: Database) -> list[StoredResult]:
    """Every standing observation that names a food or a listed material, and not a shelf."""
    return standing_results(database, _row.place_kind == "food")


def one_of_each_item(database: Database) -> list[StoredResult]:
    """One of the `food_results` that name a supplier, for each `item_key`."""
    named = (_row.place_kind == "food") & (_row.supplier != "") & STANDING
    first = sa.select(sa.func.min(_row.id)).where(named).group_by(*_row[_ITEM]).correlate(None)
    return standing_results(database, _row.id.in_(first))


def results_of_suppliers(database: Database, suppliers: Collection[str]) -> list[StoredResult]:
    """The standing observations with exactly one of these suppliers."""
    wanted = (_row.supplier.in_(chunk) for chunk in chunks(suppliers))
    return [result for each in wanted for result in standing_results(database, each)]


def standing_results(database: Database, *conditions: sa.ColumnElement[bool]) -> list[StoredResult]:
    """The standing observations that meet the conditions, oldest first."""
    wanted = _STANDING_RESULTS.where(*conditions).order_by(_row.id)
    if not database.exists():
        return []
    with database.reading() as connection:  # in parts, so that no second copy is held
        parts = connection.execute(wanted).partitions(200)
        return list(map(StoredResult._make, chain.from_iterable(parts)))


def finds(
    database: Database, pairs: Collection[SubstanceInPlace]
) -> dict[SubstanceInPlace, list[StoredResult]]:
    """The standing observations in which the substance was present, for each of these pairs."""
    found: dict[SubstanceInPlace, list[StoredResult]] = {pair: [] for pair in pairs}
    for chunk in chunks(pairs):
        lists = {(digest, place.kind, place.id): found[digest, place] for digest, place in chunk}
        wanted = _STANDING_RESULTS.where(
            _row.present,
            _row.substance.in_({digest for digest, _ in chunk}),
            _row.place.in_({place.id for _, place in chunk}),
        )
        for row in database.rows(wanted):
            if (results := lists.get(row[1:4])) is not None:
                results.append(StoredResult._make(row))
    return found
