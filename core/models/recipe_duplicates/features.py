"""What is measured of a pair of recipes: the paper's four similarities (section 3.1), and more.

Each of the four is 1 for a perfect match, and 0 for none or where either recipe lacks that part.
The others tell a copy from a variant, which the paper's errors are (its figure 3): whether an
ingredient that differs is a main one, and whether the amounts keep their proportions.
"""

import math
import statistics
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.models.recipe_duplicates.ingredient_lines import (
    ROUNDING,
    IngredientLine,
    align,
    log_ratio,
    naming_stems,
    parse_ingredient_line,
    stems,
)
from core.models.recipe_duplicates.scdv import Scdv
from core.sources.recipes import Recipe
from core.vocabulary.tables import words

PAPER = INSTRUCTIONS, PHOTO, INGREDIENTS, AUTHOR = range(4)  # the first features
SHARED_FOODS, SHARED_TITLE, SHARED_PHRASES, AMOUNTS_APART = range(4, 8)
UNLIKE_PHOTOS = 0.5  # the cosine below which photos say no more than a missing one does
UNKNOWN_PROMINENCE = 0.15  # most unknown words are brands
MIN_KNOWN_WORDS = 3
MIN_KNOWN_SHARE = 0.6
TYPICAL_PIECE = 50  # grams, for a line that counts pieces
_ANONYMOUS = {"anon", "anonymous", "unknown", "n a", "na", "nan", "none", "null", "admin", "guest"}


@dataclass(frozen=True, slots=True, eq=False)
class ParsedRecipe:
    """A recipe's words and ingredient lines, ready to be compared."""

    title: tuple[str, ...]
    items: tuple[IngredientLine, ...]  # one for each ingredient line
    steps: Ints  # the known words of the instructions
    phrases: NDArray[np.uint32]  # sorted hashes of their pairs of adjacent words
    readable: bool  # whether enough of its words are known for it to be an English recipe

    @property
    def listed(self) -> bool:
        """Whether the recipe has a list of ingredients."""
        return any(item.name for item in self.items)


@dataclass(frozen=True)
class WordStatistics:
    """The known word stems, with one row for each in every array."""

    words: NDArray[Any]
    rarity: Floats  # IDF among ingredient lists and titles
    prominence: Floats  # how often a recipe that has this ingredient is named after it
    scdv: Scdv

    def parse(self, recipe: Recipe) -> ParsedRecipe:
        """Stem the recipe's text and parse its ingredient lines."""
        items = tuple(map(parse_ingredient_line, recipe.ingredients))
        steps = stems(recipe.instructions)
        named = [stem for item in items for stem in item.name]
        known = [self._ids[stem] for stem in steps if stem in self._ids]
        recognised = [*known, *(self._ids[stem] for stem in named if stem in self._ids)]
        hashes = np.array(list(map(word_hash, steps)), dtype=np.uint32)
        return ParsedRecipe(
            tuple(sorted(set(naming_stems(recipe.title)))),
            items,
            np.array(known, dtype=np.int16),
            np.unique(hashes[:-1] * np.uint32(0x9E3779B1) + hashes[1:]),
            len(set(recognised)) >= MIN_KNOWN_WORDS
            and len(recognised) >= MIN_KNOWN_SHARE * (len(steps) + len(named)),
        )

    def rarity_of(self, stem: str) -> float:
        """Return the stem's IDF, or the median IDF if it is unknown."""
        return self._rarity.get(stem, self._default_rarity)

    def prominence_of(self, stem: str) -> float:
        """Return the share of recipes with this ingredient that name it in their title."""
        return self._prominence.get(stem, UNKNOWN_PROMINENCE)

    def stems_of(self, word_ids: Ints) -> set[str]:
        """Return the distinct stems at these positions of `words`."""
        return set(self.words[word_ids].tolist())

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words.tolist())}

    @cached_property
    def _rarity(self) -> dict[str, float]:
        return dict(zip(self._ids, self.rarity.tolist(), strict=True))

    @cached_property
    def _default_rarity(self) -> float:
        return float(np.median(self.rarity))

    @cached_property
    def _prominence(self) -> dict[str, float]:
        return dict(zip(self._ids, self.prominence.tolist(), strict=True))


@lru_cache(maxsize=1 << 16)
def word_hash(stem: str) -> int:
    """Hash a stem to 32 bits, the same in every process."""
    return zlib.crc32(stem.encode())


def photo_similarity(cosine: float) -> float:
    """Rescale the cosine of two photo embeddings to the range 0 to 1."""
    return min(max((cosine - UNLIKE_PHOTOS) / (1 - UNLIKE_PHOTOS), 0), 1)


def author_key(author: str) -> str:
    """Normalise an author's name. Returns "" for a placeholder such as "anonymous"."""
    key = " ".join(words(author))
    return "" if key in _ANONYMOUS else key


