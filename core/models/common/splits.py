"""Splits by hash, so that an item stays on its side when the data or the vocabulary changes."""

import hashlib
from collections.abc import Iterable

import numpy as np

from core.arrays import Ints


def bucket(keys: Iterable[str], salt: str, buckets: int) -> Ints:
    digests = (hashlib.sha256(f"{salt}:{key}".encode()).digest() for key in keys)
    return np.array([int.from_bytes(digest[:4]) % buckets for digest in digests])
