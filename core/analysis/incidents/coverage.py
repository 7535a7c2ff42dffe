"""Which imported incidents count in answers, and which the shipped counts hold already."""

import datetime

from core.models.checkpoints import Checkpoints
from core.models.recalls.model import Recalls
from core.workspace.incidents.store import IncidentEntry, IncidentMatch


def shipped_cutoff(models: Checkpoints) -> datetime.date:
    """Return the day of the last RASFF notification in the shipped counts."""
    return datetime.date.fromisoformat(models.manifest.cutoff)


def is_covered(entry: IncidentEntry, models: Checkpoints) -> bool:
    """Whether the shipped counts hold an incident. Of RASFF they hold all, up to their end."""
    if entry.source == "openFDA":
        return models.model(Recalls.load).holds_fda_event(entry.reference, entry.date)
    return entry.source == "RASFF" and entry.date <= shipped_cutoff(models)


def why_not_counted(entry: IncidentEntry, match: IncidentMatch, models: Checkpoints) -> str | None:
    """Return the reason why an incident is in no answer, or None if it counts."""
    if entry.withdrawn:
        return "withdrawn"
    if is_covered(entry, models):
        return "in the period of the shipped counts"
    if not match.substances and not match.new_hazards:
        return "no hazard recognised"
    if match.food is None and match.scope not in ("feed", "food contact"):
        return "not about food"
    return None
