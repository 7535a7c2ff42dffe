"""Time to parse every product label, and the share of mentions recognised."""

import argparse
import time
from pathlib import Path

from core import paths
from core.models.checkpoints import Checkpoints
from core.models.records.label_corpus import build_corpus
from core.sources.labels import read_products


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--share", type=float, default=1.0, help="of the products, to use fewer")
    options = parser.parse_args()
    products = read_products(options.data)
    if options.share < 1:
        products = products.sample(frac=options.share, random_state=0)
    substances = Checkpoints(paths.checkpoints()).substances
    print("| Products | Time | Mentions recognised |\n| --- | --- | --- |")
    for sample in (products.sample(frac=0.1, random_state=0), products):
        start = time.perf_counter()
        corpus, _ = build_corpus(sample, substances)
        seconds, share = time.perf_counter() - start, corpus.recognised / corpus.mentions
        print(f"| {len(sample):,} | {seconds:.0f} s | {share:.1%} |")


if __name__ == "__main__":
    main()
