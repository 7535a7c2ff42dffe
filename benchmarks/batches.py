"""Each batch command from start to exit, at its usual size and at ten times that.

The rows are made up from the vocabulary, and mixed so that few repeat.
"""

import argparse
import csv
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.commands import Timing, time_command
from core import paths
from core.arrays import largest
from core.models.checkpoints import Checkpoints
from core.vocabulary.countries import country_names
from core.vocabulary.foods import FOODS, is_specific

NAMES = [food.name for food in FOODS if is_specific(food)]
FORMS = ("{}", "organic {}", "frozen {}", "whole {}", "fresh {}")
STEPS = ("Chop the {}.", "Fry the {} until golden.", "Stir in the {}.", "Simmer with the {}.")
METALS = ("lead", "cadmium", "mercury", "arsenic")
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


def specification(random: Random, number: int) -> Row:
    hazard, limit = random.choice(METALS), random.choice((0.1, 0.5, 2))
    return {"item code": f"RM{number}", "substance": hazard, "limit": limit, "unit": "mg/kg"}


def menu_item(random: Random, number: int) -> Row:
    return {"restaurant": f"Chain {number // 100}", "dish": dish(random, number)["name"]}


JOBS = {
    "Substances": Job("substance --json --batch rows.csv", substance),
    "Substances, all new": Job("substance --json --batch rows.csv", new_substance, 250),
    "Foods": Job("food --json --batch rows.csv", material),
    "Labels": Job("label --json --batch rows.csv", label),
    "Materials, to a workbook": Job("screen rows.csv --out plan.xlsx", material),
    "Incidents imported": Job("import rows.csv", incident),
    "Lab results imported": Job("import rows.csv --observations", lab_result),
    "Specifications imported": Job("limits --import rows.csv", specification),
    "Dishes": Job("nutrition --json --batch rows.csv", dish),
    "Menus": Job("nutrition --json --menus rows.csv", menu_item, 500),
    "Recipes classified": Job("recipes classify rows.csv --json", recipe),
    "Recipes searched for duplicates": Job("recipes duplicates rows.csv --json", recipe, 2500),
}


def timed(job: Job, size: int) -> Timing:
    random = Random(0)
    rows = [job.row(random, number) for number in range(size)]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "rows.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return time_command(Path(folder), *job.command.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--rows", type=int, help="instead of each job's usual size")
    options = parser.parse_args()
    print("| Job | Rows | Time | Ten times the rows | Ratio | A row, with start-up | CPU a row |")
    print("|---|---|---|---|---|---|---|")
    for name in options.only:
        job = JOBS[name]
        size = options.rows or job.usual
        (usual, _), (large, processor) = timed(job, size), timed(job, 10 * size)
        per_row = (f"{1000 * seconds / (10 * size):.1f} ms" for seconds in (large, processor))
        print(
            f"| {name} | {size:,} | {usual:.1f} s | {large:.1f} s | {large / usual:.1f} "
            f"| {' | '.join(per_row)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
