"""The time to plan 1,000 materials with 100,000 results stored. The data is random.

Run `python -m benchmarks.control_plan_speed`. Times are CPU seconds of one `foodrisk screen`.
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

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


def cpu_seconds(home: Path, *options: str) -> float:
    command = [sys.executable, "-c", "import sys; from core.cli.main import main; sys.exit(main())"]
    variables = {**os.environ, "FOODRISK_HOME": str(home), "FOODRISK_DATABASE_URL": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [*command, "screen", str(home / "list.csv"), *options],
        env=variables,
        check=True,
        capture_output=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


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
            print(f"| {title} | {cpu_seconds(home, *options):.1f} |", flush=True)


if __name__ == "__main__":
    main()
