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
from core.models.recipe_duplicates.features import Profile, WordStatistics, word_hash
from core.models.recipe_duplicates.model import THRESHOLD

HASHES = 48  # of the ingredients, and as many of the instructions
ORDERS = 16  # by the ingredients, by the instructions, and by both: this many of each
MIN_LIKENESS = 0.4  # estimated Jaccard index
WITNESSES = 4  # earliest members that a newcomer must match, besides the least alike so far
PATIENCE = 6  # candidates that a group may turn down, and one more for each member

_MULTIPLIERS = np.random.default_rng(0).integers(1 << 32, size=HASHES, dtype=np.uint32) | 1
Signatures = NDArray[np.uint16]


@dataclass(frozen=True)
class Candidates:
    first: Ints
    second: Ints
    likeness: Floats


def find_candidates(lexicon: WordStatistics, profiles: Sequence[Profile]) -> Candidates:
    """Each pair once, the earlier recipe first."""
    foods, steps = _signatures(lexicon, profiles)
    listed = np.array([each.listed for each in profiles], dtype=bool)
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
        likeness = np.where(listed[first] & listed[second], mixed, by_steps)
        near = likeness >= MIN_LIKENESS
        found.append((first[near], second[near], likeness[near]))
    first, second, likeness = map(np.concatenate, zip(*found, strict=True))
    _, once = np.unique(first * len(profiles) + second, return_index=True)
    return Candidates(first[once], second[once], likeness[once])


def _signatures(
    lexicon: WordStatistics, profiles: Sequence[Profile]
) -> tuple[Signatures, Signatures]:
    @lru_cache(maxsize=1 << 16)
    def draws(stem: str) -> Floats:
        """A race of exponential times, which rare words tend to win: a weighted MinHash."""
        times = np.random.default_rng(word_hash(stem)).exponential(size=HASHES)
        return (times / lexicon.rarity_of(stem)).astype(np.float32)

    # A missing part keeps random values, which match nothing.
    shape = 2, len(profiles), HASHES
    foods, steps = np.random.default_rng(0).integers(1 << 16, size=shape, dtype=np.uint16)
    for at, profile in enumerate(profiles):
        if named := [draws(stem) for item in profile.items for stem in item.name]:
            foods[at] = np.min(named, axis=0).view(np.uint32) & 0xFFFF
        if len(profile.phrases):
            steps[at] = (profile.phrases[:, None] * _MULTIPLIERS).min(axis=0) >> 4 & 0xFFFF
    return foods, steps


def find_groups(
    count: int, candidates: Candidates, score: Callable[[int, int], float]
) -> Iterator[dict[int, float]]:
    """Each group's members, with the lowest score that each had on joining.

    A group grows from the likest pair outwards. A newcomer must be a duplicate of its earliest
    members and of the one least like them, so a chain of small changes does not make one group.
    """
    ends = np.concatenate([candidates.first, candidates.second])
    likeness = np.tile(candidates.likeness, 2)
    order = np.lexsort((-likeness, ends))
    neighbours = np.concatenate([candidates.second, candidates.first])[order]
    starts, likeness = np.searchsorted(ends[order], np.arange(count + 1)), likeness[order]
    seeds = np.flatnonzero(np.diff(starts))
    taken: set[int] = set()

    def around(at: int) -> Iterator[tuple[float, int]]:
        span = slice(starts[at], starts[at + 1])
        return zip((-likeness[span]).tolist(), neighbours[span].tolist(), strict=True)

    for seed in seeds[np.argsort(-likeness[starts[seeds]], kind="stable")].tolist():
        if seed not in taken and len(group := _grow(seed, around, score, taken)) > 1:
            taken.update(group)
            yield group


def _grow(
    seed: int,
    around: Callable[[int], Iterator[tuple[float, int]]],
    score: Callable[[int, int], float],
    taken: set[int],
) -> dict[int, float]:
    group, witnesses, weakest = {seed: 1.0}, [seed], seed
    waiting = list(around(seed))  # sorted, and so a heap
    seen = {seed, *(at for _, at in waiting)}
    refused = 0
    while waiting and refused < PATIENCE + len(group):
        if (newcomer := heapq.heappop(waiting)[1]) in taken:
            continue
        lowest = 1.0
        for witness in dict.fromkeys([*witnesses, weakest]):
            if (lowest := min(lowest, score(witness, newcomer))) < THRESHOLD:
                refused += 1
                break
        else:
            group[newcomer] = lowest
            witnesses = [*witnesses, newcomer][:WITNESSES]
            weakest = min(weakest, newcomer, key=group.__getitem__)
            for entry in around(newcomer):
                if entry[1] not in seen:
                    seen.add(entry[1])
                    heapq.heappush(waiting, entry)
    if len(group) > 1:
        group[seed] = group[witnesses[1]]
    return group
