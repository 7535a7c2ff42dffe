"""Recording and reading experts' verdicts."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import digest_of
from core.workspace.reviews.schema import reviews
from core.workspace.schema import substances
from core.workspace.statements import insert_missing

Verdict = Literal["plausible", "implausible", "unsure"]
# What a prediction is ranked among: a substance's foods or shelves, or a place's hazards.
Among = Literal["places", "hazards"]

VERDICTS: tuple[Verdict, ...] = ("plausible", "implausible", "unsure")


class NamedSubstance(NamedTuple):
    """A substance as stored with a review. Its id and CAS number identify it if it is renamed."""

    name: str
    text: str = ""
    id: str = ""
    cas: str = ""

    @classmethod
    def of(cls, substance: Substance) -> "NamedSubstance":
        return cls(substance.name, "", substance.id, substance.cas or "")

    @property
    def query(self) -> Query:
        return Query(self.name, self.text)


_NAMED = substances.c["name", "text", "substance_id", "cas"]


@dataclass(frozen=True, slots=True)
class Prediction:
    """The predicted probability and rank of one substance in one food or shelf."""

    substance: NamedSubstance
    place: Place  # for a food outside the vocabulary, the id is its name
    among: Among
    probability: float
    rank: int  # from 1
    records: int  # incidents, declarations and the team's finds, of this substance in this place
    model_version: str


@dataclass(frozen=True, slots=True)
class Review:
    """One expert's verdict on a prediction, or the withdrawal of one."""

    id: int
    prediction: Prediction  # as it stood when it was judged
    verdict: Verdict | Literal["withdrawn"]
    reason: str
    author: str
    recorded_at: datetime


Panel = tuple[Review, ...]  # each expert's current verdict on one prediction, oldest first


class Reviews:
    """Stores reviews. Readers return them oldest first, with replaced and withdrawn ones."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self, prediction: Prediction, verdict: Verdict | Literal["withdrawn"], reason: str
    ) -> Review:
        """Store the user's verdict and return it. Raises RoleError without the reviewer role.

        An exact repeat of the user's last entry, as from a double click, is not stored again.
        """
        given = prediction.substance
        stored = given._replace(text="") if given.name else given
        key = digest_of(stored.query)
        entry = {
            "substance": key,
            "description": given.text if given.name else "",
            "place_kind": prediction.place.kind,
            "place": prediction.place.id,
            "verdict": verdict,
            "reason": reason,
            "ranked_among": prediction.among,
            "probability": prediction.probability,
            "rank": prediction.rank,
            "records": prediction.records,
            "model_version": prediction.model_version,
        }
        own = sa.select(reviews).where(reviews.c.author == self._database.user.name)
        with self._database.writing(Role.REVIEWER) as connection:
            row = connection.execute(own.order_by(reviews.c.id.desc()).limit(1)).first()
            if not row or any(row._mapping[column] != value for column, value in entry.items()):
                named = dict(zip(_NAMED.keys(), stored, strict=True), digest=key)
                insert_missing(connection, substances.c.digest, {key: named})
                added = reviews.insert().values(**entry, **self._database.signature())
                row = connection.execute(added.returning(reviews)).one()
            return _review(row, given)

    def places(self) -> list[str]:
        """Return the ids of the reviewed places, by a loose index scan, which DISTINCT is not."""
        found = sa.select(sa.func.min(reviews.c.place).label("place")).cte(recursive=True)
        following = sa.select(sa.func.min(reviews.c.place)).where(reviews.c.place > found.c.place)
        found = found.union_all(
            sa.select(following.scalar_subquery()).where(found.c.place.is_not(None))
        )
        return [place for (place,) in self._database.rows(sa.select(found)) if place]

    def of_substances(self, stored: Collection[Query]) -> list[Review]:
        """Return the reviews of these substances, each given as it was stored."""
        return self._entries(reviews.c.substance.in_(map(digest_of, stored)))

    def of_places(self, ids: Collection[str]) -> list[Review]:
        """Return the reviews of the foods and shelves with these ids."""
        return self._entries(reviews.c.place.in_(ids))

    def every(self) -> list[Review]:
        """Return all reviews."""
        return self._entries(sa.true())

    def _entries(self, wanted: sa.ColumnElement[bool]) -> list[Review]:
        named = sa.select(*_NAMED, reviews).join_from(reviews, substances)
        rows = self._database.rows(named.where(wanted))
        # Sorted in Python, because ORDER BY can make the planner scan the whole table.
        return [
            _review(
                row,
                NamedSubstance(row.name, row.text or row.description, row.substance_id, row.cas),
            )
            for row in sorted(rows, key=lambda row: row.id)
        ]


def _review(row: Any, substance: NamedSubstance) -> Review:
    place = Place(row.place_kind, row.place)
    numbers = row.ranked_among, row.probability, row.rank, row.records, row.model_version
    return Review(
        row.id,
        Prediction(substance, place, *numbers),
        row.verdict,
        row.reason,
        row.author,
        row.recorded_at.replace(tzinfo=UTC),
    )
