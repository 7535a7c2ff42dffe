"""CPU time of `foodrisk food` with many imported incidents, and with none.

python -m benchmarks.imported_incidents [COUNT]
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from core.vocabulary.foods import FOODS

HAZARDS = ("lead", "cadmium", "Salmonella", "aflatoxins", "chlorpyrifos", "ethylene oxide")
ORIGINS = ("India", "China", "Türkiye", "Peru", "Poland", "Egypt")


def cpu_seconds(home: Path, *arguments: str) -> float:
    """Run the command in a workspace of its own."""
    environment = os.environ | {"FOODRISK_HOME": str(home)}
    environment.pop("FOODRISK_DATABASE_URL", None)
    script = "import sys; from core.cli.main import main; sys.exit(main())"
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = [sys.executable, "-c", script, *arguments]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main(count: int = 100_000) -> None:
    pick = random.Random(0).choice
    with tempfile.TemporaryDirectory() as scratch:
        home, table = Path(scratch) / "home", Path(scratch) / "incidents.csv"
        with table.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["reference", "date", "hazard", "product", "origin"])
            for n in range(count):
                date = f"2025-{n % 12 + 1:02}-{n % 28 + 1:02}"
                writer.writerow([f"A{n}", date, pick(HAZARDS), pick(FOODS).name, pick(ORIGINS)])
        print(f"food, no imports: {cpu_seconds(home, 'food', 'cumin'):.1f} s")
        print(f"import of {count:,}: {cpu_seconds(home, 'import', str(table)):.1f} s")
        print(f"food, after it: {cpu_seconds(home, 'food', 'cumin'):.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
