"""Record how foodrisk 0.2.0 reads the food reader's test names, for `foodrisk evaluate`.

python -m benchmarks.earlier_food_reader CHECKOUT_OF_0.2.0 DATA_FOLDER
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from core.models.food_reader.evaluate import EARLIER_READINGS, TEST_NAMES
from core.models.food_reader.labelled_names import name_hash, read_labelled_names

_READ = """
import json, sys
from core.analysis.analyst import Analyst
from core.analysis.food import answer_foods
analyst = Analyst()
queries = [(name[:300], None) for name in json.load(sys.stdin)]
answers = answer_foods(queries, analyst.models, analyst.encoder, 1)
print(json.dumps([each.food.id if each.food else each.status for each in answers]))
"""


def main(checkout: Path, data: Path) -> None:
    names = [each.text for each in read_labelled_names(TEST_NAMES, data)]
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [sys.executable, "-c", _READ],
            input=json.dumps(names).encode(),
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout), "FOODRISK_HOME": home},
        )
    with EARLIER_READINGS.open("w", encoding="utf-8", newline="") as file:
        rows = zip(map(name_hash, names), json.loads(output), strict=True)
        csv.writer(file, lineterminator="\n").writerows([("name", "reading"), *rows])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
