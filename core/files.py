"""Atomic file writes, and file hashes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def written_whole(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Write a file atomically: yield a temporary path, and then rename it to `target`.

    If the block raises, `target` is left as it was. With `private`, only the file's owner can read
    or write it.
    """
    partial = target.parent / f".foodrisk-{os.urandom(8).hex()}.partial"
    partial.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a file's contents, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
