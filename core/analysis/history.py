"""The workspace's audit trail: who entered what, when and why, as sentences."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.analysis.incidents.importing import KINDS
from core.analysis.screening.describe_screening import decision_subject, decision_value
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.wording import counted
from core.workspace.database import Database
from core.workspace.history import ACTIONS, Filter, Kind, entries
from core.workspace.materials.store import Decision

Cells = Mapping[Any, Any]

_LABELS = {
    "verdict": "verdict",
    "date": "dated",
    "supplier": "supplier",
    "code": "item code",
    "origin": "origin",
    "lot": "lot",
    "reference": "reference",
    "source": "file",
}
_TOPICS = {"hazards": "number of hazards for each material"}


@dataclass(frozen=True, slots=True)
class Event:
    """One entry of the audit trail. `what` describes it, and `recorded_at` is in UTC."""

    recorded_at: datetime.datetime
    author: str
    kind: Kind
    what: str
    reason: str

    @property
    def action(self) -> str:
        """The kind of entry as a heading, such as "Imported incidents"."""
        return ACTIONS[self.kind]


@dataclass(frozen=True, slots=True)
class History:
    """One page of the audit trail."""

    total: int  # the number of events that match the filter, on all pages
    events: Sequence[Event]  # newest first


def history(
    database: Database, wanted: Filter | None = None, *, skip: int = 0, limit: int = 50
) -> History:
    """Return up to `limit` events that match `wanted`, newest first, after the first `skip`.

    Events are described with the names that were stored, so retraining does not change them.
    """
    total, found = entries(database, wanted or Filter(), skip, limit)
    events = [
        Event(
            row.recorded_at.replace(tzinfo=datetime.UTC),
            row.author,
            kind,
            _DESCRIBERS[kind](row._mapping),
            row._mapping.get("reason", ""),
        )
        for kind, row in found
    ]
    return History(total, events)


def _observation(cells: Cells) -> str:
    return f"Observation {cells['number']}: {_result(cells)}."


def _correction(cells: Cells) -> str:
    old = {name.removeprefix("old_"): cells[name] for name in cells if name.startswith("old_")}
    return (
        f"Observation {cells['replaces']} said: {_result(old)}. "
        f"It is replaced by observation {cells['number']}: {_result(cells)}."
    )


def _lab_file(cells: Cells) -> str:
    if "results" not in cells:
        return _observation(cells)
    first, last = cells["number"], cells["last"]
    numbers = f"observation {first}" if first == last else f"observations {first} to {last}"
    return f"{counted(cells['results'], 'new result')} from {cells['source']}: {numbers}."


def _review(cells: Cells) -> str:
    verdict = "verdict withdrawn" if cells["verdict"] == "withdrawn" else cells["verdict"]
    return (
        f"{Query(cells['name'], cells['text']).title} {_where(cells)}: {verdict}. "
        f"Its predicted rank was {cells['rank']} (models {cells['model_version']})."
    )


def _import(cells: Cells) -> str:
    return (
        f"{_import_name(cells)}: {counted(int(cells['added']), 'incident')} added, "
        f"{cells['updated']:,} updated and {cells['unchanged']:,} unchanged."
    )


def _import_name(cells: Cells) -> str:
    return f"Import {cells['number']} ({KINDS[cells['kind']]} {cells['name']})"


def _screening(cells: Cells) -> str:
    return (
        f"List “{cells['list_name']}”: {counted(cells['materials'], 'material')}, with models "
        f"{cells['model_version']} and incidents up to {cells['cutoff']}."
    )


def _decision(cells: Cells) -> str:
    about = {name: cells[name] for name in ("material", "origin", "supplier", "hazard", "kind")}
    decision = Decision(cells["topic"], cells["value"], **about)
    topic = _TOPICS.get(decision.topic, decision.topic)
    change = f"set to {decision_value(decision)}" if decision.value else "no longer set"
    computed = f" (computed: {cells['computed']})" if cells["computed"] else ""
    return f"List “{cells['list_name']}”, {decision_subject(decision)}: {topic} {change}{computed}."


def _alert(cells: Cells) -> str:
    material = ", ".join(cells[name] for name in ("material", "origin", "supplier") if cells[name])
    return f"List “{cells['list_name']}”, {cells['hazard']} in {material}. {cells['what']}"


def _food_name(cells: Cells) -> str:
    if not cells["reading"]:
        return f"The correction of “{cells['name']}” is withdrawn."
    return f"“{cells['name']}” is read as {cells['reading']}."


def _limits_name(cells: Cells) -> str:
    return f"Import of limits {cells['number']} ({cells['kind']} {cells['name']})"


def _result(cells: Cells) -> str:
    details = []
    if cells["level"]:
        over = "over " if cells["at_least"] else ""
        details.append(f"{over}{cells['level']:.15g} {cells['unit']}".strip())
    if cells["limit"] is not None:
        unit = cells["limit_unit"] or cells["unit"]
        details.append(f"limit {cells['limit']:.15g} {unit}".strip())
    if cells["samples"] > 1:
        details.append(counted(cells["samples"], "sample"))
    details += [f"{label} {cells[name]}" for name, label in _LABELS.items() if cells[name]]
    if cells["note"]:
        details.append(f"note “{cells['note']}”")
    said = "; ".join(details)
    found = "present" if cells["present"] else "absent"
    name = Query(cells["name"], cells["text"]).title
    return f"{name} {found} {_where(cells)}" + (f" ({said})" if said else "")


def _where(cells: Cells) -> str:
    place = Place(cells["place_kind"], cells["place"])
    return f"in {place.name}" if place.kind == "food" else f"on the shelf {place.name}"


_DESCRIBERS: dict[Kind, Callable[[Cells], str]] = {
    "observation": _observation,
    "correction": _correction,
    "retraction": _observation,
    "lab file": _lab_file,
    "lab import": lambda cells: (
        f"Lab import L{cells['number']} ({cells['name']}): "
        f"{counted(cells['added'], 'new result')} and {cells['updated']:,} revised."
    ),
    "lab undoing": lambda cells: (
        f"Lab import L{cells['number']} ({cells['name']}) no longer counts."
    ),
    "layout": lambda cells: f"Files of {cells['kind']} like {cells['name']} are read as it was.",
    "review": _review,
    "import": _import,
    "undoing": lambda cells: f"{_import_name(cells)} no longer counts.",
    "screening": _screening,
    "decision": _decision,
    "alert": _alert,
    "list review": lambda cells: (
        f"List “{cells['list_name']}”: {counted(cells['alerts'], 'open alert')} signed as seen, "
        f"with RASFF read to {cells['cutoff']}."
    ),
    "food name": _food_name,
    "limits": lambda cells: (
        f"{_limits_name(cells)}: {counted(cells['limits'], 'limit')}, as of {cells['as_of']}."
    ),
    "limits undoing": lambda cells: f"{_limits_name(cells)} no longer counts.",
    "restore": lambda cells: (
        f"{counted(cells['rows'], 'row')} from {cells['name']} (SHA-256 {cells['sha256']}). "
        "Earlier entries have the authors and times that this file gave them."
    ),
}
