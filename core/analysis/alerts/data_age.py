"""How far each service has been read, and whether that is too long ago."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass

from core.models.checkpoints import Checkpoints
from core.models.recalls.model import Recalls
from core.sources.tables import dates
from core.workspace.database import Database
from core.workspace.incidents.store import Incidents

MAX_AGE_DAYS = 90


@dataclass(frozen=True, slots=True)
class DataAge:
    read_to: Mapping[str, datetime.date]  # by service: the last day with no gap before it
    today: datetime.date

    @property
    def stale(self) -> list[str]:
        """The services that have not been read to within `MAX_AGE_DAYS` of today."""
        return [
            name for name, day in self.read_to.items() if (self.today - day).days > MAX_AGE_DAYS
        ]

    @property
    def notice(self) -> str:
        """One sentence, or an empty string if the data is current."""
        if not (stale := self.stale):
            return ""
        days = " and ".join(f"{name} to {self.read_to[name]}" for name in stale)
        which = "The incident data" if len(stale) == len(self.read_to) else "Some incident data"
        return f"{which} is more than {MAX_AGE_DAYS} days old: it covers {days}."

    def as_json(self) -> dict[str, object]:
        read_to = {name: day.isoformat() for name, day in self.read_to.items()}
        return {"stale": bool(self.stale), "read_to": read_to, "notice": self.notice or None}


def data_age(models: Checkpoints, database: Database) -> DataAge:
    """Return how far the shipped counts and the workspace's updates reach. Nothing is fetched.

    Imported files play no part, since a file does not say that it holds every record of a period.
    """
    shipped = (
        ("RASFF", "rasff_api", models.manifest.cutoff),
        ("openFDA", "openfda", models.model(Recalls.load).coverage["fda"].cutoff),
    )
    store = Incidents(database)
    read_to = {
        name: max(datetime.date.fromisoformat(cutoff), store.read_to(kind) or datetime.date.min)
        for name, kind, cutoff in shipped
    }
    return DataAge(read_to, dates.today())