def text_features(lexicon: WordStatistics, first: ParsedRecipe, second: ParsedRecipe) -> Floats:
    """Return a pair's features, the same in either order. Those of photo and author are 0."""
    if _order(first) > _order(second):  # ties in the alignment fall one way
        first, second = second, first
    pairs = align(first.items, second.items, lexicon.rarity_of)
    names = [{item.name for item in each.items if item.name} for each in (first, second)]
    foods = [{stem for name in each for stem in name} for each in names]
    phrases, *steps = _step_features(first, second)
    apart, *amounts = _amount_features([(first.items[at], second.items[to]) for at, to in pairs])
    if all(names):
        left = _unmatched_features(lexicon, first, {at for at, _ in pairs}, foods[1], second)
        right = _unmatched_features(lexicon, second, {at for _, at in pairs}, foods[0], first)
        sides = [*map(min, left, right), *map(max, left, right)]
    else:
        sides = [0.0] * 16
    features = [
        _instruction_similarity(lexicon, first, second),
        0,
        len(names[0] & names[1]) / max(len(names[0] | names[1]), 1),
        0,
        _overlap(lexicon, *foods),
        _overlap(lexicon, set(first.title), set(second.title)),
        phrases,
        apart,
        all(names),
        math.log1p(min(map(len, names))) / 2,
        bool(first.title and second.title),
        *sides,
        *amounts,
        *steps,
        *_foods_in_steps(lexicon, first, second, foods),
    ]
    return np.array(features, dtype=np.float32)


def _order(parsed: ParsedRecipe) -> list[tuple[tuple[str, ...], float]]:
    return [(item.name, item.amount) for item in parsed.items]


def _instruction_similarity(
    lexicon: WordStatistics, first: ParsedRecipe, second: ParsedRecipe
) -> float:
    """Return 1 less the scaled distance of the SCDV vectors, so that unrelated ones give 0."""
    if not (len(first.steps) and len(second.steps)):
        return 0
    apart = lexicon.scdv.embed(first.steps) - lexicon.scdv.embed(second.steps)
    return max(1 - math.sqrt(apart @ apart / 2), 0)


def _overlap(lexicon: WordStatistics, first: set[str], second: set[str]) -> float:
    either = math.fsum(map(lexicon.rarity_of, first | second))
    return math.fsum(map(lexicon.rarity_of, first & second)) / either if either else 0


def _unmatched_features(
    lexicon: WordStatistics,
    own: ParsedRecipe,
    paired: set[int],
    other_foods: set[str],
    other: ParsedRecipe,
) -> list[float]:
    """Measure the number, bulk and prominence of the ingredients that only `own` has."""
    lines = [item for item in own.items if item.name]
    unpaired = [item for at, item in enumerate(own.items) if item.name and at not in paired]
    new = [item for item in unpaired if not other_foods.issuperset(item.name)]
    lacking = {stem for item in lines for stem in item.name} - other_foods
    unmentioned = lacking - lexicon.stems_of(other.steps) if lacking else lacking
    in_title = lacking.intersection(own.title).difference(other.title)
    return [
        math.log1p(len(new)),
        2 * len(unpaired) / len(lines),
        2
        * math.sqrt(
            sum(map(_approximate_grams, new)) / max(sum(map(_approximate_grams, lines)), 1)
        ),
        2 * max(map(lexicon.prominence_of, lacking), default=0),
        2 * max(map(lexicon.prominence_of, unmentioned), default=0),
        math.log1p(2 * math.fsum(map(lexicon.prominence_of, unmentioned))),
        math.log1p(math.fsum(map(lexicon.rarity_of, lacking))) / 2,
        2 * max(map(lexicon.prominence_of, in_title), default=0),
    ]


def _approximate_grams(item: IngredientLine) -> float:
    return item.amount * (TYPICAL_PIECE if item.measure == "count" else 1)


def _amount_features(pairs: list[tuple[IngredientLine, IngredientLine]]) -> list[float]:
    """Measure how far the paired amounts are from sharing one scale factor."""
    ratios = [ratio for pair in pairs if (ratio := log_ratio(*pair)) is not None]
    if len(ratios) < 2:
        return [0] * 5
    scale = statistics.median(ratios)
    gaps = sorted(min(abs(ratio - scale), 1.2) for ratio in ratios)
    changed = sum(gap > ROUNDING for gap in gaps)
    return [2 * gaps[-2], gaps[-1], 2 * changed / len(gaps), 4 * statistics.fmean(gaps), 1]


def _step_features(first: ParsedRecipe, second: ParsedRecipe) -> list[float]:
    fewer, more = sorted([len(first.phrases), len(second.phrases)])
    if not fewer:
        return [0] * 5
    shared = len(np.intersect1d(first.phrases, second.phrases, assume_unique=True))
    return [shared / fewer, shared / more, fewer / more, math.log(fewer) / 4, 1]


def _foods_in_steps(
    lexicon: WordStatistics, first: ParsedRecipe, second: ParsedRecipe, foods: list[set[str]]
) -> list[float]:
    """Measure the main foods that only one recipe mentions, which works without lists too."""
    mentioned = [
        lexicon.stems_of(each.steps).union(listed, each.title)
        for each, listed in zip((first, second), foods, strict=True)
    ]
    alone = (mentioned[0] - mentioned[1], mentioned[1] - mentioned[0])
    return sorted(2 * max(map(lexicon.prominence_of, each), default=0) for each in alone)
