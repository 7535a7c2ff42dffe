"""Files that appear whole or not at all."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def written_whole(target: Path, *, private: bool = False) -> Iterator[Path]:
    """A file to write, which replaces `target` once it is on disk. Private: for its owner alone."""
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
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
