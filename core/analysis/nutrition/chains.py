"""Match the names of outlets to the restaurants whose menus were scored.

Two names match by themselves only if they differ in case, punctuation, a leading "The", a legal
form or a store number. Any other likeness is a suggestion for the user to confirm: "DUNKIN'" is
"Dunkin' Donuts", but "Subway Inn" is not "Subway".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from core.errors import InputError
from core.sources.menus.outlets import name_key
from core.vocabulary.tables import words

_STORE_NUMBER = re.compile(r"(?:#|\b(?:store|branch|unit) ?#?) ?\d+\W*$", re.IGNORECASE)
_LEGAL_FORMS = frozenset(("inc", "llc", "ltd", "limited", "plc", "corp", "gmbh", "bv", "sarl"))
_NEAR_SPELLING = 90  # of 100
_SHORTEST_START = 3  # letters that two names must share, as "KFC" and "KFC Express" do
_MOST_COMPARISONS = 20_000_000  # of spellings; past this, only shared first words are suggested


@dataclass(frozen=True, slots=True)
class NearName:
    """An outlets' name that has no menu, and the restaurant that it may stand for."""

    outlet: str
    restaurant: str
    outlets: int  # how many have this name


def match_outlets(
    outlets: Iterable[str], restaurants: Sequence[str], same: Mapping[str, str]
) -> dict[str, str]:
    """Return the restaurant of each outlet's name that has one.

    `same` has the user's own matches, from an outlet's name to a restaurant's. Raises InputError
    if one of these names is unknown.
    """
    exact = {name_key(name): name for name in restaurants}
    by_chain = defaultdict(list)
    for name in restaurants:
        if not _STORE_NUMBER.search(name):  # the menu of one store is not that of another
            by_chain[_chain_key(name)].append(name)
    chains = {name: _chain_key(name) for name in outlets}
    known = set(chains.values())
    for outlet, restaurant in same.items():
        if _chain_key(outlet) not in known:
            raise InputError(f"No outlet is named “{outlet}”.")
        if name_key(restaurant) not in exact:
            raise InputError(f"No menu is of a restaurant named “{restaurant}”.")
        by_chain[_chain_key(outlet)] = [exact[name_key(restaurant)]]
    matches = {}
    for name, chain in chains.items():
        if (key := name_key(name)) in exact:
            matches[name] = exact[key]
        elif len(by_chain.get(chain, ())) == 1:
            matches[name] = by_chain[chain][0]
    return matches


def near_names(unmatched: Iterable[str], restaurants: Sequence[str]) -> list[NearName]:
    """Suggest a restaurant for the names of unmatched outlets, commonest name first.

    A name is near if it is the start of the restaurant's name, begins with it, or is spelt nearly
    like it.
    """
    spellings: dict[str, str] = {}
    counts = Counter(spellings.setdefault(_chain_key(name), name) for name in unmatched)
    whole = {_chain_key(name): name for name in restaurants}
    by_start = defaultdict(list)
    for name in restaurants:
        for start in _starts(name):
            by_start[start].append(name)
    keys, found = list(whole), []
    for name, count in counts.most_common():
        key = _chain_key(re.split("[,/]", name)[0])  # two chains may share an outlet
        near = [whole[start] for start in _starts(name) if start in whole] or by_start.get(key, [])
        if not near and len(counts) * len(keys) <= _MOST_COMPARISONS:
            spelt = process.extractOne(key, keys, scorer=fuzz.ratio, score_cutoff=_NEAR_SPELLING)
            near = [whole[spelt[0]]] if spelt else []
        if near:
            found.append(NearName(name, near[0], count))
    return found


def _chain_key(name: str) -> str:
    return "".join(_chain_words(name))


@lru_cache(maxsize=65_536)
def _chain_words(name: str) -> tuple[str, ...]:
    """Return a name's words without "The", a legal form or a store number."""
    found = words(_STORE_NUMBER.sub("", name[:200]).replace("'", "").replace("\u2019", ""))
    found = found[1:] if found[:1] == ["the"] else found
    found = found[:-1] if found and found[-1] in _LEGAL_FORMS else found
    return tuple(found or [name])


def _starts(name: str) -> list[str]:
    """Return the keys of a name's first words, longest first."""
    found = _chain_words(name)
    starts = ("".join(found[:count]) for count in range(len(found), 0, -1))
    return [start for start in starts if len(start) >= _SHORTEST_START]
