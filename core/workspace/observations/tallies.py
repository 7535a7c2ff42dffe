"""The standing observations summed by substance and place, in the transaction that writes them."""

import datetime
from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from core.workspace.schema import DAY, STANDING, observations, tallies
from core.workspace.statements import chunks

# Samples of one lot tend to agree, so n of them weigh as 3n / (n + 2) independent ones. This is
# Kish's design effect for a correlation of a third, which is a convention and not an estimate.
MOST_FOR_A_LOT = 3
ONE = 1000  # weights are whole thousandths, so that both databases sum them alike


class Counts(NamedTuple):
    """Observations of one substance in one place. A tuple, since a food can have thousands.

    A weight is a number of independent samples, times ONE. `within`, `breaches` and
    `within_weight` are parts of `present` and its weight, and are zero until finds are judged.
    """

    present: int = 0
    absent: int = 0
    present_weight: int = 0
    absent_weight: int = 0
    last_found: datetime.date | None = None
    within: int = 0
    breaches: int = 0
    within_weight: int = 0

    @property
    def incidents(self) -> int:
        """Breaches, and finds with no limit known."""
        return self.present - self.within

    @property
    def incident_weight(self) -> int:
        return self.present_weight - self.within_weight

    def plus(self, other: "Counts") -> "Counts":
        return Counts(
            self.present + other.present,
            self.absent + other.absent,
            self.present_weight + other.present_weight,
            self.absent_weight + other.absent_weight,
            max(filter(None, [self.last_found, other.last_found]), default=None),
            self.within + other.within,
            self.breaches + other.breaches,
            self.within_weight + other.within_weight,
        )


def lot_weight(samples: int) -> int:
    """The weight of this many samples of one lot with one result."""
    return MOST_FOR_A_LOT * ONE * samples // (samples + MOST_FOR_A_LOT - 1)


def rebuild_tallies(connection: sa.Connection) -> None:
    """Count everything again, as is needed after rows have been restored."""
    connection.execute(tallies.delete())
    _count(connection, sa.true())


def recount(connection: sa.Connection, changed: Iterable[tuple[str, str]]) -> None:
    """Count these pairs of a substance's digest and a place again."""
    for pairs in chunks(sorted(set(changed))):
        digests, places = map(set, zip(*pairs, strict=True))
        connection.execute(
            tallies.delete().where(tallies.c.substance.in_(digests), tallies.c.place.in_(places))
        )
        _count(connection, observations.c.substance.in_(digests) & observations.c.place.in_(places))


def _count(connection: sa.Connection, wanted: sa.ColumnElement[bool]) -> None:
    connection.execute(tallies.insert().from_select(list(tallies.c), _summed(wanted)))


def _summed(wanted: sa.ColumnElement[bool]) -> sa.GenerativeSelect:
    """The rows of `tallies` for some of the observations."""
    row = observations.c
    keys = row.place_kind, row.place, row.substance, row.present
    samples = sa.func.sum(row.samples)
    lots = (
        sa.select(
            *keys,
            sa.func.count().label("entries"),
            (MOST_FOR_A_LOT * ONE * samples // (samples + MOST_FOR_A_LOT - 1)).label("weight"),
            sa.func.max(DAY).label("day"),
        )
        .where(wanted, STANDING)
        # An observation that names no lot is a lot of its own.
        .group_by(*keys, sa.func.lower(row.lot), sa.case((row.lot == "", row.id)))
        .subquery()
        .c
    )
    sums = (
        sa.func.sum(sa.case((side, value), else_=0))
        for value in (lots.entries, lots.weight)
        for side in (lots.present, ~lots.present)
    )
    pair = lots.place_kind, lots.place, lots.substance
    return sa.select(*pair, *sums, sa.func.max(sa.case((lots.present, lots.day)))).group_by(*pair)
