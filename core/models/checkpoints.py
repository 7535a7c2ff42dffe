"""A set of trained models, each read from disk when first asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from core import paths
from core.arrays import Floats
from core.models.atlas.model import Atlas
from core.models.common.manifest import Manifest
from core.models.common.storage import load_arrays
from core.models.gate.model import TopicGate
from core.models.glossary.model import Glossary
from core.models.places.model import PlaceModel
from core.models.records.model import ImportedIncident, Records
from core.models.refinement.forecast import Profiles
from core.models.refinement.held_out import HeldOut
from core.vocabulary.substances import Substances

Model = TypeVar("Model")


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.load(folder)
        self.cutoff = self.manifest.cutoff  # the date of the last incident counted
        self.imported: Sequence[ImportedIncident] = ()  # incidents counted beyond the shipped ones
        self._models: dict[Callable[[Path], Any], Any] = {}

    @cached_property
    def coverage(self) -> str:
        """One late import does not bring the record up to its date, so the two are told apart."""
        if not self.imported:
            return self.cutoff
        sources = Counter(each.source for each in self.imported)
        parts = ", ".join(f"{count:,} {source}" for source, count in sorted(sources.items()))
        latest = max(each.date for each in self.imported)
        return f"{self.manifest.cutoff}, plus imports ({parts}; latest {latest})"

    def model(self, load: Callable[[Path], Model]) -> Model:
        """A model that only one question uses, as in `models.model(LabelModel.load)`.

        The user's own checkpoints lack a model if they were trained before it existed, or without
        its data. Such models do not depend on the vocabulary, so the shipped one stands in.
        """
        if load not in self._models:
            try:
                self._models[load] = load(self.folder)
            except FileNotFoundError:
                self._models[load] = load(paths.SHIPPED_CHECKPOINTS)
        return self._models[load]

    @cached_property
    def substances(self) -> Substances:
        return Substances.load(self.folder / "substances.parquet")

    @cached_property
    def records(self) -> Records:
        return Records.load(self.folder, len(self.substances))

    @cached_property
    def text_embeddings(self) -> Floats:
        """Each substance's sentence vector, so that a known one needs no encoder."""
        return load_arrays(self.folder / "meaning.safetensors")["vectors"]

    @cached_property
    def ingredient_embeddings(self) -> Floats:
        """Each substance's skip-ingredient vector; zero if no label lists it."""
        return load_arrays(self.folder / "usage.safetensors")["vectors"]

    @cached_property
    def shelf_model(self) -> PlaceModel:
        return PlaceModel.load(self.folder / "shelf_model.safetensors")

    @cached_property
    def food_model(self) -> PlaceModel:
        return PlaceModel.load(self.folder / "food_model.safetensors")

    @cached_property
    def profiles(self) -> tuple[Profiles, Profiles]:
        """Over shelves, and over foods."""
        return Profiles(self.records.on_shelves), Profiles(self.records.reported)

    @cached_property
    def gate(self) -> TopicGate:
        return TopicGate.load(self.folder)

    @property
    def glossary(self) -> Glossary:
        return self.model(Glossary.load)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas.load(self.folder)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(**load_arrays(self.folder / "held_out.safetensors"))
