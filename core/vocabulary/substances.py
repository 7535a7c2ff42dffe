"""The vocabulary of substances, and look-up by name, synonym, E number or CAS number."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.errors import CheckpointError
from core.vocabulary.glosses import abbreviates, name_and_gloss, number_and_name
from core.vocabulary.hazards import adjective_first, hazard_name
from core.vocabulary.names import name_key

_LONGEST_NAME = 200
_MOST_WORDS_IN_TEXT = 6
_LEAST_SIMILARITY = 0.7
_LONGEST_ABBREVIATION = 4

_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$)|[\n\[\]\"]|\s\(|\)\s")
_TEXT_WORD = re.compile(r"[^\s/]+")


@dataclass(frozen=True, slots=True)
class Substance:
    """One thing that can be in food, or one problem that is reported about food."""

    id: str
    name: str
    synonyms: tuple[str, ...] = ()
    e_number: str | None = None
    cas: str | None = None
    lineage: tuple[str, ...] = ()
    """One path through a taxonomy, broad to narrow."""
    family: str = ""
    """Shared by variants of one thing (carrot, dried carrot), so that splits keep them together."""


class Substances:
    """An immutable list of substances. A substance's position is its row in every model."""

    def __init__(self, substances: Sequence[Substance], keys: dict[str, int] | None = None) -> None:
        """`keys` maps name keys to positions, and is worked out when it is not given."""
        self._substances = tuple(substances)
        self._positions = {substance.id: at for at, substance in enumerate(self._substances)}
        self._keys = _index(self._substances) if keys is None else keys

    def __len__(self) -> int:
        return len(self._substances)

    def __iter__(self) -> Iterator[Substance]:
        return iter(self._substances)

    def __getitem__(self, position: int) -> Substance:
        return self._substances[position]

    def followed_by(self, new: Sequence[Substance]) -> "Substances":
        """Return a vocabulary with `new` appended. Existing positions and names are unchanged.

        The existing name keys are reused, since computing them takes about a second.
        """
        keys = {name_key(each.name): at for at, each in enumerate(new, start=len(self))}
        return Substances([*self, *new], keys | self._keys)

    def position(self, id: str) -> int | None:  # noqa: A002
        """Return the position of the substance with this id, or None."""
        return self._positions.get(id)

    def family_of(self, position: int) -> list[int]:
        """Return the positions of all substances with this one's `family`, including its own."""
        return list(self._families[self[position].family])

    @cached_property
    def _families(self) -> dict[str, list[int]]:
        families: dict[str, list[int]] = {}
        for position, substance in enumerate(self):
            families.setdefault(substance.family, []).append(position)
        return families

    def named(self, name: str) -> Substance | None:
        """Return the substance with exactly this id, name or synonym in any spelling, or None."""
        position = self._positions.get(name)
        if position is None:
            position = self._keys.get(name_key(name))
        return None if position is None else self._substances[position]

    def resolve(self, name: str) -> Substance | None:
        """Return the substance for a name, or None. Similar names do not match.

        Unlike `named`, this also reads RASFF's qualifiers ("too high content of"), its word order
        ("insects dead") and double names ("E 102 - tartrazine").
        """
        if len(name) > _LONGEST_NAME:
            return None
        if substance := self.named(name):
            return substance
        plain = hazard_name(name)
        if substance := self.named(plain) or self._numbered(plain) or self._glossed(plain):
            return substance
        reordered = adjective_first(name)
        return self.named(reordered) if reordered else None

    def _numbered(self, name: str) -> Substance | None:
        """Look up "E 102 - tartrazine". Returns None if the number and the name disagree."""
        if not (parts := number_and_name(name)):
            return None
        by_number = self.named(parts[0])
        by_name = self.named(parts[1]) or self._glossed(parts[1])
        if not by_number or not by_name:
            return None
        if by_number is by_name or _digits(by_number.e_number) == _digits(by_name.e_number):
            return max(by_name, by_number, key=lambda substance: len(substance.e_number or ""))
        return None

    def _glossed(self, name: str) -> Substance | None:
        """Read a name with its abbreviation or a second name: "deoxynivalenol (DON)"."""
        if not (parts := name_and_gloss(name)):
            return None
        full, gloss = parts
        substance, other = self.named(full), self.named(gloss)
        return substance if other is substance or (not other and abbreviates(gloss, full)) else None

    def suggest(self, name: str, limit: int = 5) -> list[Substance]:
        """Return up to `limit` substances whose names resemble or start with `name`, best first."""
        key = name_key(hazard_name(name)) if len(name) <= _LONGEST_NAME else ""
        if len(key) < 3:
            return []
        near = process.extract(
            key,
            self._key_list,
            scorer=OSA.normalized_similarity,
            score_cutoff=_LEAST_SIMILARITY,
            limit=None,
        )
        positions = [self._keys[match[0]] for match in near]
        if len(key) > _LONGEST_ABBREVIATION:
            following = self._alphabetical_keys[bisect_left(self._alphabetical_keys, key) :]
            longer = takewhile(lambda known: known.startswith(key), following)
            positions += sorted(self._keys[known] for known in longer)
        return [self._substances[position] for position in list(dict.fromkeys(positions))[:limit]]

    @cached_property
    def _alphabetical_keys(self) -> list[str]:
        return sorted(self._keys)

    @cached_property
    def _key_list(self) -> list[str]:
        # In order of position, so that the commoner of two equally near substances comes first.
        return sorted(self._keys, key=self._keys.__getitem__)

    def find_in(self, text: str) -> list[Substance]:
        """Return the distinct substances named in a text, in order, by longest match."""
        found: dict[str, Substance] = {}
        for clause in _CLAUSE_END.split(text):
            words = _TEXT_WORD.findall(clause)
            start = 0
            while start < len(words):
                substance, length = self._opening(words[start : start + _MOST_WORDS_IN_TEXT])
                if substance:
                    found.setdefault(substance.id, substance)
                start += length
        return list(found.values())

    def _opening(self, words: list[str]) -> tuple[Substance | None, int]:
        """Return the substance that `words` begin with and its length in words, or (None, 1)."""
        for length in range(len(words), 0, -1):
            phrase = " ".join(words[:length])
            if substance := self.named(phrase):
                # Short synonyms are abbreviations: DON is a toxin, but Don is not.
                short = len(phrase) <= _LONGEST_ABBREVIATION and phrase.isalpha()
                if not short or phrase.isupper() or name_key(phrase) == name_key(substance.name):
                    return substance, length
        return None, 1

    def save(self, path: Path) -> None:
        """Write the substances and their name keys to a Parquet file."""
        columns = {
            field.name: [getattr(substance, field.name) for substance in self]
            for field in fields(Substance)
        }
        keys: list[list[str]] = [[] for _ in self]
        for key, position in self._keys.items():
            keys[position].append(key)
        pq.write_table(pa.table({**columns, "keys": keys}), path, compression="zstd")

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a file written by `save`. Raises CheckpointError if it is missing or damaged."""
        try:
            with pq.ParquetFile(path) as file:
                table = file.read(use_threads=False)
            columns = [table[field.name].to_pylist() for field in fields(Substance)]
            keys = table["keys"].to_pylist()
        except (OSError, KeyError, pa.ArrowException) as error:
            raise CheckpointError(
                f"The list of substances {path} is missing or damaged."
            ) from error
        substances = [
            Substance(slug, name, tuple(synonyms), e_number, cas, tuple(lineage), family)
            for slug, name, synonyms, e_number, cas, lineage, family in zip(*columns, strict=True)
        ]
        return cls(substances, {key: at for at, row in enumerate(keys) for key in row})


def _digits(e_number: str | None) -> str:
    return re.sub(r"\D", "", e_number or "")


def _index(substances: Sequence[Substance]) -> dict[str, int]:
    keys: dict[str, int] = {}
    # Names go first, so that no substance loses its own name to another's synonym.
    for position, substance in enumerate(substances):
        keys.setdefault(name_key(substance.name), position)
    for position, substance in enumerate(substances):
        for name in filter(None, (substance.e_number, substance.cas, *substance.synonyms)):
            keys.setdefault(name_key(name), position)
    keys.pop("", None)
    return keys
