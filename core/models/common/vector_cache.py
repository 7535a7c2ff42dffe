"""A disk cache of sentence embeddings, since encoding is the slowest part of training."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import trange

from core.arrays import Floats
from core.models.common.encoder import WIDTH, SentenceEncoder
from core.models.common.manifest import digest
from core.models.common.storage import load_arrays, save_arrays

CHUNK = 2048


class CachingEncoder(SentenceEncoder):
    """Encodes each text once, at full precision, and keeps the result in `folder` as float16."""

    def __init__(self, folder: Path) -> None:
        super().__init__(exact=True)
        self._folder = folder / digest([self.source])[:12]

    @cached_property
    def _known(self) -> dict[bytes, Floats]:
        chunks = map(load_arrays, sorted(self._folder.glob("*.safetensors")))
        return {
            key.tobytes(): vector
            for chunk in chunks
            for key, vector in zip(chunk["keys"], chunk["vectors"], strict=True)
        }

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return unit vectors (texts, 384)."""
        new = sorted({text for text in texts if _key(text) not in self._known})
        new.sort(key=len)  # less padding
        for start in trange(0, len(new), CHUNK, desc="encoding", leave=False, disable=None):
            self._remember(new[start : start + CHUNK])
        vectors = [self._known[_key(text)] for text in texts]
        return np.array(vectors, dtype=np.float32).reshape(len(texts), WIDTH)

    def _remember(self, texts: list[str]) -> None:
        keys = np.array([list(_key(text)) for text in texts], dtype=np.uint8)
        vectors = super().encode(texts).astype(np.float16)  # the same now as when read back
        self._known.update(zip(map(_key, texts), vectors, strict=True))
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = self._folder / f"{digest(texts)[:16]}.partial"
        save_arrays(partial, {"keys": keys, "vectors": vectors})
        partial.replace(partial.with_suffix(".safetensors"))


def _key(text: str) -> bytes:
    return bytes.fromhex(digest([text]))
