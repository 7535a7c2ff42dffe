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
from core.vocabulary.label.mentions import LabelMention, read_mentions
from core.vocabulary.label.parser import MAX_STATEMENT

MIN_BRANDS = 3
_MAX_WORDS = 11
_TYPO_RATIO = 20  # How many times commoner the right wording is than each kind of mistake.
_WORD_RATIO = 8
_COMMA_RATIO = 20
_CUT_SHORT_RATIO = 100
_RARE_WORD = 250  # A word used by more brands than this is taken to be spelt correctly.

_NAME = re.compile(r"[a-z][a-z0-9' &-]+[a-z0-9]")
_AFFIX = re.compile(r"^(?:[rd]e(?=hyd)|un|non|mono|di|tri|bi)|(?:[ai]te|ide|[ao]se)?s?$")
_UNFINISHED = re.compile(rf"(?:^| ){wording('unfinished')}$|^{wording('no name')}$")


@dataclass
class _NameCounts:
    products: Counter[str] = field(default_factory=Counter)
    brands: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    neighbours: Counter[str] = field(default_factory=Counter)  # "a|b" for each "a, b" or "a (b"


def ingredient_names(products: pd.DataFrame) -> Counter[str]:
    """Return the clean ingredient names, each with the number of products that list it in full.

    `products` has the text columns `statement` and `brand`.
    """
    counts = _count_names(products)
    brands = {name: len(brands_of) for name, brands_of in counts.brands.items()}
    names = [
        name
        for name, count in brands.items()
        if count >= MIN_BRANDS
        and _NAME.fullmatch(name)
        and name.count(" ") < _MAX_WORDS
        and not _UNFINISHED.search(name)
    ]
    mistakes = _misspelt(names, counts) | _cut_short(names, brands) | _misplaced_commas(counts)
    return Counter({name: counts.products[name] for name in sorted(names) if name not in mistakes})


def _count_names(products: pd.DataFrame) -> _NameCounts:
    brands_of: defaultdict[str, list[str]] = defaultdict(list)
    for statement, brand in zip(products["statement"], products["brand"], strict=True):
        if len(statement) <= MAX_STATEMENT:
            brands_of[statement].append(brand_key(brand))
    counts = _NameCounts()
    for statement, brands in brands_of.items():
        mentions = _flatten(read_mentions(statement)[0])
        for name in {mention.text for mention in mentions if not mention.guesses}:
            counts.products[name] += len(brands)
            counts.brands[name].update(brands)
        pairs = list(map("|".join, pairwise(mention.text for mention in mentions)))
        counts.neighbours.update(pairs * len(brands))
    return counts


def _flatten(mentions: Iterable[LabelMention]) -> list[LabelMention]:
    flat = []
    for mention in mentions:
        flat.append(mention)
        if mention.parts:
            flat += _flatten(mention.parts)
    return flat


def brand_key(brand: str) -> str:
    """Return a key shared by forms of one company's name, such as "The Kroger Co." and "KROGER"."""
    words = re.findall(r"\w+", brand.lower().replace("'", "").replace(".", ""))
    forms = ("the", "inc", "incorporated", "llc", "ltd", "co", "company", "corp", "corporation")
    return "".join(word for word in words if word not in forms)


def _misspelt(names: Sequence[str], counts: _NameCounts) -> set[str]:
    """Find names with a rare word that is a typo or truncation of a much commoner name's word."""
    brands_of: defaultdict[str, set[str]] = defaultdict(set)
    for name, brands in counts.brands.items():
        for word in name.split():
            brands_of[word] |= brands
    common = [word for word, brands in brands_of.items() if len(brands) > _RARE_WORD]
    corrections = {
        word: _corrections(word, common)
        for word in {word for name in names for word in name.split()}
        if len(brands_of[word]) <= _RARE_WORD and word.isalpha()
    }
    mistakes = set()
    for name in names:
        words = name.split()
        for index, word in enumerate(words):
            for other in corrections.get(word, ()):
                if len(words) == 1 and len(word) == len(other) < 9:
                    continue  # Too often another food: mullet and millet, custard and mustard.
                corrected = " ".join([*words[:index], other, *words[index + 1 :]])
                ratio = len(counts.brands.get(corrected, ())) / len(counts.brands[name])
                # Between long words a likeness is seldom chance, so a rare word is proof enough.
                rare = len(brands_of.get(other, ())) >= _WORD_RATIO * len(brands_of[word])
                if ratio >= _TYPO_RATIO or (ratio >= 1 and rare and len(word) > 5):
                    mistakes.add(name)
    return mistakes


def _corrections(word: str, common: Sequence[str]) -> list[str]:
    """List the words that a rare word may be a typo of. A longer word may differ more."""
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
    """Strip chemical affixes, since nitrate is no typo of nitrite, nor rehydrated of dehydrated."""
    return _AFFIX.sub("", word)


def _misplaced_commas(counts: _NameCounts) -> set[str]:
    """Find names made by a lost comma ("salt enzymes") or by a stray one ("high fructose")."""
    mistakes = set()
    broken: Counter[str] = Counter()
    for pair, count in counts.neighbours.items():
        whole = pair.replace("|", " ")
        if count >= _COMMA_RATIO * counts.products[whole] > 0:
            mistakes.add(whole)
        elif counts.products[whole] >= _COMMA_RATIO * count:
            broken.update(dict.fromkeys(pair.split("|"), count))
    return mistakes | {name for name, count in broken.items() if 3 * count >= counts.products[name]}


def _cut_short(names: Sequence[str], brands: dict[str, int]) -> set[str]:
    """Find names that are the start or end of a much commoner name, such as "citric"."""
    longest: Counter[str] = Counter()
    for name in names:
        words = name.split()
        for cut in range(1, len(words)):
            for piece in (" ".join(words[:cut]), " ".join(words[cut:])):
                longest[piece] = max(longest[piece], brands[name])
    return {name for name in names if longest[name] >= _CUT_SHORT_RATIO * brands[name]}
