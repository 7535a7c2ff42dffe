"""Each batch command from start to exit, at its usual size and at ten times that.

The rows are made up from the vocabulary, and mixed so that few repeat.
"""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.server import FOODRISK
from core import paths
from core.arrays import largest
from core.models.checkpoints import Checkpoints
from core.vocabulary.countries import country_names
from core.vocabulary.foods import FOODS, is_specific

NAMES = [food.name for food in FOODS if is_specific(food)]
FORMS = ("{}", "organic {}", "frozen {}", "whole {}", "fresh {}")
STEPS = ("Chop the {}.", "Fry the {} until golden.", "Stir in the {}.", "Simmer with the {}.")
Row = dict[str, object]


@dataclass(frozen=True)
class Job:
    command: str
    row: Callable[[Random, int], Row]
    usual: int = 1000


@cache
def commonest(*, hazards: bool) -> list[str]:
    models = Checkpoints(paths.SHIPPED_CHECKPOINTS)
    counts = models.records.incidents if hazards else models.records.products
    return [models.substances[at].name for at in largest(counts, 500).tolist()]


@cache
def shuffled_substances() -> list[str]:
    names = [each.name for each in Checkpoints(paths.SHIPPED_CHECKPOINTS).substances]
    return Random(0).sample(names, len(names))


def substance(random: Random, number: int) -> Row:
    """One name in twenty needs the encoder. No row repeats until the vocabulary runs out."""
    if number % 20 == 0:
        return new_substance(random, number)
    names = shuffled_substances()
    return {"name": names[(number - number // 20) % len(names)]}


def new_substance(random: Random, number: int) -> Row:
    return {"name": f"{random.choice(commonest(hazards=True))} ester {number}"}


def material(random: Random, number: int) -> Row:
    name = random.choice(FORMS).format(random.choice(NAMES))
    brand = f" Velmora {number}" * (not number % 20)
    return {"name": name + brand, "origin": random.choice(country_names()), "supplier": number % 40}


def label(random: Random, _: int) -> Row:
    return {"text": ", ".join(random.sample(commonest(hazards=False), 12))}


def dish(random: Random, _: int) -> Row:
    return {"name": "{} with {} and {}".format(*random.sample(NAMES, 3))}


def recipe(random: Random, _: int) -> Row:
    foods = random.sample(NAMES, 8)
    return {
        "title": f"{foods[0]} with {foods[1]}",
        "ingredients": "\n".join(f"{random.randint(1, 9)} cups {food}" for food in foods),
        "instructions": "\n".join(random.choice(STEPS).format(food) for food in foods),
    }


def incident(random: Random, number: int) -> Row:
    return {
        "date": f"2025-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
        "hazard": random.choice(commonest(hazards=True)),
        "product": random.choice(NAMES),
        "lot": number,
    }


def lab_result(random: Random, number: int) -> Row:
    return incident(random, number) | {"result": random.choice(("ND", "<LOQ", "0.4 mg/kg"))}


JOBS = {
    "Substances": Job("substance --json --batch rows.csv", substance),
    "Substances, all new": Job("substance --json --batch rows.csv", new_substance, 250),
    "Foods": Job("food --json --batch rows.csv", material),
    "Labels": Job("label --json --batch rows.csv", label),
    "Materials, to a workbook": Job("screen rows.csv --out plan.xlsx", material),
    "Incidents imported": Job("import rows.csv", incident),
    "Lab results imported": Job("import rows.csv --observations", lab_result),
    "Dishes": Job("nutrition --json --batch rows.csv", dish),
    "Recipes classified": Job("recipes classify rows.csv --json", recipe),
    "Recipes searched for duplicates": Job("recipes duplicates rows.csv --json", recipe, 2500),
}


def seconds(job: Job, size: int) -> float:
    random = Random(0)
    rows = [job.row(random, number) for number in range(size)]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "rows.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        start = time.perf_counter()
        subprocess.run(
            [FOODRISK, *job.command.split()],
            cwd=folder,
            env={**os.environ, "FOODRISK_HOME": folder},
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--rows", type=int, help="instead of each job's usual size")
    options = parser.parse_args()
    print("| Job | Rows | Time | Ten times the rows | Ratio | A row, with start-up |")
    print("|---|---|---|---|---|---|")
    for name in options.only:
        job = JOBS[name]
        size = options.rows or job.usual
        usual, large = seconds(job, size), seconds(job, 10 * size)
        print(
            f"| {name} | {size:,} | {usual:.1f} s | {large:.1f} s | {large / usual:.1f} "
            f"| {1000 * large / (10 * size):.1f} ms |",
            flush=True,
        )


if __name__ == "__main__":
    main()
