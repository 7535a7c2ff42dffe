"""Parse a recipe's ingredient lines into names and amounts, and align two recipes' lines."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.vocabulary.tables import entries, read_table, singular, words

MAX_FUZZY_LINES = 60  # lines of a recipe that are compared with every line of the other
MIN_SIMILARITY = 0.45
ROUNDING = 0.08  # amounts this near are the same, as a cup and 250 ml are

NUMBER = re.compile(
    r"(?<!\d)(?:(?:(\d{1,4})[ -])?(\d{1,3}) ?/ ?([1-9]\d{0,2})|(\d{0,5}[.,]\d{1,3}|\d{1,5}))(?!\d)"
)
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_RANGE = re.compile(rf"[ -]*+(?:(?:to|or|\u2013) ?)?(?:{NUMBER.pattern})?[ -]*+([a-z]*)")
_PACK = re.compile(r" ?(?:\(|x ?)(?=[\d.])")
_ASIDE = re.compile(r"\([^()]*\)")
_NOT_FOOD = re.compile(r"(?:special )?equipment\b|\*|available at|[^\d]*:$")
_DIGITS = re.compile(r"\d+")

_WORDS = [
    (row["kind"], row["value"], singular(word))
    for row in read_table("ingredient_words.csv", __file__)
    for word in entries(row["words"])
]
UNITS = {word: (kind, float(size)) for kind, size, word in _WORDS if kind in ("volume", "weight")}
_SPELLINGS = {word: singular(usual) for kind, usual, word in _WORDS if kind == "spelling"}
_NO_NAME = {word for kind, _, word in _WORDS if kind != "spelling"}


@dataclass(frozen=True, slots=True)
class IngredientLine:
    """What one line names, and how much of it."""

    name: tuple[str, ...]  # sorted stems; none for a heading, a note or equipment
    amount: float  # millilitres, grams or a count; 0 where none is given
    measure: str  # "volume", "weight", "count", or "" without an amount


def log_ratio(first: IngredientLine, second: IngredientLine) -> float | None:
    """Return the logarithm of the ratio of the amounts, or None if they are not comparable."""
    comparable = first.amount and second.amount and first.measure == second.measure
    return math.log(first.amount / second.amount) if comparable else None


def stems(text: str) -> list[str]:
    """Return the text's words in the singular and in one spelling, without digits."""
    return [_stem(word) for word in words(_DIGITS.sub(" ", text))]


def naming_stems(text: str) -> list[str]:
    """Return the stems that can name a food: no units, and no words for size or preparation."""
    return [stem for stem in stems(text) if len(stem) > 1 and stem not in _NO_NAME]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    stem = singular(word)
    return _SPELLINGS.get(stem, stem)


@lru_cache(maxsize=1 << 17)  # the same lines recur across a collection
def parse_ingredient_line(line: str) -> IngredientLine:
    """Parse a line such as "2 cups flour, sifted"."""
    text = " ".join(_FRACTION.sub(_spelt_out, line.lower()).split())
    if _NOT_FOOD.match(text):
        return IngredientLine((), 0, "")
    parts = (naming_stems(part) for part in _ASIDE.sub(" ", text).split(","))
    return IngredientLine(tuple(sorted(set(next(filter(None, parts), [])))), *_amount(text))


def value_of(number: re.Match[str]) -> float:
    """Return the value of a match of `NUMBER`, such as 1.5 for "1 1/2"."""
    whole, above, below, decimal = number.groups()
    if not decimal:
        return int(whole or 0) + int(above) / int(below)
    return float(re.sub(r",(?=\d{3})", "", decimal).replace(",", "."))


def _spelt_out(fraction: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKD", fraction[0]).replace("\u2044", "/")


def _amount(text: str) -> tuple[float, str]:
    if not (number := NUMBER.search(text)):
        return 0, ""
    count, at = value_of(number), number.end()
    if (pack := _PACK.match(text, at)) and (inner := NUMBER.match(text, pack.end())):
        measure, size = _unit(text, inner.end())  # as in '2 (14 ounce) cans'
        return count * (value_of(inner) * size if measure != "count" else 1), measure
    measure, size = _unit(text, at)
    return count * size, measure


def _unit(text: str, at: int) -> tuple[str, float]:
    following = _RANGE.match(text, at)
    return UNITS.get(singular(following[5]) if following else "", ("count", 1))


def align(
    first: Sequence[IngredientLine],
    second: Sequence[IngredientLine],
    weight: Callable[[str], float],
) -> list[tuple[int, int]]:
    """Return (position in first, position in second) for matching lines, each used at most once.

    Lines with the same name and amount are matched first, then the same name, then similar names.
    `weight` gives a stem's importance.
    """
    left = {at: item for at, item in enumerate(first) if item.name}
    right = {at: item for at, item in enumerate(second) if item.name}
    pairs = []
    keys: tuple[Callable[[IngredientLine], object], ...] = (
        lambda item: item,
        lambda item: item.name,
    )
    for key in keys:
        waiting = defaultdict(list)
        for at, item in reversed(right.items()):
            waiting[key(item)].append(at)
        for at, item in list(left.items()):
            if same := waiting.get(key(item)):
                pairs.append((at, same.pop()))
                del left[at], right[pairs[-1][1]]
    for _, _, at, other in sorted(_similar_pairs(left, right, weight), reverse=True):
        if at in left and other in right:
            pairs.append((at, other))
            del left[at], right[other]
    return pairs


def _similar_pairs(
    left: dict[int, IngredientLine],
    right: dict[int, IngredientLine],
    weight: Callable[[str], float],
) -> Iterator[tuple[float, tuple[str, ...], int, int]]:
    others = [(at, set(item.name)) for at, item in list(right.items())[:MAX_FUZZY_LINES]]
    for at, item in list(left.items())[:MAX_FUZZY_LINES]:
        for other, name in others:
            if shared := name.intersection(item.name):
                sizes = math.fsum(map(weight, item.name)) * math.fsum(map(weight, name))
                similarity = math.fsum(map(weight, shared)) / math.sqrt(sizes)
                if similarity >= MIN_SIMILARITY:
                    yield similarity, tuple(sorted(shared)), at, other
