"""Fuzz the parsers of free text for crashes, and for time that grows faster than the text."""

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from random import Random

from core import paths
from core.models.checkpoints import Checkpoints
from core.vocabulary.hazards import hazard_name, hazards_in_subject, split_hazards
from core.vocabulary.label.parser import MAX_STATEMENT, parse_label

PIECES = (
    *"()[]{},.:;*%&/-#<\n\t 1aéß三",
    *(" and ", " or ", " of ", " in ", " with ", " from ", "salt", "oil ", "e1", "2,4", "0.5"),
    *("may contain ", "contains ", "less than ", "colour ", "organic ", "***", "unauthorised "),
)
GROWTH = 10


def read_hazards(cell: str) -> object:
    return list(map(hazard_name, split_hazards(cell))), hazards_in_subject(cell)


def seconds(parse: Callable[[str], object], text: str) -> float:
    """timeit holds off the garbage collector, whose pauses would pass for growth."""
    return min(timeit.repeat(partial(parse, text), timer=time.process_time, repeat=3, number=1))


def fuzz(name: str, parse: Callable[[str], object], patterns: int) -> None:
    """A short pattern, repeated, is what makes a regular expression backtrack."""
    random = Random(0)

    def some(most: int) -> str:
        return "".join(random.choices(PIECES, k=random.randint(1, most)))

    for _ in range(20 * patterns):
        parse(some(60))
    results = []
    for unit in [*PIECES, *(some(3) for _ in range(patterns))]:
        head, tail = some(2), some(2)
        repeats = (MAX_STATEMENT - len(head + tail)) // len(unit)
        short, long = (seconds(parse, head + unit * n + tail) for n in (repeats // GROWTH, repeats))
        results.append((long, long / short, head + unit * 2 + "…" + tail))
    for which, by in ("slowest", 0), ("fastest growing", 1):
        long, growth, pattern = max(results, key=itemgetter(by))
        print(f"| {name}, {which} | {1000 * long:,.0f} ms | {growth:.0f} times | `{pattern!r}` |")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--patterns", type=int, default=500)
    patterns = parser.parse_args().patterns
    substances = Checkpoints(paths.SHIPPED_CHECKPOINTS).substances
    print(f"| Parser | At {MAX_STATEMENT:,} characters | Against a tenth | Text |")
    print("| --- | --- | --- | --- |")
    fuzz("Labels", partial(parse_label, substances=substances), patterns)
    fuzz("Hazards", read_hazards, patterns)


if __name__ == "__main__":
    main()
