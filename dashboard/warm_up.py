"""Load the other pages' code and models while the user reads the first, so that no click has to.

A background thread takes short steps, each only while no page is running. A page that starts
meanwhile waits for the step in progress. The two thus never share the interpreter, load a model
twice, or see a module half imported.
"""

import contextlib
import gc
import importlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.collector import collector_paused
from core.errors import FoodriskError

if TYPE_CHECKING:
    from core.analysis.analyst import Analyst

FIRST_PAUSE = 1.5  # seconds that the browser gets to draw the first page
PAUSE = 0.4  # seconds that it gets to draw any later one
_NOT_VIEWS = ("access", "app_pages")
_importing = threading.Lock()


class IdleWorker:
    """Runs steps between the runs of pages."""

    def __init__(self, pause: float) -> None:
        self._pause = pause
        self._turn = threading.Condition()
        self._pages_running = 0
        self._idle_from = 0.0

    @contextlib.contextmanager
    def held_back(self) -> Iterator[None]:
        """Wait for the step in progress, and start none until `pause` seconds after the block."""
        with self._turn:
            self._pages_running += 1
        try:
            yield
        finally:
            with self._turn:
                self._pages_running -= 1
                self._idle_from = time.monotonic() + self._pause

    def run(self, steps: Iterable[Callable[[], object]]) -> None:
        """Take each step in turn. One that fails is left for the page that needs it to report."""
        for step in steps:
            with self._turn:
                while self._pages_running or time.monotonic() < self._idle_from:
                    self._turn.wait(self._pause / 4)
                with contextlib.suppress(FoodriskError), kept_for_good():
                    step()
            time.sleep(0.01)  # a lock is not fair, so a waiting page would never get it


idle_worker = IdleWorker(PAUSE)


@contextlib.contextmanager
def kept_for_good() -> Iterator[None]:
    """Hide all that exists at the end of the block from Python's cycle collector.

    Modules and models are never garbage, and a collection that scans them stops a click for 0.3 s.
    """
    with collector_paused():
        yield
        gc.freeze()


def preload() -> None:
    """Import the large libraries, or wait for the thread that is importing them."""
    with _importing:
        _import_libraries()


@cache
def _import_libraries() -> None:
    with kept_for_good():
        for name in ("core.analysis.analyst", "pandas", "altair"):
            importlib.import_module(name)


def warm_up(analyst: "Analyst") -> None:
    """Start loading what the pages need, and return at once. Nothing is written."""

    def work() -> None:
        time.sleep(FIRST_PAUSE)
        idle_worker.run(partial(importlib.import_module, name) for name in view_modules())
        from dashboard.sample_questions import sample_questions

        # Not as a step, since its first use may be a long download. Most questions need it.
        with contextlib.suppress(FoodriskError, RuntimeError):  # the latter if Python is exiting
            analyst.encoder.encode(["salt", "salt " * 50])
            idle_worker.run(sample_questions(analyst))

    threading.Thread(target=work, daemon=True).start()


def view_modules() -> list[str]:
    """Return the modules that pages are made of. The pages themselves draw when imported."""
    files = sorted(Path(__file__).parent.glob("*/[!_]*.py"))
    names = (f"{x.parent.name}.{x.stem}" for x in files if x.parent.name not in _NOT_VIEWS)
    return [f"dashboard.{name}" for name in (*names, "sample_questions")]
