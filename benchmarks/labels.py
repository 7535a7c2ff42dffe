"""Time for `foodrisk label --batch --json` on distinct real statements, start-up included."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.server import FOODRISK
from core.sources.labels import read_products


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--labels", type=int, default=10_000)
    options = parser.parse_args()
    statements = read_products(options.data)["statement"].drop_duplicates().rename("text")
    print("| Labels | Time | Answered |\n| --- | --- | --- |")
    for count in (1, options.labels // 10, options.labels):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "labels.csv"
            statements.sample(count, random_state=0).to_csv(file, index=False)
            start = time.perf_counter()
            output = subprocess.check_output(
                [FOODRISK, "label", "--batch", file, "--json"],
                env={**os.environ, "FOODRISK_HOME": folder},
                stderr=subprocess.PIPE,
            )
            seconds = time.perf_counter() - start
        answered = sum(json.loads(line)["status"] == "inferred" for line in output.splitlines())
        print(f"| {count:,} | {seconds:.1f} s | {answered / count:.1%} |")


if __name__ == "__main__":
    main()
