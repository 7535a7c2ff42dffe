"""Fuzz the parsers of free text for crashes, and for time that grows faster than the text."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from random import Random

from core import paths
from core.models.checkpoints import Checkpoints
from core.vocabulary.hazards import hazard_name, hazards_in_subject, split_hazards
from core.vocabulary.label_parser import MAX_STATEMENT, parse_label

PIECES = (
    *"()[]{},.:;*%&/-#<\n\t 1aéß三",
    *(" and ", " or ", " of ", " in ", " with ", " from ", "salt", "oil ", "e1", "2,4", "0.5"),
    *("may contain ", "contains ", "less than ", "colour ", "organic ", "***", "unauthorised "),
)
GROWTH = 10


def read_hazards(cell: str) -> object:
    return list(map(hazard_name, split_hazards(cell))), hazards_in_subject(cell)


def seconds(parse: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    parse(text)
    return time.process_time() - start


def fuzz(name: str, parse: Callable[[str], object], patterns: int) -> None:
    """A short pattern, repeated, is what makes a regular expression backtrack."""
    random = Random(0)

    def some(most: int) -> str:
        return "".join(random.choices(PIECES, k=random.randint(1, most)))

    for _ in range(20 * patterns):
        parse(some(60))
    slowest = (0.0, 0.0, "")
    for unit in [*PIECES, *(some(3) for _ in range(patterns))]:
        head, tail = some(2), some(2)
        repeats = (MAX_STATEMENT - len(head + tail)) // len(unit)
        short, long = (seconds(parse, head + unit * n + tail) for n in (repeats // GROWTH, repeats))
        slowest = max(slowest, (long, long / short, head + unit * 2 + "…" + tail))
    worst, growth, pattern = slowest
    print(f"| {name} | {1000 * worst:,.0f} ms | {growth:.0f} times | `{pattern!r}` |")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--patterns", type=int, default=500)
    patterns = parser.parse_args().patterns
    substances = Checkpoints(paths.SHIPPED_CHECKPOINTS).substances
    print(f"| Parser | Slowest at {MAX_STATEMENT:,} characters | Against a tenth | Text |")
    print("| --- | --- | --- | --- |")
    fuzz("Labels", partial(parse_label, substances=substances), patterns)
    fuzz("Hazards", read_hazards, patterns)


if __name__ == "__main__":
    main()
