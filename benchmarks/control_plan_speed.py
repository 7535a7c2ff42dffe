"""The time to plan 1,000 materials with 100,000 results stored. The data is random.

Run `python -m benchmarks.control_plan_speed`. Times are CPU seconds of one `foodrisk screen`.
"""

import csv
import random
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.commands import cpu_seconds
from core.analysis.analyst import Analyst
from core.vocabulary.foods import FOODS, is_specific
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry

MATERIALS, RESULTS = 1000, 100_000
_ORIGINS = ("India", "China", "Turkey", "Spain", "Brazil", "Vietnam", "Egypt", "Poland", "")
_PACKS = ("25kg", "organic", "bulk", "grade A", "10 x 1kg")
_LIMITS = {"lead": 1.0, "cadmium": 0.5, "ochratoxin A": 0.01, "chlorpyrifos": 0.01, "arsenic": 0.2}


def prepare(home: Path) -> None:
    """Write the list, and store 20 lots of each material with five results each."""
    chance, today = random.Random(0), datetime.now(UTC).date()
    foods = chance.choices([food for food in FOODS if is_specific(food)], k=MATERIALS)
    rows = [
        (f"{food.name} {chance.choice(_PACKS)}", chance.choice(_ORIGINS), f"S{at % 80}", f"R{at}")
        for at, food in enumerate(foods)
    ]
    with (home / "list.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("Material", "Origin", "Supplier", "Item code"), *rows])
    entries = []
    for food, (name, _, supplier, code) in zip(foods, rows, strict=True):
        for lot in range(RESULTS // MATERIALS // len(_LIMITS)):
            for substance, limit in _LIMITS.items():
                level = limit * chance.lognormvariate(-3, 1) if chance.random() < 0.4 else None
                details = Details(
                    date=today - timedelta(days=30 * lot),
                    lot=f"{code}-{lot}",
                    level=level,
                    unit="mg/kg",
                    limit=limit,
                    supplier=supplier,
                    code=code,
                    material=name,
                )
                entries.append(
                    Entry(Query(substance), Place("food", food.id), bool(level), details)
                )
    analyst = Analyst(home=home)
    analyst.observations.add(entries)
    analyst.database.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        prepare(home)
        print(f"| {MATERIALS:,} materials, {RESULTS:,} results | CPU seconds |\n|---|---|")
        for title, options in (
            ("The plan", ()),
            ("As JSON", ("--json",)),
            ("With the printable report", ("--out", str(home / "plan.html"))),
            ("With the workbook", ("--out", str(home / "plan.xlsx"))),
        ):
            seconds = cpu_seconds(home, "screen", home / "list.csv", *options)
            print(f"| {title} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
