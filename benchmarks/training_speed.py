"""Skip-ingredient beside gensim, and ALS beside implicit, as time to equal quality.

Run `python -m benchmarks.training_speed` after `foodrisk train`, whose intermediate results it
reads. Everything runs on one thread, and times are processor times.
"""

import argparse
import resource
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from core import paths
from core.arrays import Bools, Floats, Ints, largest
from core.models.common.als import Factors, fit_counts
from core.models.common.fitting import TrainingOptions
from core.models.common.peers import as_sentences, gensim_vectors, implicit_factors
from core.models.hazards.evaluate.collaborative import choose_settings, make_folds, repeated_pairs
from core.models.ingredient_embeddings.evaluate import neighbour_ranks
from core.models.ingredient_embeddings.skip_ingredient import fit_skip_ingredient
from core.models.training_context import TrainingContext

POOL = 3000  # the commonest ingredients, on which embeddings are scored
TOLERANCE = 0.002  # qualities this close are equal
REPEATS = 5  # of an ALS fit, which takes milliseconds


@dataclass(frozen=True, slots=True)
class Trial:
    setting: str
    seconds: float
    quality: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=paths.home() / "training")
    parser.add_argument("--labels", type=int, help="use only this many labels")
    arguments = parser.parse_args()
    context = TrainingContext(Path(), arguments.work, TrainingOptions())
    labels = min(arguments.labels or len(context.corpus), len(context.corpus))
    _one_thread()
    print(f"Embeddings from {labels:,} labels: variants and siblings found in the top 3\n")
    _race(*_embedding_trials(context, labels))
    print("\nALS on all incidents: AUC\n")
    _race(*_als_trials(context))
    print("\n| Labels | Skip-ingredient, seconds | Peak MB | MB before training |")
    print("| --- | --- | --- | --- |")
    for count in (labels // 10, labels):
        # A process of its own, since a peak cannot be reset.
        with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
            cost = pool.submit(_cost, *_sample(context, count), len(context.substances)).result()
        print("| {:,} | {:.1f} | {:.0f} | {:.0f} |".format(count, *cost))


def _race(ours: list[Trial], theirs: list[Trial]) -> None:
    """Every trial, then each side's quickest way to the best quality that both reach."""
    print("| Method | Seconds | Quality |\n| --- | --- | --- |")
    for trial in ours + theirs:
        print(f"| {trial.setting} | {trial.seconds:.3g} | {trial.quality:.3f} |")
    best = [max(trial.quality for trial in side) for side in (ours, theirs)]
    goal = min(best) - TOLERANCE
    mine, peer = (
        min(trial.seconds for trial in side if trial.quality >= goal) for side in (ours, theirs)
    )
    print(f"\nTo reach {goal:.3f}, we take {mine:.3g} s and the library takes {peer:.3g} s.")
    print(f"Our best is {best[0]:.3f}, and the library's is {best[1]:.3f}.")


def _embedding_trials(context: TrainingContext, labels: int) -> tuple[list[Trial], list[Trial]]:
    """The score is the one that our defaults were chosen on; gensim's are its own."""
    offsets, ingredients = _sample(context, labels)
    size = len(context.substances)
    pool = largest(np.bincount(ingredients, minlength=size), POOL)
    members = [context.substances[position] for position in pool]
    related = _equal(each.family for each in members) | _equal(
        each.lineage[-1] if each.lineage else each.id for each in members
    )
    asked = np.flatnonzero(related.any(axis=1))

    def trial(setting: str, fit: Callable[[], Floats]) -> Trial:
        start = time.process_time()
        vectors = fit()
        seconds = time.process_time() - start
        found = (neighbour_ranks(vectors[pool], asked) <= 3) & related[asked]
        return Trial(setting, seconds, found.any(axis=1).mean())

    ours = partial(fit_skip_ingredient, offsets, ingredients, size, context.options)
    theirs = partial(gensim_vectors, as_sentences(offsets, ingredients), size, context.options.seed)
    ours(epochs=1)  # torch's optimisers import a great deal when first used
    return (
        [trial(f"Skip-ingredient, epochs: {n}", partial(ours, epochs=n)) for n in (1, 25, 50)],
        [
            trial(f"gensim {name}, epochs: {n}", partial(theirs, epochs=n, skip_gram=skip_gram))
            for name, skip_gram, ladder in (("CBOW", False, (1, 2, 5)), ("skip-gram", True, (1,)))
            for n in ladder
        ],
    )


def _als_trials(context: TrainingContext) -> tuple[list[Trial], list[Trial]]:
    """Both solve the same problem, with the settings that suit the library best."""
    fold = make_folds(repeated_pairs(context.records.reported), context.options.seed)[0]
    settings = asdict(choose_settings(fold, implicit_factors, context.options.seed))

    def trial(name: str, fit: Callable[..., Factors], iterations: int) -> Trial:
        seconds, qualities = [], []
        for seed in range(REPEATS):
            start = time.process_time()
            factors = fit(fold.counts, **settings, iterations=iterations, seed=seed)
            seconds.append(time.process_time() - start)
            qualities.append(fold.auc(factors.scores, fold.test).mean())
        return Trial(f"{name}, iterations: {iterations}", min(seconds), float(np.mean(qualities)))

    ladder = (1, 2, 3, 5, 8, 15)
    return (
        [trial("Our ALS", fit_counts, iterations) for iterations in ladder],
        [trial("implicit", implicit_factors, iterations) for iterations in ladder],
    )


def _cost(offsets: Ints, ingredients: Ints, size: int) -> tuple[float, float, float]:
    """Seconds, and peak megabytes after and before."""
    _one_thread()
    fit_skip_ingredient(
        offsets[:100], ingredients[: offsets[99]], size, TrainingOptions(), epochs=1
    )
    before, start = _peak_megabytes(), time.process_time()
    fit_skip_ingredient(offsets, ingredients, size, TrainingOptions())
    return time.process_time() - start, _peak_megabytes(), before


def _sample(context: TrainingContext, count: int) -> tuple[Ints, Ints]:
    lengths = np.diff(context.corpus.offsets)
    kept = np.random.default_rng(0).permutation(len(lengths)) < count
    return np.append(0, lengths[kept].cumsum()), context.corpus.substances[np.repeat(kept, lengths)]


def _equal(keys: Iterable[str]) -> Bools:
    codes = pd.factorize(np.array(list(keys)))[0]
    return (codes[:, None] == codes) & ~np.eye(len(codes), dtype=bool)


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes


def _one_thread() -> None:
    threadpool_limits(1)
    torch.set_num_threads(1)


if __name__ == "__main__":
    main()
