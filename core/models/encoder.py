"""The pretrained sentence encoder, loaded on first use so that known names never wait for it."""

import contextlib
import os
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from core.arrays import Floats
from core.errors import EncoderError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
HUB_TIMEOUT = 30  # seconds
MAX_TOKENS = 128  # the length that the model was trained on


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector a text."""


class SentenceEncoder:
    """`MODEL` from Hugging Face, or a copy of it in the folder that FOODRISK_ENCODER names."""

    def __init__(self, device: str = "cpu") -> None:
        self.source = os.environ.get("FOODRISK_ENCODER") or MODEL
        self._device = device
        self._model: SentenceTransformer | None = None
        self._lock = threading.RLock()  # the tokenizer is not safe to share between threads

    def encode(self, texts: Sequence[str]) -> Floats:
        with self._lock:
            vectors = self.model().encode(
                list(texts), batch_size=64, normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, dtype=np.float32)

    def warm_up(self, after_seconds: float) -> None:
        """Load in the background. A failure is reported when the encoder is really needed."""

        def load() -> None:
            with contextlib.suppress(EncoderError):
                self.encode(["salt"])

        timer = threading.Timer(after_seconds, load)
        timer.daemon = True
        timer.start()

    def model(self) -> "SentenceTransformer":
        with self._lock:
            if self._model is None:
                self._model = self._load()
            return self._model

    def _load(self) -> "SentenceTransformer":
        from huggingface_hub import get_hf_file_metadata, hf_hub_url
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()
        try:
            try:  # a copy on disk needs no network
                model = SentenceTransformer(self.source, device=self._device, local_files_only=True)
            except OSError:
                if self.source != MODEL:
                    raise
                # Ask once first: with no hub, the loader retries for over a minute, and noisily.
                get_hf_file_metadata(hf_hub_url(MODEL, "config.json"), timeout=HUB_TIMEOUT)
                model = SentenceTransformer(self.source, device=self._device)
        except Exception as error:  # the hub, its HTTP client and the loader share no base class
            raise EncoderError(
                f"New names and descriptions need the text model {self.source}, which could not "
                "be loaded: connect to huggingface.co once, or set FOODRISK_ENCODER to a folder "
                "with a copy of it."
            ) from error
        model.max_seq_length = MAX_TOKENS
        return model
