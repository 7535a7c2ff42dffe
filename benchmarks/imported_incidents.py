"""CPU time of `foodrisk food` and `foodrisk alerts` with many imported incidents, and with none.

The incidents are random, and the watched list has 100 materials. `food` is timed twice, because the
first answer after an import also computes the summaries that the workspace then keeps.
"""

import argparse
import csv
import random
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.commands import cpu_seconds
from core.vocabulary.foods import FOODS, is_specific

HAZARDS = ("lead", "cadmium", "Salmonella", "aflatoxins", "chlorpyrifos", "ethylene oxide")
ORIGINS = ("India", "China", "Türkiye", "Peru", "Poland", "Egypt")
MATERIALS, WEEK = 100, 100  # a week brings about this many notifications
FOOD, ALERTS = ("food", "cumin"), ("alerts", "--list", "materials")


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def incidents(path: Path, numbers: range) -> Path:
    pick = random.Random(numbers.start).choice
    dates = (f"2025-{n % 12 + 1:02}-{n % 28 + 1:02}" for n in numbers)
    rows = (
        (f"A{n}", date, pick(HAZARDS), pick(FOODS).name, pick(ORIGINS))
        for n, date in zip(numbers, dates, strict=True)
    )
    return write(path, ("reference", "date", "hazard", "product", "origin"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=100_000)
    count, chance = parser.parse_args().count, random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)

        def report(state: str, importing: Path | None = None) -> None:
            imported = f"{cpu_seconds(home, 'import', importing):.1f} s" if importing else ""
            times = (cpu_seconds(home, *command) for command in (FOOD, FOOD, ALERTS))
            print(f"| {state} | {imported} |", *(f"{each:.1f} s |" for each in times), flush=True)

        foods = chance.sample([food for food in FOODS if is_specific(food)], MATERIALS)
        rows = [(food.name, chance.choice(ORIGINS)) for food in foods]
        cpu_seconds(home, "screen", write(home / "materials.csv", ("material", "origin"), rows))
        print("| Imported incidents | Import | `food` | `food` again | `alerts` |")
        print("|---|---|---|---|---|")
        report("None")
        report(f"{count:,}, all unseen", incidents(home / "first.csv", range(count)))
        cpu_seconds(home, *ALERTS, "--reviewed")
        week = incidents(home / "week.csv", range(count, count + WEEK))
        report(f"{WEEK} more, after a review", week)


if __name__ == "__main__":
    main()
