"""The folder of intermediate results, and typed access to what the steps have left in it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from core.arrays import Floats
from core.models.common.fitting import TrainingOptions
from core.models.common.storage import Columns, load_arrays
from core.models.common.vector_cache import CachingEncoder
from core.models.ingredient_embeddings.model import IngredientEmbeddings
from core.models.records.label_corpus import LabelCorpus
from core.models.records.model import Records
from core.models.text_embeddings.model import TextEmbeddings
from core.sources.knowledge import Knowledge
from core.vocabulary.substances import Substances

Metrics = dict[str, float]
"""What a training step measured, as recorded in the manifest."""


@dataclass(frozen=True)
class TrainingContext:
    """What a training step or an experiment is given. Each property is read on first use."""

    data: Path  # the folder of source data
    folder: Path  # where finished steps keep their files
    options: TrainingOptions

    @cached_property
    def encoder(self) -> CachingEncoder:
        """The sentence encoder, with a cache in `folder`."""
        return CachingEncoder(self.folder / "vectors")

    @cached_property
    def knowledge(self) -> Knowledge:
        """The public taxonomies and descriptions, read from `data`."""
        return Knowledge.read(self.data)

    @cached_property
    def substances(self) -> Substances:
        """The vocabulary, from the step "vocabulary"."""
        return Substances.load(self.folder / "substances.parquet")

    @cached_property
    def incidents(self) -> pd.DataFrame:
        """One row for each incident and substance, from the step "vocabulary"."""
        return pd.read_parquet(self.folder / "incidents.parquet")

    @cached_property
    def corpus(self) -> LabelCorpus:
        """Every product label as a list of substances, from the step "labels"."""
        return LabelCorpus.load(self.folder / "corpus.safetensors")

    @cached_property
    def rare_names(self) -> pd.DataFrame:
        """Label wordings too rare for the vocabulary: `name`, and `declared` by shelf."""
        return pd.read_parquet(self.folder / "rare_names.parquet")

    @cached_property
    def records(self) -> Records:
        """The counts of products and incidents, from the step "records"."""
        return Records.load(self.folder, len(self.substances))

    @cached_property
    def descriptions(self) -> pd.DataFrame:
        """Columns `substance` (a position) and `text`, each substance's best text first."""
        return pd.read_parquet(self.folder / "descriptions.parquet")

    @cached_property
    def texts(self) -> Columns:
        """Sentence embeddings (rows, 384) of names, descriptions, rare_names, shelves, foods."""
        return load_arrays(self.folder / "texts.safetensors")

    @cached_property
    def text_embeddings(self) -> Floats:
        """One sentence embedding for each substance, of its name and best description."""
        return TextEmbeddings.load(self.folder).vectors

    @cached_property
    def ingredient_embeddings(self) -> Floats:
        """Skip-ingredient embeddings (substances, 64)."""
        return IngredientEmbeddings.load(self.folder).vectors
