"""What the team has seen of a list's alerts. Rows are only ever added."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import sqlalchemy as sa

from core.workspace.access.users import Role
from core.workspace.alerts.schema import alert_acknowledgements, alert_reviews
from core.workspace.database import Database
from core.workspace.incidents.schema import import_undos, imports, incident_listings, incidents
from core.workspace.incidents.store import IncidentEntry


@dataclass(frozen=True, slots=True)
class Acknowledgement:
    """It names its material and hazard in words, so that it outlasts re-sorting and retraining."""

    material: str
    origin: str
    supplier: str
    code: str
    hazard: str
    hazard_id: str
    what: str
    evidence: list[str]
    note: str
    author: str = field(default="", compare=False)
    recorded_at: datetime.datetime | None = field(default=None, compare=False)  # UTC


@dataclass(frozen=True, slots=True)
class ListReview:
    """Everything that the workspace held at one moment has been seen."""

    listing: int
    cutoff: datetime.date
    alerts: int = 0
    note: str = ""
    author: str = field(default="", compare=False)
    recorded_at: datetime.datetime | None = field(default=None, compare=False)  # UTC


class AlertLog:
    """The acknowledgements and reviews of the list whose first screening is `screening`."""

    def __init__(self, database: Database, screening: int) -> None:
        self._database, self._screening = database, screening

    def acknowledgements(self) -> list[Acknowledgement]:
        """Oldest first."""
        query = self._query(alert_acknowledgements, Acknowledgement)
        return [Acknowledgement(*row) for row in self._database.rows(query)]

    def reviews(self) -> list[ListReview]:
        """Oldest first."""
        query = self._query(alert_reviews, ListReview)
        return [ListReview(*row) for row in self._database.rows(query)]

    def acknowledge(self, list_name: str, entries: Sequence[Acknowledgement]) -> None:
        self._add(alert_acknowledgements, Acknowledgement, list_name, entries)

    def review(self, list_name: str, entry: ListReview) -> None:
        self._add(alert_reviews, ListReview, list_name, [entry])

    def _add(
        self,
        table: sa.Table,
        kind: type[Acknowledgement | ListReview],
        list_name: str,
        entries: Sequence[Acknowledgement | ListReview],
    ) -> None:
        """Add entries, unless this user has just added the same ones, as by a double click."""
        signed = self._database.signature()
        moments_ago = datetime.datetime.now(datetime.UTC) - datetime.timedelta(seconds=10)
        recent = self._query(table, kind).where(
            table.c.author == signed["author"],
            table.c.recorded_at > moments_ago.replace(tzinfo=None),
        )
        own = {"screening": self._screening, "list_name": list_name, **signed}
        with self._database.writing(Role.ANALYST) as connection:
            added = [kind(*row) for row in connection.execute(recent)]
            if entries and added[-len(entries) :] != list(entries):
                connection.execute(table.insert(), [asdict(each) | own for each in entries])

    def _query(
        self, table: sa.Table, kind: type[Acknowledgement | ListReview]
    ) -> sa.Select[*tuple[Any, ...]]:
        query = sa.select(*(table.c[each.name] for each in fields(kind)))
        return query.where(table.c.screening == self._screening).order_by(table.c.id)


def signatures_version(database: Database) -> int:
    """Return a number that grows with every acknowledgement and review."""
    tables = alert_acknowledgements, alert_reviews
    counts = (sa.select(sa.func.count()).select_from(table) for table in tables)
    return sum(count for (count,) in database.rows(*counts))


def last_listing(database: Database, at: datetime.datetime | None = None) -> int:
    """Return the number of the last incident listed by any import, or by those begun by `at`."""
    query = sa.select(sa.func.max(incident_listings.c.id))
    if at:
        begun = sa.select(imports.c.id).where(imports.c.recorded_at <= at.replace(tzinfo=None))
        query = query.where(incident_listings.c.import_id.in_(begun))
    return next((number for (number,) in database.rows(query) if number), 0)


def listed_after(database: Database, listing: int) -> dict[str, IncidentEntry | None]:
    """Map the identity of each incident listed after `listing` to its wording then, if any."""
    number, identity = incident_listings.c.id, incident_listings.c.identity
    stands = incident_listings.c.import_id.not_in(sa.select(import_undos.c.import_id))
    later = sa.select(identity).where(number > listing, stands)
    earlier = (
        sa.select(incidents)
        .join(incident_listings)
        .where(number <= listing, stands, identity.in_(later.correlate(None)))
        .order_by(number)
    )
    wordings = {row.identity: IncidentEntry(*row[1:]) for row in database.rows(earlier)}
    return {each: wordings.get(each) for (each,) in database.rows(later)}
