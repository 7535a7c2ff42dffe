"""Groups of duplicates in a collection, scoring a bounded number of pairs for each recipe.

Recipes are sorted in many orders of their MinHashes, as in an LSH forest, and only neighbours in
some order are candidates. Unlike buckets, that stays linear when thousands of recipes are alike.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.models.recipe_duplicates.features import ParsedRecipe, WordStatistics, word_hash
from core.models.recipe_duplicates.model import THRESHOLD

HASHES = 48  # of the ingredients, and as many of the instructions
ORDERS = 16  # by the ingredients, by the instructions, and by both: this many of each
MIN_SIMILARITY = 0.4  # estimated Jaccard index
CHECKED_MEMBERS = 4  # earliest members that a candidate must match, besides the weakest one
MAX_REJECTIONS = 6  # after this many, plus one for each member, a group stops growing

_MULTIPLIERS = np.random.default_rng(0).integers(1 << 32, size=HASHES, dtype=np.uint32) | 1
Signatures = NDArray[np.uint16]


@dataclass(frozen=True)
class CandidatePairs:
    """Pairs of recipe positions that are worth scoring, with their estimated similarity."""

    first: Ints
    second: Ints
    similarity: Floats


def find_candidates(lexicon: WordStatistics, recipes: Sequence[ParsedRecipe]) -> CandidatePairs:
    """Find similar pairs by MinHash. Each is listed once, with the earlier recipe first."""
    foods, steps = _signatures(lexicon, recipes)
    listed = np.array([each.listed for each in recipes], dtype=bool)
    random = np.random.default_rng(0)
    found = []
    for parts in [(foods,) * 4, (steps,) * 4, (foods, foods, steps, steps)] * ORDERS:
        columns = zip(parts, random.choice(HASHES, 4, replace=False), strict=True)
        keys = np.stack([part[:, column] for part, column in columns][::-1], axis=1).view("<u8")
        order = np.lexsort((random.random(len(keys)), keys[:, 0]))
        first, second = np.minimum(order[:-1], order[1:]), np.maximum(order[:-1], order[1:])
        by_foods = (foods[first] == foods[second]).mean(axis=1)
        by_steps = (steps[first] == steps[second]).mean(axis=1)
        # Many drinks share their instructions word for word, so those alone do not suffice.
        mixed = np.maximum(0.7 * by_foods + 0.3 * by_steps, 0.8 * by_foods)
        similarity = np.where(listed[first] & listed[second], mixed, by_steps)
        near = similarity >= MIN_SIMILARITY
        found.append((first[near], second[near], similarity[near]))
    first, second, similarity = map(np.concatenate, zip(*found, strict=True))
    _, once = np.unique(first * len(recipes) + second, return_index=True)
    return CandidatePairs(first[once], second[once], similarity[once])


def _signatures(
    lexicon: WordStatistics, recipes: Sequence[ParsedRecipe]
) -> tuple[Signatures, Signatures]:
    @lru_cache(maxsize=1 << 16)
    def draws(stem: str) -> Floats:
        """Draw exponential values that tend to be smaller for rare words: a weighted MinHash."""
        times = np.random.default_rng(word_hash(stem)).exponential(size=HASHES)
        return (times / lexicon.rarity_of(stem)).astype(np.float32)

    # A missing part keeps random values, which match nothing.
    shape = 2, len(recipes), HASHES
    foods, steps = np.random.default_rng(0).integers(1 << 16, size=shape, dtype=np.uint16)
    for at, parsed in enumerate(recipes):
        if named := [draws(stem) for item in parsed.items for stem in item.name]:
            foods[at] = np.min(named, axis=0).view(np.uint32) & 0xFFFF
        if len(parsed.phrases):
            steps[at] = (parsed.phrases[:, None] * _MULTIPLIERS).min(axis=0) >> 4 & 0xFFFF
    return foods, steps


def find_groups(
    count: int, candidates: CandidatePairs, score: Callable[[int, int], float]
) -> Iterator[dict[int, float]]:
    """Yield each group, as a map from its members to the lowest score that each had on joining.

    A group grows from its most similar pair. A candidate must be a duplicate of its earliest
    members and of the one least like them, so a chain of small changes does not make one group.
    """
    ends = np.concatenate([candidates.first, candidates.second])
    similarity = np.tile(candidates.similarity, 2)
    order = np.lexsort((-similarity, ends))
    neighbours = np.concatenate([candidates.second, candidates.first])[order]
    starts, similarity = np.searchsorted(ends[order], np.arange(count + 1)), similarity[order]
    seeds = np.flatnonzero(np.diff(starts))
    taken: set[int] = set()

    def neighbours_of(at: int) -> Iterator[tuple[float, int]]:
        span = slice(starts[at], starts[at + 1])
        return zip((-similarity[span]).tolist(), neighbours[span].tolist(), strict=True)

    for seed in seeds[np.argsort(-similarity[starts[seeds]], kind="stable")].tolist():
        if seed not in taken and len(group := _grow(seed, neighbours_of, score, taken)) > 1:
            taken.update(group)
            yield group


def _grow(
    seed: int,
    neighbours_of: Callable[[int], Iterator[tuple[float, int]]],
    score: Callable[[int, int], float],
    taken: set[int],
) -> dict[int, float]:
    group, checked, weakest = {seed: 1.0}, [seed], seed
    waiting = list(neighbours_of(seed))  # sorted, and so a heap
    seen = {seed, *(at for _, at in waiting)}
    rejections = 0
    while waiting and rejections < MAX_REJECTIONS + len(group):
        if (candidate := heapq.heappop(waiting)[1]) in taken:
            continue
        lowest = 1.0
        for member in dict.fromkeys([*checked, weakest]):
            if (lowest := min(lowest, score(member, candidate))) < THRESHOLD:
                rejections += 1
                break
        else:
            group[candidate] = lowest
            checked = [*checked, candidate][:CHECKED_MEMBERS]
            weakest = min(weakest, candidate, key=group.__getitem__)
            for entry in neighbours_of(candidate):
                if entry[1] not in seen:
                    seen.add(entry[1])
                    heapq.heappush(waiting, entry)
    if len(group) > 1:
        group[seed] = group[checked[1]]
    return group
