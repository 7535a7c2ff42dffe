"""A batch of descriptions, beside plain sentence-transformers with the same encoder.

Both sides get the same texts, threads and truncation, and take turns, so that a busy spell on the
machine slows both. sentence-transformers has its defaults otherwise: 32-bit weights and batches of
32 texts sorted by length. foodrisk uses 8-bit weights for passages, so each side's MAP is shown.

On a busy machine torch's threads wait for each other, which flatters foodrisk. There, run this
under `taskset -c 0` with `--processor-time`.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from core import paths
from core.analysis.analyst import Analyst
from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import MAX_TOKENS, MODEL, THREADS
from core.models.common.metrics import average_precision
from core.sources.knowledge import Knowledge
from core.vocabulary.names import read_rows
from core.vocabulary.query import Query, opening

Clock = Callable[[], float]
NEWS = (
    "Inspectors said in alert {} that they had found it in a consignment at the border, and that "
    "laboratories are now testing other lots from the same supplier."
)


def described_hazards(models: Checkpoints, data: Path | None, count: int) -> list[tuple[int, str]]:
    """Public descriptions if there is data, and otherwise our own, each in several news items."""
    reported = np.flatnonzero(models.records.incidents).tolist()
    hazards = {at: models.substances[at] for at in reported}
    if data:
        knowledge = Knowledge.read(data)
        return [
            (at, opening(description.text))
            for at, hazard in hazards.items()
            for description in knowledge.descriptions([hazard.name])[:2]
        ][:count]
    ours = dict(read_rows(paths.ROOT / "core" / "models" / "text_embeddings" / "descriptions.txt"))
    pairs = cycle((at, ours[each.name]) for at, each in hazards.items() if each.name in ours)
    return [(at, f"{text} {NEWS.format(n)}") for n, (at, text) in enumerate(islice(pairs, count))]


def take_turns(
    jobs: Mapping[str, Callable[[], object]], runs: int, clock: Clock
) -> dict[str, list[float]]:
    """Return the seconds that each job took in each of `runs` rounds."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            start = clock()
            job()
            seconds[name].append(clock() - start)
    return seconds


def race(analyst: Analyst, described: list[tuple[int, str]], runs: int, clock: Clock) -> None:
    """Print the times of ranking foods for the texts, and of their whole answers."""
    models, texts = analyst.models, [text for _, text in described]
    reported = models.records.reported[[at for at, _ in described]]
    torch.set_num_threads(THREADS)
    plain = SentenceTransformer(MODEL, device="cpu")
    plain.max_seq_length = MAX_TOKENS
    queries = [Query(text=text) for text in texts]
    plain.encode(texts[:32])  # these two load everything
    list(analyst.substances(queries[:32]))
    scores: dict[str, str] = {}

    def rank(name: str, encode: Callable[[list[str]], Floats]) -> None:
        predicted = models.food_model.predict(encode(texts))
        scores[name] = f"{average_precision(predicted, reported).mean():.3f}"

    encoders: dict[str, Callable[[list[str]], Floats]] = {
        "sentence-transformers": plain.encode,
        "foodrisk": analyst.encoder.encode,
    }
    jobs: dict[str, Callable[[], object]] = {
        name: partial(rank, name, encode) for name, encode in encoders.items()
    }
    jobs["foodrisk, whole answers"] = lambda: [a.foods[:10] for a in analyst.substances(queries)]
    seconds = take_turns(jobs, runs, clock)
    baseline = statistics.median(seconds["sentence-transformers"])
    print(f"| {len(texts):,} texts, {THREADS} threads | Median of {runs} | Range | Speed | MAP |")
    print("|---|---|---|---|---|")
    for name, times in seconds.items():
        median = statistics.median(times)
        print(
            f"| {name} | {median:.1f} s | {min(times):.1f} to {max(times):.1f} s "
            f"| {baseline / median:.1f} times | {scores.get(name, '')} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="use the public descriptions in this folder")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--processor-time", action="store_true", help="instead of elapsed time")
    options = parser.parse_args()
    clock = time.process_time if options.processor_time else time.perf_counter
    with tempfile.TemporaryDirectory() as home:
        analyst = Analyst(home=Path(home))
        described = described_hazards(analyst.models, options.data, options.count)
        race(analyst, described, options.runs, clock)


if __name__ == "__main__":
    main()
