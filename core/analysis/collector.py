"""Spend less time in Python's cycle collector, during jobs that make few reference cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Python's default is 700, or 2,000 from version 3.13


@contextmanager
def collector_paused() -> Iterator[None]:
    """Disable the collector within a block. On a large workspace it takes a third of the time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def collect_rarely() -> None:
    """Tune the collector for a process that answers one command and exits.

    Modules and models live until the exit, so searching them for cycles, while they load and again
    at shutdown, frees nothing and takes a quarter of a short command's time.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
