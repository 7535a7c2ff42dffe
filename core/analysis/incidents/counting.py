"""Add the standing imported incidents to the shipped tables of counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.analysis.incidents.coverage import shipped_cutoff, why_not_counted
from core.analysis.incidents.matching import standing_matches
from core.models.checkpoints import Checkpoints
from core.models.common.storage import Columns
from core.models.records.model import ImportedIncident
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.names import name_key
from core.vocabulary.places import FOOD_POSITION
from core.workspace.incidents.store import Incidents

_REFERENCES = 2  # for each substance and food, beside the shipped ones


@dataclass(frozen=True, slots=True)
class CountedIncidents:
    """The imported incidents that count. New hazards take the positions after the shipped ones."""

    in_food: tuple[ImportedIncident, ...]  # newest first
    not_food: Counter[tuple[int, str]]  # by substance and scope
    new_hazards: list[str]
    latest: str  # the ISO date of the last one; empty if none counts


def counted_incidents(shipped: Checkpoints, store: Incidents) -> CountedIncidents:
    """Read every standing incident that adds to the shipped counts."""
    standing = standing_matches(shipped, store, beyond=("RASFF", shipped_cutoff(shipped)))
    counted = [pair for pair in standing if not why_not_counted(*pair, shipped)]
    # The oldest spelling comes last and wins, so a later incident does not rename a new hazard.
    names = {name_key(name): name for _, match in counted for name in match.new_hazards}
    position = {key: at for at, key in enumerate(names, start=len(shipped.substances))}
    in_food, not_food = [], Counter[tuple[int, str]]()
    for entry, match in counted:
        known = (shipped.substances.position(each) for each in match.substances)
        added = (position[name_key(name)] for name in match.new_hazards)
        substances = tuple(dict.fromkeys(at for at in (*known, *added) if at is not None))
        if match.food is None or match.category is None:
            not_food.update((at, match.scope) for at in substances)
            continue
        in_food.append(
            ImportedIncident(
                entry.source,
                entry.reference,
                entry.date,
                match.product,
                FOOD_POSITION[match.food],
                CATEGORIES.index(match.category),
                substances,
                tuple(match.origins),
            )
        )
    latest = counted[0][0].date.isoformat() if counted else ""
    return CountedIncidents(tuple(in_food), not_food, list(names.values()), latest)


def summarise(counted: CountedIncidents, shipped: Checkpoints) -> Columns:
    """Return what an answer needs of the imports, as arrays.

    "reports.year" and the like are the columns of the tables of `Records`, imports included.
    """
    records = shipped.records
    pairs = [(at, each) for each in counted.in_food for at in each.substances]
    reports = Counter((at, e.food, e.category, False, e.date.year) for at, e in pairs)
    origins = Counter((at, e.food, origin) for at, e in pairs for origin in e.origins)
    latest: dict[tuple[int, int], list[str]] = {}
    for at, each in pairs:
        if each.source == "RASFF":
            latest.setdefault((at, each.food), []).append(each.reference)
    references = [(*pair, each) for pair, own in latest.items() for each in own[:_REFERENCES]]
    tables = {
        "reports": _tallied(records.reports, reports, "substance food category literature year"),
        "origins": _tallied(records.origins, origins, "substance food origin"),
        "references": _before(records.references, references, "substance food reference"),
        "not_food": _tallied(records.not_food, counted.not_food, "substance scope"),
    }
    return {
        "new_hazards": np.array(counted.new_hazards, dtype=str),
        "latest": np.array(counted.latest),
        "coverage": np.array(describe_coverage(shipped.manifest.cutoff, counted.in_food)),
        **{f"{name}.{key}": table[key] for name, table in tables.items() for key in table},
    }


def describe_coverage(cutoff: str, imported: Sequence[ImportedIncident]) -> str:
    """One late import does not bring the record up to its date, so the two are told apart."""
    if not imported:
        return cutoff
    sources = Counter(each.source for each in imported)
    parts = ", ".join(f"{count:,} {source}" for source, count in sorted(sources.items()))
    return f"{cutoff}, plus imports ({parts}; latest {max(each.date for each in imported)})"


def _tallied(table: Columns, counts: Mapping[Any, int], names: str) -> Columns:
    """One row for each key, as in the shipped table, which readers rely on."""
    if not counts:
        return table
    both = _before(table, [(*key, count) for key, count in counts.items()], f"{names} count")
    codes = [np.unique(both[name], return_inverse=True)[1] for name in names.split()]
    keys = np.ravel_multi_index(codes, [code.max() + 1 for code in codes])
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(group, both["count"]).astype(np.int64)
    return {name: both[name][first] for name in names.split()} | {"count": totals}


def _before(table: Columns, rows: Sequence[tuple[Any, ...]], names: str) -> Columns:
    if not rows:
        return table
    columns = zip(names.split(), zip(*rows, strict=True), strict=True)
    # An empty shipped column is read as floats, which would spoil the type of the new rows.
    return {
        name: np.concatenate([column, table[name]]) if len(table[name]) else np.array(column)
        for name, column in columns
    }
