"""How the time of an answer grows with the number of observations.

A third of the observations are of the substance asked about, and a third are in the food asked
about. There is a new substance for every 200 observations, and at least 100. The data is random.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.server import FOODRISK
from core.analysis.analyst import Analyst
from core.vocabulary.places import PLACES, Place
from core.workspace.access.users import Role
from core.workspace.entries import Entry
from core.workspace.observations.tallies import rebuild_tallies
from core.workspace.schema import observations

SUBSTANCE, FOOD = "Sudan I", Place("food", "turmeric")
SMALL, AT_ONCE = 1000, 100_000


def fill(analyst: Analyst, size: int) -> None:
    random, vocabulary = np.random.default_rng(0), analyst.models.substances
    analyst.observe(SUBSTANCE, FOOD)
    others = random.choice(len(vocabulary), min(max(size // 200, 100), len(vocabulary)), False)
    analyst.observations.add([Entry(vocabulary[at], FOOD, False) for at in others.tolist()])
    with analyst.database.writing(Role.ANALYST) as connection:
        stored = observations.select().order_by(observations.c.id)
        digests = [row.substance for row in connection.execute(stored)]
        signature = analyst.database.signature()
        for start in range(len(digests), size, AT_ONCE):
            draws = random.random((min(AT_ONCE, size - start), 4)).tolist()
            rows = [
                {
                    "substance": digests[int(which * len(digests)) * (third > 1 / 3)],
                    "place_kind": place.kind,
                    "place": place.id,
                    "present": found < 0.05,
                    **signature,
                }
                for third, which, where, found in draws
                for place in [FOOD if third > 2 / 3 else PLACES[int(where * len(PLACES))]]
            ]
            connection.execute(observations.insert(), rows)
        rebuild_tallies(connection)


def median_ms(ask: Callable[[], object], before: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats + 1):  # the first loads the models
        before()
        start = time.perf_counter()
        ask()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def measure(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        analyst = Analyst(home=Path(home))
        fill(analyst, size)

        def write() -> None:
            analyst.observations.record(analyst.models.substances[0], FOOD, present=False)

        def command(*words: str) -> Callable[[], object]:
            line, variables = [FOODRISK, *words], {**os.environ, "FOODRISK_HOME": home}
            return lambda: subprocess.run(line, env=variables, check=True, capture_output=True)

        return {
            "substance": median_ms(lambda: analyst.substance(SUBSTANCE), write, 21),
            "food": median_ms(lambda: analyst.food(FOOD.name), write, 21),
            "`foodrisk substance`": median_ms(command("substance", SUBSTANCE), write, 3),
            "`foodrisk food`": median_ms(command("food", FOOD.name), write, 3),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000)
    size = parser.parse_args().size
    small, large = measure(SMALL), measure(size)
    print(f"| Answer, just after a new entry | {SMALL:,} observations | {size:,} | Ratio |")
    print("|---|---|---|---|")
    for name, before in small.items():
        print(f"| {name} | {before:,.0f} ms | {large[name]:,.0f} ms | {large[name] / before:.2f} |")


if __name__ == "__main__":
    main()
