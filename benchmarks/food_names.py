"""CPU time to load the food reader, to read 1,000 distinct messy names, and to read one.

python -m benchmarks.food_names
"""

import statistics
import time

from core import paths
from core.analysis.food.names import read_foods
from core.models.checkpoints import Checkpoints
from core.models.food_reader.model import FoodReader
from core.models.food_reader.train.generated_names import NameGenerator

BATCH, SINGLES = 1000, 200


def main() -> None:
    lexicon = FoodReader.load(paths.SHIPPED_CHECKPOINTS).lexicon
    generated = NameGenerator(lexicon, ["Acme Foods"], seed=1).names(3 * BATCH)
    names = list(dict.fromkeys(each.text for each in generated))
    models = Checkpoints(paths.SHIPPED_CHECKPOINTS)

    def seconds(batch: list[str]) -> float:
        start = time.process_time()
        read_foods(batch, models)
        return time.process_time() - start

    print(f"first name, with loading: {seconds(['CHKN BRST CKD']):.2f} s")
    print(f"{BATCH:,} names: {seconds(names[:BATCH]):.2f} s")
    singles = [1000 * seconds([name]) for name in names[BATCH : BATCH + SINGLES]]
    print(f"one name: median {statistics.median(singles):.1f} ms, slowest {max(singles):.1f} ms")


if __name__ == "__main__":
    main()
