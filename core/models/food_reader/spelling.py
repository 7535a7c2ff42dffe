"""The known words that a token may stand for: inflected, misspelt, abbreviated or compounded."""

import re
from collections import Counter, defaultdict
from enum import IntEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.models.food_reader.lexicon import Lexicon, NameSource
from core.models.food_reader.tokens import key_words
from core.vocabulary.food_forms import form_words
from core.vocabulary.names import read_rows

TRADE_ABBREVIATIONS = {
    key_words(short)[0]: [key_words(word)[0] for word in full]
    for short, *full in read_rows(Path(__file__).with_name("trade_abbreviations.txt"))
}
_ENGLISH_WORD = 3  # uses in prose that show a token to be a word of its own, and no slip
_PRODUCT_WORD = 300  # uses in product names that show the same
_ABBREVIATED = 30  # uses in product names that make a word worth abbreviating
_SHORTEST_SLIP, _SHORTEST_DOUBLE_SLIP, _SHORTEST_COMPOUND, _LONGEST_WORD = 5, 9, 6, 40
_SHORT_PARTS = frozenset({"ol", "oel", "ei", "ijs", "eis", "kip", "sap", "tee", "ui", "vis", "mus"})
_ENDING = re.compile(r"(?<=.{4})(?:en|er|em|es|[aeiony])$")
_DOUBLE = re.compile(r"(.)\1|([aou])e")
_VOWELS = re.compile(r"(?<=.)[aeiou]")
_LINKS = ("", "s", "n", "en", "e", "er")  # between the parts of a German or Dutch compound


class SpellingKind(IntEnum):
    EXACT = 0
    INFLECTED = 1
    TRADE = 2
    SLIP = 3
    ABBREVIATED = 4
    PART = 5


class Spelling(NamedTuple):
    word: str
    kind: SpellingKind
    probability: float = 1.0


Spellings = tuple[Spelling, ...]  # of one token, likeliest first
Guesses = dict[tuple[str, SpellingKind], float]  # weights


