"""A set of trained models, each read from disk when first asked for."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from core import paths
from core.arrays import Floats
from core.errors import CheckpointError
from core.models.atlas.model import Atlas
from core.models.common.manifest import VOCABULARY_FILE, Manifest
from core.models.common.storage import load_arrays
from core.models.common.stored_model import StoredModel
from core.models.gate.model import TopicGate
from core.models.glossary.model import Glossary
from core.models.ingredient_embeddings.model import IngredientEmbeddings
from core.models.places.model import PlaceModel, SubstanceFoodModel, SubstanceShelfModel
from core.models.records.model import ImportedIncident, Records
from core.models.refinement.forecast import Profiles
from core.models.refinement.held_out import HeldOut
from core.models.text_embeddings.model import TextEmbeddings
from core.vocabulary.substances import Substances

Model = TypeVar("Model")


class Checkpoints:
    """The models and tables in one folder. Opening it checks every file against the manifest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.load(folder)
        self.cutoff = self.manifest.cutoff  # the date of the last incident counted
        self.coverage = self.cutoff  # the period counted, in words; imports add to it
        self.imported: Sequence[ImportedIncident] = ()  # incidents counted beyond the shipped ones
        self._models: dict[Callable[[Path], Any], Any] = {}

    def model(self, load: Callable[[Path], Model]) -> Model:
        """Load a model once and keep it, as in `models.model(LabelModel.load)`.

        A user's own checkpoints lack a model if they were trained before it existed, or without
        its data. The shipped one is then used, provided that it does not depend on the vocabulary
        or that the two vocabularies are the same. Otherwise this raises CheckpointError.
        """
        if load not in self._models:
            self._models[load] = self._read(load)
        return self._models[load]

    def _read(self, load: Callable[[Path], Model]) -> Model:
        kind: type[StoredModel] = getattr(load, "__self__", StoredModel)
        # A file that the manifest does not list is left over from an earlier training.
        if self.manifest.files.keys() >= set(getattr(kind, "FILES", ())):
            try:
                return load(self.folder)
            except FileNotFoundError:
                pass
            except (KeyError, TypeError) as error:  # its arrays have other names now
                raise self._needs_retraining("hold a model from another release") from error
        if getattr(kind, "USES_VOCABULARY", True) and not self._has_shipped_vocabulary:
            raise self._needs_retraining("lack a model that this answer needs")
        return load(paths.SHIPPED_CHECKPOINTS)

    @cached_property
    def _has_shipped_vocabulary(self) -> bool:
        shipped = Substances.load(paths.SHIPPED_CHECKPOINTS / VOCABULARY_FILE)
        return [each.id for each in shipped] == [each.id for each in self.substances]

    def _needs_retraining(self, fault: str) -> CheckpointError:
        return CheckpointError(
            f"The checkpoints in {self.folder} {fault}, and need retraining: run `foodrisk train`, "
            "or delete them to use the shipped ones."
        )

    @cached_property
    def substances(self) -> Substances:
        """The vocabulary. A substance's position in it indexes the other models' arrays."""
        return Substances.load(self.folder / VOCABULARY_FILE)

    @cached_property
    def records(self) -> Records:
        """The counts of products and incidents for each substance."""
        return Records.load(self.folder, len(self.substances))

    @cached_property
    def text_embeddings(self) -> Floats:
        """Each substance's sentence embedding (substances, 384)."""
        return TextEmbeddings.load(self.folder).vectors

    @cached_property
    def ingredient_embeddings(self) -> Floats:
        """Skip-ingredient embeddings (substances, 64); zero for one that no label lists."""
        return IngredientEmbeddings.load(self.folder).vectors

    @cached_property
    def shelf_model(self) -> PlaceModel:
        """The model from a sentence embedding to shares of `SHELVES`."""
        return SubstanceShelfModel.load(self.folder)

    @cached_property
    def food_model(self) -> PlaceModel:
        """The model from a sentence embedding to shares of `FOODS`."""
        return SubstanceFoodModel.load(self.folder)

    @cached_property
    def profiles(self) -> tuple[Profiles, Profiles]:
        """The known substances' distributions over shelves and over foods, used as priors."""
        return Profiles(self.records.on_shelves), Profiles(self.records.reported)

    @cached_property
    def gate(self) -> TopicGate:
        """The classifier that refuses texts about other things than substances and foods."""
        return TopicGate.load(self.folder)

    @property
    def glossary(self) -> Glossary:
        """The taxonomies' classes for names with no record."""
        return self.model(Glossary.load)

    @cached_property
    def atlas(self) -> Atlas:
        """Each substance's kind and map coordinates."""
        return Atlas.load(self.folder)

    @cached_property
    def held_out(self) -> HeldOut:
        """Predictions for ingredients left out of training, on which refinement is replayed."""
        return HeldOut(**load_arrays(self.folder / "held_out.safetensors"))
