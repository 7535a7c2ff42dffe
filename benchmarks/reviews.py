"""Answers as reviews grow: `python -m benchmarks.reviews [--most N]`. The verdicts are random."""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import sqlalchemy as sa

from core.analysis.analyst import Analyst
from core.analysis.reviews.queue import queue
from core.arrays import largest
from core.vocabulary.foods import FOODS
from core.vocabulary.places import Place
from core.workspace.access.users import Role
from core.workspace.reviews.schema import reviews
from core.workspace.reviews.store import VERDICTS, NamedSubstance, Prediction, Reviews

SUBSTANCES = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=100_000)
    most = parser.parse_args().most
    with tempfile.TemporaryDirectory() as home:
        analyst = Analyst(home=Path(home))
        models, store = analyst.models, Reviews(analyst.database)
        for at in largest(models.records.incidents, SUBSTANCES):
            named, place = (
                NamedSubstance.of(models.substances[at]),
                Place("food", FOODS[at % len(FOODS)].id),
            )
            store.record(Prediction(named, place, "places", 0.1, 1, 0, "any"), "unsure", "none")
        print(
            "| Reviews | Substance (ms) | Food (ms) | Next 4 of the queue (ms) |\n|---|---|---|---|"
        )
        for size in sorted({SUBSTANCES, most // 10, most}):
            _grow(analyst, size)
            times = (
                _median(lambda: analyst.substance("melamine"), 21),
                _median(lambda: analyst.food("tuna"), 21),
                _median(lambda: list(islice(queue(analyst), 4)), 3),
            )
            print(f"| {size:,} | {' | '.join(f'{1000 * each:.0f}' for each in times)} |")


def _grow(analyst: Analyst, size: int) -> None:
    draw = random.Random(size)
    with analyst.database.writing(Role.REVIEWER) as connection:
        rows = connection.execute(sa.select(*list(reviews.c)[1:])).mappings().all()
        added = [
            {
                **draw.choice(rows),
                "place": draw.choice(FOODS).id,
                "verdict": draw.choice(VERDICTS),
                "author": f"expert {draw.randrange(10)}",
            }
            for _ in range(size - len(rows))
        ]
        if added:
            connection.execute(reviews.insert(), added)


def _median(ask: Callable[[], object], times: int) -> float:
    seconds = []
    for _ in range(times):
        start = time.process_time()
        ask()
        seconds.append(time.process_time() - start)
    return statistics.median(seconds)


if __name__ == "__main__":
    main()