class Speller:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.parts = lru_cache(maxsize=2**17)(self._parts)

    def _parts(self, word: str, hidden: str = "") -> tuple[Spellings, ...]:
        """The spellings of a word, or of each part of a compound. `hidden` counts as unknown."""
        own = Spelling(word, SpellingKind.EXACT)
        if full := TRADE_ABBREVIATIONS.get(word):
            return ((*(Spelling(each, SpellingKind.TRADE, 1 / len(full)) for each in full), own),)
        if not word.isalpha() or len(word) > _LONGEST_WORD:
            return ((own,),)
        counts = self._lexicon.count(word)
        is_name = word != hidden and word in self._lexicon.meanings
        if is_name or word in form_words() or counts.in_prose >= _ENGLISH_WORD:
            return ((own,),)
        is_known = word != hidden and word in self._lexicon.languages
        is_everyday = counts.in_foods > _ABBREVIATED or len(word) < _SHORTEST_SLIP
        guesses = {
            (each, SpellingKind.INFLECTED): 3.0 * (self._words[each] + 20)
            for each in self._by_root.get(_root(word), ())
            if each != word and not is_everyday
        }
        parts = [] if guesses else self._split(word)
        whole = bool(parts) and all(part in self._words for part in parts)
        if not (whole or is_known or counts.in_foods > _PRODUCT_WORD):
            guesses |= self._expansions(word) | ({} if is_everyday else self._slips(word))
        if guesses:
            return ((*_likeliest(guesses), own),)
        if whole or (parts and not is_known):
            *first, last = (Spelling(part, SpellingKind.PART) for part in parts)
            return (*((each,) for each in first), (last, own))
        return ((own,),)

    @cached_property
    def _words(self) -> dict[str, int]:
        """The words of names, but for rare species, each with its uses in product names."""
        rare = NameSource.SPECIES | NameSource.BOTANICAL
        everyday = (each.key for each in self._lexicon.entries if each.sources & ~int(rare))
        found = {word for key in everyday for word in key.split()} | form_words().keys()
        uses = {word: self._lexicon.count(word).in_foods for word in found}
        return dict(sorted(uses.items(), key=lambda pair: (-pair[1], pair[0])))

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        roots = defaultdict(list)
        for word in self._words:
            roots[_root(word)].append(word)
        return roots

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        initials = defaultdict(list)
        for word in self._words:
            initials[word[0]].append(word)
        return initials

    @cached_property
    def _abbreviable(self) -> dict[str, str]:
        """By initial, the common words, one a line."""
        return {
            initial: "\n".join(word for word in words if self._words[word] >= _ABBREVIATED)
            for initial, words in self._by_initial.items()
        }

    def _slips(self, word: str) -> Guesses:
        if len(word) < _SHORTEST_SLIP or not _VOWELS.search(word):
            return {}
        near = process.extract(
            word,
            self._by_initial.get(word[0], []),
            scorer=OSA.distance,
            score_cutoff=1 + (len(word) >= _SHORTEST_DOUBLE_SLIP),
            limit=4,
        )
        return {
            (each, SpellingKind.SLIP): (self._words[each] + 5) / 10**slips
            for each, slips, _ in near
            if slips
        }

    def _expansions(self, word: str) -> Guesses:
        """Words that have the token's letters in order, by frequency and style of abbreviation."""
        if not 3 <= len(word) <= 8 or not word.isascii():
            return {}
        pattern = "^" + "".join(f"[^{letter}\n]*{letter}" for letter in word) + ".*"
        weights = {}
        for full in re.findall(pattern, self._abbreviable.get(word[0], ""), re.MULTILINE):
            short, skeleton = _skeleton(word), _skeleton(full)
            if full.startswith(word):
                style = 0.5
            elif skeleton.startswith(short):
                style = 1.0 if skeleton == short else 0.1 * (len(word) > 3)
            else:
                style = 0.05 * (full[-1] == word[-1] and len(word) > 3)
            if style and full != word:
                weights[full, SpellingKind.ABBREVIATED] = style * self._words[full]
        return weights

    def _split(self, word: str, depth: int = 3) -> list[str]:
        """The parts of a compound. The first may be unknown; nothing if no part is known."""
        if len(word) < _SHORTEST_COMPOUND or not depth:
            return []
        partly: list[str] = []
        for at in range(2, len(word) - 1):
            start, last = word[:at], self._part(word[at:])
            if not last:
                continue
            stems = (start.removesuffix(link) for link in _LINKS if start.endswith(link))
            if first := next(filter(None, map(self._part, stems)), None):
                return [first, last]
            if at >= 4 and not partly and (len(last) > 4 or last in self._lexicon.meanings):
                partly = [*(self._split(start, depth - 1) or [start]), last]
        if partly:
            return partly
        starts = (at for at in range(len(word) - 3, 4, -1) if word[:at] in self._lexicon.meanings)
        return next(([word[:at], word[at:]] for at in starts), [])

    def _part(self, text: str) -> str | None:
        if len(text) < 4 and text not in _SHORT_PARTS:
            return None
        if text in self._words:
            return text
        return next(iter(self._by_root.get(_root(text), ())), None) if len(text) > 4 else None


def _likeliest(guesses: Guesses) -> list[Spelling]:
    """The one or two words with the most weight, each with its share."""
    weights: Counter[str] = Counter()
    kinds: dict[str, SpellingKind] = {}
    for (word, kind), weight in guesses.items():
        weights[word] += weight  # type: ignore[assignment]
        kinds.setdefault(word, kind)
    shares = [(word, weight / weights.total()) for word, weight in weights.most_common(2)]
    return [Spelling(word, kinds[word], share) for word, share in shares if share > 0.1]


def _root(word: str) -> str:
    """The same for Mandel and Mandeln, nocciola and nocciole, hazelnoot and hazelnoten."""
    return _DOUBLE.sub(lambda match: match[1] or match[2], _ENDING.sub("", word))


def _skeleton(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", _VOWELS.sub("", word))
