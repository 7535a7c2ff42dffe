"""The processor time of judging many results, for a list of materials and for single answers.

Each material has its own item code and is tested for ten substances. A third of the results are
finds with a level, of which half carry their own limit and half are judged by the law. The data
is random.
"""

import argparse
import datetime
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from core.analysis.analyst import Analyst
from core.analysis.suppliers.material_results import SuppliedMaterial, material_results
from core.analysis.suppliers.tables import supplier_sheet
from core.vocabulary.foods import FOODS, is_specific
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry

SUBSTANCES = (
    *("lead", "cadmium", "mercury", "arsenic", "aflatoxin B1", "ochratoxin A", "deoxynivalenol"),
    *("chlorpyrifos", "ethylene oxide", "melamine"),
)


def fill(analyst: Analyst, count: int, size: int) -> list[SuppliedMaterial]:
    """Store `size` results for `count` materials, and return the materials."""
    chance, today = random.Random(0), datetime.datetime.now(datetime.UTC).date()
    foods = chance.choices([food for food in FOODS if is_specific(food)][:300], k=count)
    materials = [
        SuppliedMaterial(food.name, f"RM{at}", f"Supplier {at % 80}", (), (food.id,))
        for at, food in enumerate(foods)
    ]
    entries = []
    for number, material in enumerate(chance.choices(materials, k=size)):
        present = chance.random() < 1 / 3
        details = Details(
            today - datetime.timedelta(days=chance.randrange(1000)),
            level=round(chance.lognormvariate(-4, 1), 5) + 1e-5 if present else None,
            unit="mg/kg",
            lot=f"L{number}",
            supplier=material.supplier,
            code=material.code,
            material=material.name,
            limit=chance.choice([None, 0.2]),
        )
        place = Place("food", material.foods[0])
        entries.append(Entry(Query(chance.choice(SUBSTANCES)), place, present, details))
    analyst.observations.add(entries)
    return materials


def seconds(run: Callable[[], object]) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--materials", type=int, default=1000)
    parser.add_argument("--size", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        analyst = Analyst(home=Path(home))
        analyst.observe("tin", "honey")  # this and the next load the models
        analyst.food("honey")
        materials = fill(analyst, options.materials, options.size)
        food, results = materials[0].name, []
        timed: dict[str, Callable[[], object]] = {
            f"results for {len(materials):,} materials": lambda: results.extend(
                material_results(materials, analyst.database, analyst.models)
            ),
            "their table of suppliers": lambda: supplier_sheet(materials, results),
            "a substance, the first time": lambda: analyst.substance("lead"),
            "a substance, again": lambda: analyst.substance("lead"),
            "a food, the first time": lambda: analyst.food(food),
            "a food, again": lambda: analyst.food(food),
        }
        print(f"| With {options.size:,} results stored | Processor time |\n|---|---|")
        for name, run in timed.items():
            print(f"| {name} | {seconds(run):.2f} s |")


if __name__ == "__main__":
    main()
