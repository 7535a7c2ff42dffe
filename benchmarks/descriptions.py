"""A batch of descriptions, beside plain sentence-transformers with the same encoder."""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from core import paths
from core.analysis.analyst import Analyst
from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import MAX_TOKENS, MODEL
from core.models.common.metrics import average_precision
from core.sources.knowledge import Knowledge
from core.vocabulary.names import read_rows
from core.vocabulary.query import Query, opening

COUNT = 1000
NEWS = (
    "Inspectors said in alert {} that they had found it in a consignment at the border, and that "
    "laboratories are now testing other lots from the same supplier."
)


def described_hazards(models: Checkpoints, data: Path | None) -> list[tuple[int, str]]:
    """Public descriptions if there is data, and otherwise our own, each in several news items."""
    reported = np.flatnonzero(models.records.incidents).tolist()
    hazards = {at: models.substances[at] for at in reported}
    if data:
        knowledge = Knowledge.read(data)
        return [
            (at, opening(description.text))
            for at, hazard in hazards.items()
            for description in knowledge.descriptions([hazard.name])[:2]
        ][:COUNT]
    ours = dict(read_rows(paths.ROOT / "core" / "training" / "descriptions.txt"))
    pairs = cycle((at, ours[each.name]) for at, each in hazards.items() if each.name in ours)
    return [(at, f"{text} {NEWS.format(n)}") for n, (at, text) in enumerate(islice(pairs, COUNT))]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path)
    with tempfile.TemporaryDirectory() as home:
        analyst = Analyst(home=Path(home))
        models = analyst.models
        positions, texts = zip(*described_hazards(models, parser.parse_args().data), strict=True)
        plain = SentenceTransformer(MODEL, device="cpu")
        plain.max_seq_length = MAX_TOKENS

        def race(name: str, encode: Callable[[Sequence[str]], Floats]) -> None:
            encode(texts[:32])
            start = time.perf_counter()
            predicted = models.food_model.predict(encode(texts))
            seconds = time.perf_counter() - start
            score = average_precision(predicted, models.records.reported[list(positions)]).mean()
            print(f"| {name} | {seconds:.1f} s | {score:.3f} |")

        print(f"| {len(texts):,} descriptions | Time | MAP |\n| --- | --- | --- |")
        race("To foods, by plain sentence-transformers", lambda some: plain.encode(list(some)))
        race("To foods, by foodrisk's encoder", analyst.encoder.encode)
        start = time.perf_counter()
        answers = sum(1 for _ in analyst.substances([Query(text=text) for text in texts]))
        print(f"| To {answers:,} whole answers | {time.perf_counter() - start:.1f} s | |")


if __name__ == "__main__":
    main()
