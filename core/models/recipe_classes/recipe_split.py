"""Training, validation and test recipes, with near copies kept on one side."""

import zlib
from collections import defaultdict
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from core.arrays import Ints
from core.models.recipe_classes.recipe_words import stems
from core.vocabulary.tables import phrase_key

SHARES = np.array([0.65, 0.15, 0.2])  # the paper tests on a fifth, and has no validation set
MIN_JACCARD = 0.8  # the Jaccard index of two ingredient lists' words
_BANDS, _BAND = 16, 5  # so that a pair at MIN_JACCARD shares a band 998 times in 1,000
_COMPARED = 5  # earlier members of a band, which keeps the work linear
_LONGEST_SERIES = 30  # a title that more recipes share, such as "Untitled", names no dish


@dataclass(frozen=True, slots=True)
class RecipeSplit:
    """The positions of the recipes in each part."""

    train: Ints
    validation: Ints
    test: Ints

    @property
    def parts(self) -> tuple[Ints, Ints, Ints]:
        return self.train, self.validation, self.test


def near_copies(titles: Sequence[str], ingredients: Sequence[str]) -> Ints:
    """Return a group number for each recipe, shared if titles or most ingredient words agree."""
    words = [frozenset(stems(text)) for text in ingredients]
    named = defaultdict(list)
    for at, title in enumerate(titles):
        named[phrase_key(title)].append(at)
    series = (each for key, each in named.items() if key and len(each) <= _LONGEST_SERIES)
    pairs = [(each[0], at) for each in series for at in each]
    bands: defaultdict[Hashable, list[int]] = defaultdict(list)
    multipliers = np.random.default_rng(0).integers(2**63, size=_BANDS * _BAND, dtype=np.uint64)
    for at, own in enumerate(words):
        hashes = np.array([zlib.crc32(word.encode()) for word in own or [""]], dtype=np.uint64)
        signature = (hashes[:, None] * multipliers).min(axis=0).reshape(_BANDS, _BAND)
        members = [bands[band.tobytes()] for band in signature]
        others = {other for band in members for other in band[-_COMPARED:]}
        pairs += [(other, at) for other in others if _alike(own, words[other])]
        for band in members:
            band.append(at)
    ends = np.array(pairs, dtype=int).reshape(-1, 2).T
    links = coo_array((np.ones(len(pairs)), tuple(ends)), shape=(len(words), len(words)))
    return connected_components(links, directed=False)[1]


def split_groups(groups: Ints, labels: Ints) -> RecipeSplit:
    """Split by whole groups. Each, largest first, goes to the part that most lacks its class."""
    sizes = np.bincount(groups)
    members = np.split(np.argsort(groups, kind="stable"), sizes.cumsum()[:-1])
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    class_counts = np.zeros((labels.max() + 1, len(SHARES)))
    sides = np.zeros(len(labels), dtype=int)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        own = labels[members[group]]
        sides[members[group]] = side = (class_counts[np.bincount(own).argmax()] / SHARES).argmin()
        np.add.at(class_counts[:, side], own, 1)
    return RecipeSplit(*(np.flatnonzero(sides == side) for side in range(len(SHARES))))


def balanced(split: RecipeSplit, labels: Ints) -> RecipeSplit:
    """Subsample every part to equal numbers of each class."""
    random = np.random.default_rng(0)

    def cut(part: Ints) -> Ints:
        classes = [random.permutation(part[labels[part] == each]) for each in np.unique(labels)]
        return np.sort(np.concatenate([each[: min(map(len, classes))] for each in classes]))

    return RecipeSplit(*map(cut, split.parts))


def _alike(one: Set[str], other: Set[str]) -> bool:
    return len(one & other) >= MIN_JACCARD * len(one | other)
