"""Seconds that `foodrisk screen` takes from start to exit, with each report written.

Names, origins and suppliers are mixed so that few rows repeat. A name with a word that foodrisk
has not seen makes it load the sentence encoder, so lists are timed with and without such names.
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

from core.analysis.foods.origins import COUNTRIES
from core.vocabulary.foods import FOODS, is_specific

FORMS = ("{}", "organic {}", "frozen {}", "whole {}", "fresh {}")


def write_list(path: Path, size: int, *, unfamiliar: bool) -> None:
    choose = random.Random(0).choice
    foods = [food.name for food in FOODS if is_specific(food)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Raw material", "Country of origin", "Supplier"])
        for row in range(size):
            name = choose(FORMS).format(choose(foods))
            if unfamiliar and row % 20 == 0:
                name += f" Velmora {row}"
            writer.writerow([name, choose(COUNTRIES), f"Supplier {row % 40}"])


def seconds(size: int, suffix: str, *, unfamiliar: bool) -> float:
    command = shutil.which("foodrisk", path=Path(sys.executable).parent) or "foodrisk"
    with tempfile.TemporaryDirectory() as folder:
        write_list(Path(folder) / "list.csv", size, unfamiliar=unfamiliar)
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
    print("| Materials | Unfamiliar names | Workbook (s) | HTML (s) |\n|---:|---:|---:|---:|")
    for size in sizes:
        for unfamiliar in (False, True):
            book, page = (seconds(size, each, unfamiliar=unfamiliar) for each in ("xlsx", "html"))
            print(f"| {size:,} | {'5%' if unfamiliar else 'none'} | {book:.1f} | {page:.1f} |")


if __name__ == "__main__":
    main()
