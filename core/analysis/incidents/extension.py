"""The checkpoints with the workspace's imported incidents counted in. No model is retrained."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.analysis.substance.identify import Subject
from core.arrays import Floats
from core.models.atlas.model import ADULTERANT, Atlas
from core.models.checkpoints import Checkpoints, Model
from core.models.common.encoder import Encoder
from core.models.common.storage import Columns
from core.models.records.model import ImportedIncident, Records
from core.models.refinement.held_out import HeldOut
from core.vocabulary.names import name_key
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.workspace.incidents.store import Incidents
from core.workspace.incidents.summaries import cached_summary

if TYPE_CHECKING:
    from core.analysis.incidents.counting import CountedIncidents


def extended(shipped: Checkpoints, store: Incidents, encoder: Encoder) -> Checkpoints:
    """Return `shipped` with the imports counted in, or itself if none adds to its counts."""
    imports = _StandingImports(shipped, store)
    summary = imports.summary("counts", imports.counts)
    if not summary["latest"].item():
        return shipped
    vectors = hazard_vectors(summary["new_hazards"].tolist(), shipped, store, encoder)
    return _ExtendedCheckpoints(imports, summary, vectors)


def summary_of_imports(
    models: Checkpoints, name: str, compute: Callable[[Sequence[ImportedIncident]], Columns]
) -> Columns:
    """Return `compute(models.imported)`, which is kept in the workspace under `name`.

    Reading 100,000 incidents takes seconds, so an answer should reach them only through this.
    """
    if isinstance(models, _ExtendedCheckpoints):
        return models.imports.summary(name, lambda: compute(models.imported))
    return compute(())


class _StandingImports:
    """The workspace's imports at one version. Single incidents are read only when needed."""

    def __init__(self, shipped: Checkpoints, store: Incidents) -> None:
        self.shipped, self._store = shipped, store
        self._state = f"{version('foodrisk')} {shipped.manifest.version} {store.version()}"
        self._summaries: dict[str, Columns] = {}

    @cached_property
    def counted(self) -> "CountedIncidents":
        from core.analysis.incidents.counting import counted_incidents  # it loads the readers

        return counted_incidents(self.shipped, self._store)

    def counts(self) -> Columns:
        from core.analysis.incidents.counting import summarise

        return summarise(self.counted, self.shipped)

    def summary(self, name: str, compute: Callable[[], Columns]) -> Columns:
        if name not in self._summaries:
            self._summaries[name] = cached_summary(self._store.database, name, self._state, compute)
        return self._summaries[name]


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

    def __init__(self, imports: _StandingImports, summary: Columns, new: dict[str, Floats]) -> None:
        shipped = imports.shipped
        self.folder, self.manifest, self.imports = shipped.folder, shipped.manifest, imports
        self._shipped, self._summary, self._new = shipped, summary, new
        self.cutoff = max(shipped.cutoff, summary["latest"].item())
        self.coverage = summary["coverage"].item()
        self.substances = shipped.substances.followed_by(list(map(_new_hazard, new)))

    @cached_property
    def imported(self) -> Sequence[ImportedIncident]:  # type: ignore[override]
        # An import made since may name a hazard that these models have no position for.
        size = len(self.substances)
        return [x for x in self.imports.counted.in_food if max(x.substances, default=0) < size]

    def model(self, load: Callable[[Path], Model]) -> Model:
        return self._shipped.model(load)

    @cached_property
    def records(self) -> Records:
        shipped = self._shipped.records
        tables = {
            name: {key: self._summary[f"{name}.{key}"] for key in getattr(shipped, name)}
            for name in ("reports", "origins", "references", "not_food")
        }
        return Records(len(self.substances), shipped.labels, **tables)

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
