"""Choose the ingredient names that are fit for the vocabulary.

Real statements hold typos, lost commas and stray commas. Each leaves a name that is far rarer than
the wording it comes from, so the table itself shows which names to leave out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.vocabulary.label.label_words import wording
from core.vocabulary.label.mentions import Mention, read_mentions
from core.vocabulary.label.parser import MAX_STATEMENT

MIN_BRANDS = 3
_MAX_WORDS = 11
_TYPO_RATIO = 20  # How many times commoner the right wording is than each kind of slip.
_WORD_RATIO = 8
_COMMA_RATIO = 20
_CUT_SHORT_RATIO = 100
_RARE_WORD = 250  # A word used by more brands than this is spelt as meant.

_NAME = re.compile(r"[a-z][a-z0-9' &-]+[a-z0-9]")
_AFFIX = re.compile(r"^(?:[rd]e(?=hyd)|un|non|mono|di|tri|bi)|(?:[ai]te|ide|[ao]se)?s?$")
_UNFINISHED = re.compile(rf"(?:^| ){wording('unfinished')}$|^{wording('no name')}$")


@dataclass
class _Usage:
    products: Counter[str] = field(default_factory=Counter)
    brands: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    neighbours: Counter[str] = field(default_factory=Counter)  # "a|b" for each "a, b" or "a (b"


def ingredient_names(products: pd.DataFrame) -> Counter[str]:
    """Clean names, each with the number of products that spell it out in full."""
    usage = _usage(products)
    brands = {name: len(owners) for name, owners in usage.brands.items()}
    names = [
        name
        for name, count in brands.items()
        if count >= MIN_BRANDS
        and _NAME.fullmatch(name)
        and name.count(" ") < _MAX_WORDS
        and not _UNFINISHED.search(name)
    ]
    slips = _misspelt(names, usage) | _cut_short(names, brands) | _misplaced_commas(usage)
    return Counter({name: usage.products[name] for name in sorted(names) if name not in slips})


def _usage(products: pd.DataFrame) -> _Usage:
    owners: defaultdict[str, list[str]] = defaultdict(list)
    for statement, brand in zip(products["statement"], products["brand"], strict=True):
        if len(statement) <= MAX_STATEMENT:
            owners[statement].append(brand_key(brand))
    usage = _Usage()
    for statement, brands in owners.items():
        mentions = _flatten(read_mentions(statement)[0])
        for name in {mention.text for mention in mentions if not mention.guesses}:
            usage.products[name] += len(brands)
            usage.brands[name].update(brands)
        pairs = list(map("|".join, pairwise(mention.text for mention in mentions)))
        usage.neighbours.update(pairs * len(brands))
    return usage


def _flatten(mentions: Iterable[Mention]) -> list[Mention]:
    flat = []
    for mention in mentions:
        flat.append(mention)
        if mention.parts:
            flat += _flatten(mention.parts)
    return flat


def brand_key(brand: str) -> str:
    """One key for "The Kroger Co." and "KROGER"."""
    words = re.findall(r"\w+", brand.lower().replace("'", "").replace(".", ""))
    forms = ("the", "inc", "incorporated", "llc", "ltd", "co", "company", "corp", "corporation")
    return "".join(word for word in words if word not in forms)


def _misspelt(names: Sequence[str], usage: _Usage) -> set[str]:
    """Names with a rare word that is one slip, or a lost ending, from a far commoner name's."""
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for name, brands in usage.brands.items():
        for word in name.split():
            owners[word] |= brands
    common = [word for word, brands in owners.items() if len(brands) > _RARE_WORD]
    intended = {
        word: _intended(word, common)
        for word in {word for name in names for word in name.split()}
        if len(owners[word]) <= _RARE_WORD and word.isalpha()
    }
    slips = set()
    for name in names:
        words = name.split()
        for index, word in enumerate(words):
            for other in intended.get(word, ()):
                if len(words) == 1 and len(word) == len(other) < 9:
                    continue  # Too often another food: mullet and millet, custard and mustard.
                meant = " ".join([*words[:index], other, *words[index + 1 :]])
                ratio = len(usage.brands.get(meant, ())) / len(usage.brands[name])
                # Between long words a likeness is seldom chance, so a rare word is proof enough.
                rare = len(owners.get(other, ())) >= _WORD_RATIO * len(owners[word])
                if ratio >= _TYPO_RATIO or (ratio >= 1 and rare and len(word) > 5):
                    slips.add(name)
    return slips


def _intended(word: str, common: Sequence[str]) -> list[str]:
    """What a rare word may be a slip for. Short words differ by one letter all the time."""
    distance = 0 if len(word) < 5 else 1 if len(word) < 10 else 2
    near = process.extract(word, common, scorer=OSA.distance, score_cutoff=distance, limit=None)
    others = [
        *(other for other, _, _ in near),
        *(other for other in common if other.startswith(word)),
        word.replace("m", "rn"),  # Many statements are scanned.
        *(f"{word[:cut]} {word[cut:]}" for cut in range(3, len(word) - 2)),
    ]
    return [other for other in others if _stem(other) != _stem(word)]


def _stem(word: str) -> str:
    """Affixes are meant: rehydrated is no slip for dehydrated, nor nitrate for nitrite."""
    return _AFFIX.sub("", word)


def _misplaced_commas(usage: _Usage) -> set[str]:
    """Names made by a lost comma ("salt enzymes") or, mostly, by a stray one ("high fructose")."""
    slips = set()
    broken: Counter[str] = Counter()
    for pair, count in usage.neighbours.items():
        whole = pair.replace("|", " ")
        if count >= _COMMA_RATIO * usage.products[whole] > 0:
            slips.add(whole)
        elif usage.products[whole] >= _COMMA_RATIO * count:
            broken.update(dict.fromkeys(pair.split("|"), count))
    return slips | {name for name, count in broken.items() if 3 * count >= usage.products[name]}


def _cut_short(names: Sequence[str], brands: dict[str, int]) -> set[str]:
    """Names that are the start or end of a far commoner name: "citric", "fructose corn syrup"."""
    longest: Counter[str] = Counter()
    for name in names:
        words = name.split()
        for cut in range(1, len(words)):
            for piece in (" ".join(words[:cut]), " ".join(words[cut:])):
                longest[piece] = max(longest[piece], brands[name])
    return {name for name in names if longest[name] >= _CUT_SHORT_RATIO * brands[name]}
