"""Seconds that `foodrisk screen` takes from start to exit, with each report written.

Names, origins and suppliers are mixed so that few rows repeat. Every twentieth name has a word
that foodrisk has not seen, so the time to load the sentence encoder is included.
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.analysis.origins import COUNTRIES
from core.vocabulary.foods import FOODS, is_specific

FORMS = ("{}", "organic {}", "dried {}", "frozen {}", "{} powder")


def write_list(path: Path, size: int) -> None:
    choose = random.Random(0).choice
    foods = [food.name for food in FOODS if is_specific(food)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Raw material", "Country of origin", "Supplier"])
        for row in range(size):
            name = choose(FORMS).format(choose(foods)) + f" Velmora {row}" * (row % 20 == 0)
            writer.writerow([name, choose(COUNTRIES), f"Supplier {row % 40}"])


def seconds(size: int, suffix: str) -> float:
    command = shutil.which("foodrisk", path=Path(sys.executable).parent) or "foodrisk"
    with tempfile.TemporaryDirectory() as folder:
        write_list(Path(folder) / "list.csv", size)
        start = time.perf_counter()
        subprocess.run(
            [command, "screen", "list.csv", "--out", f"plan.{suffix}"],
            cwd=folder,
            env={**os.environ, "FOODRISK_HOME": folder},
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000])
    sizes = parser.parse_args().sizes
    print("| Materials | Workbook (s) | HTML report (s) |\n|---:|---:|---:|")
    for size in sizes:
        print(f"| {size:,} | {seconds(size, 'xlsx'):.1f} | {seconds(size, 'html'):.1f} |")


if __name__ == "__main__":
    main()
