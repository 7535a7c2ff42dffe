"""The checkpoints with the workspace's imported incidents counted in. No model is retrained."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from core.analysis.incidents.coverage import shipped_cutoff, why_not_counted
from core.analysis.incidents.matching import match_entries
from core.analysis.substance.identify import Subject
from core.arrays import Floats
from core.models.atlas.model import ADULTERANT, Atlas
from core.models.checkpoints import Checkpoints, Model
from core.models.common.encoder import Encoder
from core.models.common.storage import Columns
from core.models.records.model import ImportedIncident, Records
from core.models.refinement.held_out import HeldOut
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.names import name_key
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.workspace.incidents.store import IncidentEntry, IncidentMatch, Incidents

Matched = Sequence[tuple[IncidentEntry, IncidentMatch]]

_REFERENCES = 2  # for each substance and food, beside the shipped ones


def extended(shipped: Checkpoints, store: Incidents, encoder: Encoder) -> Checkpoints:
    """`shipped` itself if no standing incident adds to its counts."""
    match_again(shipped, store)
    standing = store.standing(shipped.manifest.version, beyond=("RASFF", shipped_cutoff(shipped)))
    counted = [pair for pair in standing if not why_not_counted(*pair, shipped)]
    # The oldest spelling comes last and wins, so a later incident does not rename a new hazard.
    names = {name_key(name): name for _, match in counted for name in match.new_hazards}
    vectors = hazard_vectors(names.values(), shipped, store, encoder)
    return _ExtendedCheckpoints(shipped, counted, vectors) if counted else shipped


def match_again(shipped: Checkpoints, store: Incidents) -> None:
    """After retraining, read the stored words with the new vocabulary."""
    if entries := store.unmatched(shipped.manifest.version):
        store.add_matches(match_entries(entries, shipped), shipped.manifest.version)


def hazard_vectors(
    names: Collection[str], shipped: Checkpoints, store: Incidents, encoder: Encoder
) -> dict[str, Floats]:
    """Each name is encoded once, and kept in the workspace."""
    stored = store.vectors(shipped.manifest.encoder) if names else {}
    if missing := [name for name in names if name not in stored]:
        vectors = encoder.encode(missing).astype("<f4")
        encoded = {name: vector.tobytes() for name, vector in zip(missing, vectors, strict=True)}
        store.add_vectors(encoded, shipped.manifest.encoder)
        stored |= encoded
    return {name: np.frombuffer(stored[name], "<f4") for name in names}


def _new_hazard(name: str) -> Substance:
    slug = f"imported-{name_key(name).replace(' ', '-')}"
    return Substance(slug, name, family=slug)


class _ExtendedCheckpoints(Checkpoints):
    """New hazards follow the shipped substances, whose positions stay as they are."""

    def __init__(self, shipped: Checkpoints, counted: Matched, new: Mapping[str, Floats]) -> None:
        self.folder, self.manifest = shipped.folder, shipped.manifest
        self._shipped, self._new = shipped, new
        self.cutoff = max(shipped.cutoff, *(entry.date.isoformat() for entry, _ in counted))
        self.substances = shipped.substances.followed_by(list(map(_new_hazard, new)))
        first = len(shipped.substances)
        position = {name_key(name): at for at, name in enumerate(new, start=first)}
        imported = []
        self._not_food: Counter[tuple[object, ...]] = Counter()
        for entry, match in counted:
            known = (self.substances.position(each) for each in match.substances)
            added = (position[name_key(name)] for name in match.new_hazards)
            substances = tuple(dict.fromkeys(at for at in (*known, *added) if at is not None))
            if match.food is None or match.category is None:
                self._not_food.update((at, match.scope) for at in substances)
                continue
            imported.append(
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
        self.imported = tuple(imported)

    def model(self, load: Callable[[Path], Model]) -> Model:
        return self._shipped.model(load)

    @cached_property
    def records(self) -> Records:
        shipped = self._shipped.records
        pairs = [(at, each) for each in self.imported for at in each.substances]
        reports = Counter((at, e.food, e.category, False, e.date.year) for at, e in pairs)
        origins = Counter((at, e.food, origin) for at, e in pairs for origin in e.origins)
        latest: dict[tuple[int, int], list[str]] = {}
        for at, each in pairs:
            if each.source == "RASFF":
                latest.setdefault((at, each.food), []).append(each.reference)
        references = [(*pair, each) for pair, own in latest.items() for each in own[:_REFERENCES]]
        return Records(
            len(self.substances),
            shipped.labels,
            _tallied(shipped.reports, reports, "substance food category literature year"),
            _tallied(shipped.origins, origins, "substance food origin"),
            _before(shipped.references, references, "substance food reference"),
            _tallied(shipped.not_food, self._not_food, "substance scope"),
        )

    @cached_property
    def text_embeddings(self) -> Floats:
        return np.vstack([self._shipped.text_embeddings, *self._new.values()])

    @cached_property
    def ingredient_embeddings(self) -> Floats:
        return np.pad(self._shipped.ingredient_embeddings, ((0, len(self._new)), (0, 0)))

    @cached_property
    def atlas(self) -> Atlas:
        from core.analysis.substance.landscape import place_on_map  # it imports pandas

        shipped = self._shipped.atlas
        subjects = [Subject(Query(name), "inferred", vector=v) for name, v in self._new.items()]
        layouts = {}
        for layout, points in shipped.layouts.items():
            places = (place_on_map(subject, self._shipped, layout) for subject in subjects)
            layouts[layout] = np.vstack([points, *([each.x, each.y] for each in places if each)])
        return Atlas(np.array([*shipped.kinds, *[ADULTERANT] * len(subjects)]), layouts)

    @cached_property
    def held_out(self) -> HeldOut:
        shipped = self._shipped.held_out
        hidden = np.pad(shipped.hidden, (0, len(self._new)), constant_values=True)
        return replace(shipped, hidden=hidden)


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
