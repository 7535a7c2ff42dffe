"""The pretrained sentence encoder, loaded on first use so that known names never wait for it."""

import contextlib
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from core.arrays import Floats
from core.errors import EncoderError
from core.models.common.pretrained import PretrainedModel

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TOKENIZER, FULL, QUICK = "tokenizer.json", "onnx/model.onnx", "onnx/model_quantized.onnx"
EXPORT = PretrainedModel(  # the same weights for ONNX Runtime, which needs no torch
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", (TOKENIZER, FULL, QUICK)
)
WIDTH = 384
MAX_TOKENS = 128  # the length that the model was trained on
BATCH_TOKENS = 256
# The cores that this process may use, which in a container can be far fewer than the machine has.
THREADS = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
PASSAGE_TOKENS = 24  # from here 8-bit weights are over twice as fast, and rank as well


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text, of shape (texts, features)."""


class SentenceEncoder:
    """`MODEL` from Hugging Face, or a copy of `EXPORT` in the folder FOODRISK_ENCODER names."""

    def __init__(self, *, exact: bool = False) -> None:
        """`exact` uses the full weights for passages as well as for names."""
        self._quick_from = MAX_TOKENS + 1 if exact else PASSAGE_TOKENS
        self._networks: dict[bool, InferenceSession] = {}
        self.source = os.environ.get("FOODRISK_ENCODER") or MODEL
        self._loading = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return unit vectors (texts, 384). A text's vector does not depend on the other texts."""
        vectors = np.empty((len(texts), WIDTH), dtype=np.float32)
        if not len(texts):
            return vectors
        with self._loading:
            tokenizer = self.tokenizer
        tokens = [each.ids for each in tokenizer.encode_batch_fast(list(texts))]

        def fill(batch: list[int]) -> None:
            ids = np.array([tokens[at] for at in batch], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            network = self._network(quick=ids.shape[1] >= self._quick_from)
            vectors[batch] = network.run(None, inputs)[0].mean(axis=1)

        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(fill, self._batches(tokens)))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        with self._reporting():
            tokenizer = Tokenizer.from_file(str(self._model_folder / TOKENIZER))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer

    def _network(self, *, quick: bool) -> "InferenceSession":
        with self._loading:
            if quick not in self._networks:
                import onnxruntime

                onnxruntime.disable_telemetry_events()
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1  # batches run side by side, which scales better
                with self._reporting():
                    file = self._model_folder / (QUICK if quick else FULL)
                    self._networks[quick] = onnxruntime.InferenceSession(file, options)
            return self._networks[quick]

    def _batches(self, tokens: list[list[int]]) -> Iterator[list[int]]:
        """Positions of texts of one length, so that no time goes on padding."""
        alike = defaultdict(list)
        for at, ids in enumerate(tokens):
            alike[len(ids)].append(at)
        for length, positions in alike.items():
            # 8-bit arithmetic takes its scale from the batch, so one text would sway another.
            size = 1 if length >= self._quick_from else BATCH_TOKENS // length
            yield from (positions[at : at + size] for at in range(0, len(positions), size))

    @cached_property
    def _model_folder(self) -> Path:
        return EXPORT.folder() if self.source == MODEL else Path(self.source).expanduser()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the hub, its HTTP client and the loaders share no base class
            raise EncoderError(
                f"New names and descriptions need the text model {self.source}, which could not "
                "be loaded: connect to huggingface.co once, or set FOODRISK_ENCODER to a folder "
                f"with a copy of {EXPORT.repository}."
            ) from error
