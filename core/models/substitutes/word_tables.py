"""Tables that give tags, such as a function or an allergen, to phrases and to E numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from core.vocabulary.names import name_words, read_rows

TABLES = Path(__file__).with_name("tables")
_E_NUMBER = re.compile(r"E(\d{3,4})([a-h]?)([ivx]*)")

Words = tuple[str, ...]


@dataclass(frozen=True, order=True, slots=True)
class ENumber:
    """An additive's number in its three parts: E160aii is 160, "a" and "ii"."""

    number: int
    letter: str = ""
    numeral: str = ""

    @classmethod
    def parse(cls, text: str | None) -> Self | None:
        """Read a number written as the vocabulary does, or return None."""
        found = _E_NUMBER.fullmatch(text or "")
        return cls(int(found[1]), found[2], found[3]) if found else None

    def within(self, first: "ENumber", last: "ENumber") -> bool:
        """Say whether it is in a range. An end without a letter or numeral covers all of them."""
        if first.numeral:
            return self == first
        return first <= self and (self.number, self.letter) <= (last.number, last.letter or "z")


def e_range(entry: str) -> tuple[ENumber, ENumber] | None:
    """Read "E200-E219" or "E171" as its first and last numbers, or return None for a phrase."""
    first, last = (ENumber.parse(entry.split("-")[end]) for end in (0, -1))
    return (first, last) if first and last else None


class TagTable:
    """Rows of a tag followed by its entries, each a phrase or a range of E numbers."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        self.tags: list[str] = []
        self.phrases: dict[Words, set[str]] = defaultdict(set)
        self._ranges: list[tuple[str, tuple[ENumber, ENumber]]] = []
        for tag, *entries in rows:
            if tag not in self.tags:
                self.tags.append(tag)
            for entry in entries:
                if ends := e_range(entry):
                    self._ranges.append((tag, ends))
                else:
                    self.phrases[tuple(name_words(entry))].add(tag)

    def of_number(self, number: ENumber | None) -> set[str]:
        """Return the tags of every range that holds the number."""
        return {tag for tag, ends in self._ranges if number and number.within(*ends)}

    def of_ending(self, words: Words) -> tuple[set[str], int]:
        """Return the tags of the longest phrase that ends `words`, and its number of words."""
        for start in range(len(words)):
            if tags := self.phrases.get(words[start:]):
                return set(tags), len(words) - start
        return set(), 0

    @cache  # noqa: B019 (the few tables live as long as the program)
    def words(self, *tags: str) -> frozenset[str]:
        """Return the one-word entries that have any of these tags."""
        return frozenset(
            phrase[0] for phrase, own in self.phrases.items() if len(phrase) == 1 and own & {*tags}
        )


@cache
def tag_table(name: str) -> TagTable:
    """Read one of the files in `tables/`."""
    return TagTable(read_rows(TABLES / f"{name}.txt"))
