"""How long a substance's answer takes, from the command line and in a running app."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import psutil

from benchmarks.server import FOODRISK
from core.analysis.analyst import Analyst
from core.vocabulary.query import Query

Item = TypeVar("Item")
REPEATS = 30
PARAGRAPH = (
    "A bright orange-red synthetic azo dye that dissolves in fats and oils but not in water. It is "
    "made for colouring waxes, polishes, solvents and plastics, is suspected of causing cancer, "
    "and is not permitted in food. "
) * 3


def report(what: str, action: Callable[[Item], object], items: Iterable[Item]) -> None:
    times = []
    for item in items:
        start = time.perf_counter()
        action(item)
        times.append(1000 * (time.perf_counter() - start))
    print(f"| {what} | {statistics.median(times):,.0f} ms | {max(times):,.0f} ms |")


def main() -> None:
    print("| What | Median | Slowest |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as home:
        os.environ["FOODRISK_HOME"] = home
        analyst = Analyst()
        analyst.observe(Query(text=PARAGRAPH), "paprika")  # loads everything
        names = [substance.name for substance in analyst.models.substances][: 50 * REPEATS : 50]
        report(
            "A known name from the command line, start to exit",
            lambda name: subprocess.run(
                [FOODRISK, "substance", name], check=True, capture_output=True
            ),
            names[:8],
        )
        report("A known name", analyst.substance, names)
        report("A new name", analyst.substance, (f"solvent red {n + 300}" for n in range(REPEATS)))
        texts = (Query(text=f"Dye {n}. {PARAGRAPH}") for n in range(REPEATS))
        report("A pasted paragraph", analyst.substance, texts)
        places = ["paprika", "palm oil", "candy"] * (REPEATS // 3)
        report("Writing a result to disk and refining", partial(analyst.observe, "Sudan I"), places)
        report(f"Refining by {REPEATS} results", analyst.substance, ["Sudan I"] * REPEATS)
    print(f"| Memory, with the encoder | {psutil.Process().memory_info().rss / 1e6:,.0f} MB | |")


if __name__ == "__main__":
    main()
