"""Names that are no food, though the topic gate, which also serves substances, lets them pass."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from core.arrays import Floats
from core.models.common.encoder import Encoder
from core.vocabulary.names import read_rows
from core.vocabulary.tables import singular, words

_ROWS = read_rows(Path(__file__).with_name("non_foods.txt"))
_ENDINGS, _MEANINGS, _CODE_WORDS = (
    [name for row in _ROWS if row[0] == group for name in row[1:]]
    for group in ("ending", "meaning", "code")
)
_STEMMED_ENDINGS = tuple(f" {' '.join(map(singular, words(name)))}" for name in _ENDINGS)
_NEAR, _NEARER_THAN_FOOD = 0.62, 0.2  # cosines
_LONGEST_PREFIX = 4  # letters that are joined to a code's digits, as in HFCS-55
_JOINED = re.compile(rf"\b[a-z]{{1,{_LONGEST_PREFIX}}}[-_./]?(?=\d)|(?<=\d)[a-z]{{1,3}}\b")
_SIZE = re.compile(r"\b\d+ ?(?:k?g|[mc]?l|litres?|lbs?|oz|[mc]m)\b")


def is_code(name: str) -> bool:
    """A number with no word beside it that could name a food."""
    rest = words(_JOINED.sub(" ", name.casefold()))
    named = any(len(word) > 2 and word.isalpha() and word not in _CODE_WORDS for word in rest)
    return any(map(str.isdigit, name)) and not named


def ends_in_non_food(name: str) -> bool:
    stems = map(singular, words(_SIZE.sub("", name.casefold())))
    return f" {' '.join(stems)}".endswith(_STEMMED_ENDINGS)


def means_non_food(vector: Floats, foods: Floats, encoder: Encoder) -> bool:
    nearest = (_vectors(encoder.encode) @ vector).max()
    return bool(nearest >= max(_NEAR, (foods @ vector).max() + _NEARER_THAN_FOOD))


@lru_cache(maxsize=1)
def _vectors(encode: Callable[[list[str]], Floats]) -> Floats:
    return encode([*_ENDINGS, *_MEANINGS])
