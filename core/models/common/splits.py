"""Splits by hash, so that an item keeps its fold when the data or the vocabulary changes."""

import hashlib
from collections.abc import Iterable

import numpy as np

from core.arrays import Ints


def bucket(keys: Iterable[str], salt: str, buckets: int) -> Ints:
    """Return a fold from 0 to `buckets` - 1 for each key. Another `salt` gives another split."""
    digests = (hashlib.sha256(f"{salt}:{key}".encode()).digest() for key in keys)
    return np.array([int.from_bytes(digest[:4]) % buckets for digest in digests])
